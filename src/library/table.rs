//! The table of built-ins. Rows that share a name are tried in order.

use super::{Entry, Implementation, collections as c, grids as g, numbers as n, paths as p, text as t};
use crate::types::Type;
use crate::value::{List, PLAYERS, Value};

macro_rules! library {
    (@run) => { None };
    (@run $run:expr) => { Some($run as Implementation) };
    ($($group:literal { $($op:ident $name:literal [$($signature:literal),*] $doc:literal $(=> $run:expr)?;)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Op { $($($op,)*)* }

        pub static ENTRIES: &[Entry] = &[$($(Entry {
            op: Op::$op,
            group: $group,
            name: $name,
            signatures: &[$($signature),*],
            doc: $doc,
            run: library!(@run $($run)?),
        },)*)*];
    };
}

library! {
    "operators" {
        Add "+" ["(int, int) -> int", "(P, P) -> P", "(float, float) -> float", "(char, int) -> char", "(int, char) -> char"]
            "The sum." => n::add;
        Concat "+" ["([T], [T]) -> [T]"] "Two lists joined." => c::concat;
        Insert "+" ["({T}, T) -> {T}"] "The set with one more element." => c::insert;
        Subtract "-" ["(int, int) -> int", "(P, P) -> P", "(float, float) -> float", "(char, char) -> int", "(char, int) -> char"]
            "The difference." => n::subtract;
        Difference "-" ["({T}, {T}) -> {T}"] "The elements of the first set that the second lacks." => c::difference;
        Remove "-" ["({T}, T) -> {T}"] "The set without one element." => c::remove;
        Negate "-" ["(int) -> int", "(P) -> P", "(float) -> float"] "The negative." => n::negate;
        Multiply "*" ["(int, int) -> int", "(int, P) -> P", "(P, int) -> P", "(float, float) -> float"] "The product." => n::multiply;
        Divide "/" ["(int, int) -> int", "(float, float) -> float"] "The quotient; of ints, rounded down." => n::divide;
        Modulo "%" ["(int, int) -> int"] "The remainder, with the sign of the divisor." => n::modulo;
        Power "**" ["(int, int) -> int", "(float, float) -> float"] "A power." => n::raise;
        BitAnd "&" ["(int, int) -> int"] "The bits of both." => |a| Ok(Value::Int(a[0].int() & a[1].int()));
        BitOr "|" ["(int, int) -> int"] "The bits of either." => |a| Ok(Value::Int(a[0].int() | a[1].int()));
        BitXor "^" ["(int, int) -> int"] "The bits of just one." => |a| Ok(Value::Int(a[0].int() ^ a[1].int()));
        Complement "~" ["(int) -> int"] "Every bit flipped." => |a| Ok(Value::Int(!a[0].int()));
        ShiftLeft "<<" ["(int, int) -> int"] "Times a power of two." => n::shift_left;
        ShiftRight ">>" ["(int, int) -> int"] "Divided by a power of two, rounded down." => n::shift_right;
        Intersection "&" ["({T}, {T}) -> {T}"] "The elements of both." => c::intersection;
        Union "|" ["({T}, {T}) -> {T}"] "The elements of either." => c::union;
        Toggle "^" ["({T}, {T}) -> {T}"] "The elements of just one." => c::toggle;
        Not "not" ["(bool) -> bool"] "The opposite." => |a| Ok(Value::Bool(!a[0].is_true()));
        Equal "==" ["(T, T) -> bool"] "Whether they are equal." => |a| Ok(Value::Bool(a[0] == a[1]));
        NotEqual "!=" ["(T, T) -> bool"] "Whether they differ." => |a| Ok(Value::Bool(a[0] != a[1]));
        Less "<" ["(O, O) -> bool"] "Whether the first is less." => |a| Ok(Value::Bool(a[0] < a[1]));
        AtMost "<=" ["(O, O) -> bool"] "Whether the first is not greater." => |a| Ok(Value::Bool(a[0] <= a[1]));
        Greater ">" ["(O, O) -> bool"] "Whether the first is greater." => |a| Ok(Value::Bool(a[0] > a[1]));
        AtLeast ">=" ["(O, O) -> bool"] "Whether the first is not less." => |a| Ok(Value::Bool(a[0] >= a[1]));
        ProperSubset "<" ["({T}, {T}) -> bool"] "A proper subset." => |a| Ok(c::subset(&a[0], &a[1], 1));
        Subset "<=" ["({T}, {T}) -> bool"] "A subset." => |a| Ok(c::subset(&a[0], &a[1], 0));
        ProperSuperset ">" ["({T}, {T}) -> bool"] "A proper superset." => |a| Ok(c::subset(&a[1], &a[0], 1));
        Superset ">=" ["({T}, {T}) -> bool"] "A superset." => |a| Ok(c::subset(&a[1], &a[0], 0));
        In "in" ["(T, [T]) -> bool", "(T, {T}) -> bool", "(T, {T: V}) -> bool", "(T, grid of T) -> bool"]
            "Whether it is an element, or a key." => |a| Ok(Value::Bool(a[1].contains(&a[0])));
        Until ".." ["(int, int) -> [int]", "(char, char) -> string"] "A range without its end." => |a| c::range(a, 1);
        Through "..=" ["(int, int) -> [int]", "(char, char) -> string"] "A range with its end." => |a| c::range(a, 0);
        Index "[]" ["([V], int) -> V", "(grid of V, position) -> V", "({K: V}, K) -> V"] "An element, which must exist." => c::index;
    }
    "internal" {
        Tuple "tuple" [] "" => |a| Ok(Value::Tuple(a.iter_mut().map(std::mem::take).collect()));
        ListOf "list" [] "" => |a| Ok(List::collect(a.iter_mut().map(std::mem::take))?.into());
        SetOf "set" [] "" => c::set_of;
        GatherMap "map" [] "";
        Format "format" [] "" => t::format;
        Slice "slice" [] "" => c::slice;
        Unwrap "!" [] "" => c::unwrap;
        Size "len" [] "" => c::size;
        UnorderedValues "values" [] "" => c::unordered_values;
        Levels "levels" [] "" => |a| g::size(a, 0);
        Rows "rows" [] "" => |a| g::size(a, 1);
        Cols "cols" [] "" => |a| g::size(a, 2);
        PathCost "cost" [] "" => |a| Ok(Value::Int(a[0].path().cost));
        PathStart "start" [] "" => |a| Ok(a[0].path().route().state(0));
        PathEnd "end" [] "" => p::end;
        PathStates "states" [] "" => p::states;
        PathMoves "moves" [] "" => p::moves;
        MoveName "name" [] "" => |a| p::of_move(a, |route, i| Ok(Value::text(route.kind(i).1)));
        MoveLabel "label" [] "" => t::format;
        MoveCost "cost" [] "" => |a| p::of_move(a, |route, i| Ok(Value::Int(route.cost(i))));
        MoveBefore "before" [] "" => |a| p::of_move(a, |route, i| Ok(route.state(i)));
        MoveAfter "after" [] "" => |a| p::of_move(a, |route, i| Ok(route.state(i + 1)));
        MoveArguments "args" [] "" => p::arguments;
        Show "show" [] "" => p::show;
    }
    "numbers" {
        Abs "abs" ["(n: int) -> int", "(x: float) -> float"] "The magnitude." => n::abs;
        Sign "sign" ["(n: int) -> int"] "-1, 0 or 1." => |a| Ok(Value::Int(a[0].int().signum()));
        Isqrt "isqrt" ["(n: int) -> int"] "The square root, rounded down." => n::isqrt;
        Gcd "gcd" ["(a: int, b: int) -> int"] "The greatest common divisor, never negative." => n::gcd;
        Lcm "lcm" ["(a: int, b: int) -> int"] "The least common multiple, never negative." => n::lcm;
        Popcount "popcount" ["(n: int) -> int"] "How many of the 64 bits are set." => |a| Ok(Value::Int(a[0].int().count_ones().into()));
        IsPrime "is_prime" ["(n: int) -> bool"] "Whether `n` is prime." => |a| Ok(Value::Bool(n::is_prime(a[0].int())));
        CeilDiv "ceil_div" ["(a: int, b: int) -> int"] "The quotient, rounded up." => n::ceil_div;
        Divmod "divmod" ["(a: int, b: int) -> (int, int)"] "`(a / b, a % b)`." => |a| Ok(Value::pair(n::divide(a)?, n::modulo(a)?));
    }
    "conversion" {
        ToInt "int" ["(b: bool) -> int", "(s: string) -> int"] "0 or 1 for a bool; the number that a string spells." => t::to_int;
        ToFloat "float" ["(n: int) -> float"] "The nearest float." => |a| Ok(Value::Float(a[0].int() as f64));
        Fixed "fixed" ["(x: float, places: int) -> string"] "`x` with so many decimal places, rounded to nearest." => t::fixed;
        GatherList "list" ["(xs: each T) -> [T]"] "The elements, in order.";
        GatherSet "set" ["(xs: each T) -> {T}"] "The distinct elements.";
    }
    "folds" {
        Len "len" ["(xs: each T) -> int"] "The number of elements.";
        Sum "sum" ["(xs: each int) -> int", "(xs: each float) -> float", "(xs: each P) -> P"] "The total; zero for no elements.";
        Product "product" ["(xs: each int) -> int", "(xs: each float) -> float"] "The product; one for no elements.";
        All "all" ["(bools: each bool) -> bool"] "Whether none is false. Stops at the first that is.";
        Any "any" ["(bools: each bool) -> bool"] "Whether one is true. Stops at the first that is.";
        Count "count" ["(bools: each bool) -> int"] "How many are true.";
        Least "min" ["(xs: each T) -> T", "(xs: each T, default: T) -> T"] "The least element. With none, `default:`, or else an error.";
        Min "min" ["(a: T, b: T, …) -> T"] "The least argument." => |a| Ok(std::mem::take(&mut a[usize::from(a[1] < a[0])]));
        Greatest "max" ["(xs: each T) -> T", "(xs: each T, default: T) -> T"] "The greatest element. With none, `default:`, or else an error.";
        Max "max" ["(a: T, b: T, …) -> T"] "The greatest argument." => |a| Ok(std::mem::take(&mut a[usize::from(a[1] > a[0])]));
    }
    "picking" {
        First "first" ["(xs: each T) -> T?"] "The first element, or `none`. Looks no further.";
        Only "only" ["(xs: each T) -> T"] "The single element; an error if there are more or none.";
        Take "take" ["(xs: each T, n: int) -> [T]"] "The first `n` elements, or all if there are fewer. Looks no further.";
        IndexOf "index" ["(xs: each T, x: T) -> int?"] "Where `x` first occurs, from 0, or `none`." => c::index_of;
        Get "get" ["(xs: [V], i: int) -> V?", "(g: grid of V, p: position) -> V?", "(m: {K: V}, key: K) -> V?"]
            "An element, or `none` if there is none there." => |a| Ok(c::get(&a[0], &a[1]).into());
        Present "present" ["(optionals: each T?) -> [T]"] "The elements that are not `none`.";
    }
    "lists" {
        Sorted "sorted" ["(xs: each T) -> [T]"] "The elements in ascending order." => c::sorted;
        Reversed "reversed" ["(xs: each T) -> [T]"] "The elements, last first." => |a| Ok(List::collect(a[0].to_vec()?.into_iter().rev())?.into());
        Flatten "flatten" ["(xs: each each T) -> [T]"] "The elements of the elements." => c::flatten;
        Enumerate "enumerate" ["(xs: each T) -> [(int, T)]"] "Each element after its index, from 0." => c::enumerate;
        Repeat "repeat" ["(xs: each T, n: int) -> [T]"] "`n` copies of `xs`, joined." => c::repeat;
        Chunks "chunks" ["(xs: each T, n: int) -> [[T]]"] "`xs` cut into lists of `n`; the last may be shorter." => c::chunks;
        Swap "swap" ["(xs: [T], i: int, j: int) -> [T]", "(g: grid of T, p: position, q: position) -> grid of T"]
            "A copy with two elements exchanged." => c::swap;
        Zip "zip" ["(xs: each T, ys: each U) -> [(T, U)]"] "Pairs of elements, as far as the shorter goes." => c::zip;
        Subsets "subsets" ["(xs: each T, sizes: each int) -> {{T}}", "(xs: each T, size: int) -> {{T}}"]
            "The subsets that have one of these sizes." => c::subsets;
    }
    "maps" {
        Keys "keys" ["(m: {T: V}) -> {T}"] "The keys." => c::keys;
        Values "values" ["(m: {T: V}) -> [V]"] "The values, in the order of their keys." => c::values;
        Tally "tally" ["(xs: each T) -> {T: int}"] "How often each value occurs.";
        Group "group" ["(keys: each T, pairs: each (T, V)) -> {T: [V]}"]
            "For every key, the second parts of its pairs, with order and repeats kept: an adjacency list." => c::group;
    }
    "text" {
        Join "join" ["(xs: each T, sep: string) -> string", "(xs: each T, sep: char) -> string"]
            "The elements as `print` shows them, with `sep` between." => t::join;
        Split "split" ["(s: string, sep: string) -> [string]", "(s: string, sep: char) -> [string]"]
            "The parts between the separators, empty ones included." => t::split;
        StartsWith "starts_with" ["(s: [T], prefix: [T]) -> bool", "(s: string, c: char) -> bool"] "Whether `s` begins so." => t::starts_with;
        IsUpper "is_upper" ["(c: char) -> bool", "(s: string) -> bool"] "Whether it has an upper-case letter and no lower-case one."
            => |a| Ok(t::is_case(&a[0], char::is_uppercase, char::is_lowercase));
        IsLower "is_lower" ["(c: char) -> bool", "(s: string) -> bool"] "Whether it has a lower-case letter and no upper-case one."
            => |a| Ok(t::is_case(&a[0], char::is_lowercase, char::is_uppercase));
        Upper "upper" ["(c: char) -> char", "(s: string) -> string"] "In upper case." => |a| Ok(t::recase(&a[0], str::to_uppercase));
        Lower "lower" ["(c: char) -> char", "(s: string) -> string"] "In lower case." => |a| Ok(t::recase(&a[0], str::to_lowercase));
    }
    "grids" {
        AllCells "cells" ["(g: grid of T) -> {position}"] "Every position." => g::all_cells;
        Cells "cells" ["(g: grid of T, xs: each T) -> {position}"] "The positions that hold `xs`: one value, or any of several." => |a| g::cells(a, true);
        Except "except" ["(g: grid of T, xs: each T) -> {position}"] "The positions that do not hold `xs`: one value, or any of several." => |a| g::cells(a, false);
        Find "find" ["(g: grid of T, xs: each T) -> position"]
            "The position that holds `xs`: one value, or any of several. An error unless there is exactly one." => g::find;
        OnEdge "on_edge" ["(g: grid of T, p: position) -> bool"] "Whether `p` is a cell on the border." => g::on_edge;
        ToGrid "to_grid" ["(rows: each each T, fill: T) -> grid of T"] "A grid of these rows, with short ones padded by `fill`." => g::to_grid;
        Filled "filled" ["(size: position, x: T) -> grid of T"] "A grid of `(rows, cols)`, or `(levels, rows, cols)`, that holds `x` everywhere." => g::filled;
        Paint "paint" ["(g: grid of T, positions: each position, x: T) -> grid of T"] "A copy with `x` at these positions." => g::paint;
    }
    "positions" {
        Manhattan "manhattan" ["(p: P, q: P) -> int"] "The distance in steps along the axes." => g::manhattan;
        TurnLeft "turn_left" ["(d: (int, int)) -> (int, int)"] "A quarter turn anticlockwise: `UP` becomes `LEFT`." => |a| g::turn(a, 0);
        TurnRight "turn_right" ["(d: (int, int)) -> (int, int)"] "A quarter turn clockwise: `UP` becomes `RIGHT`." => |a| g::turn(a, 1);
    }
}

/// The forms that take a space or a state, which the checker types by itself: name, signature and doc.
pub const QUESTIONS: [(&str, &str, &str); 14] = [
    ("shortest", "(s) -> path?", "The cheapest path to a goal, or `none`."),
    ("longest", "(s) -> path?", "The dearest path, or `none`."),
    ("ways", "(s, modulo: int) -> int", "The number of paths; `modulo:` is optional."),
    ("reachable", "(s, past_goals: bool) -> {state}", "The states that a start reaches."),
    ("distances", "(s, past_goals: bool) -> {state: int}", "The least cost of each reachable state."),
    ("solutions", "(s) -> lazy [path]", "Every path, in move order, found as it is asked for."),
    ("paths_to", "(s, past_goals: bool) -> {state: path}", "The best path from a start to each state."),
    ("paths_from", "(s) -> {state: path}", "The best path from each reachable state to a goal."),
    ("minimax", "(s) -> path", "The path of best play by `MIN` and `MAX`."),
    ("expected", "(s) -> float?", "The expected total under best play; `none` if play may never reach a goal."),
    ("probability", "(s) -> float", "The chance of reaching a goal under best play."),
    ("optimal", "(s) -> space", "The space narrowed to its cheapest paths to a goal."),
    (
        "within",
        "(s, cost: int, moves: int) -> space",
        "The space narrowed to paths that never exceed a `cost:` or a number of `moves:`.",
    ),
    ("show", "(state) -> string or grid", "The picture from the space's `show`, or else the state as a record."),
];

/// Each predefined name, with its documentation.
pub const CONSTANTS: [(&str, &str); 11] = [
    ("UP", "`(-1, 0)`"),
    ("DOWN", "`(1, 0)`"),
    ("LEFT", "`(0, -1)`"),
    ("RIGHT", "`(0, 1)`"),
    ("DIRS4", "`[UP, DOWN, LEFT, RIGHT]`"),
    ("DIRS8", "The eight steps of a king, in ascending order."),
    ("KNIGHT", "The eight jumps of a knight, in ascending order."),
    ("DIRS6", "The six steps along three axes, in ascending order."),
    ("MIN", "For `turn`: the player who wants the result low."),
    ("MAX", "For `turn`: the player who wants the result high."),
    ("CHANCE", "For `turn`: the move is drawn in proportion to its `odds`."),
];

pub fn constant(name: &str) -> Option<(Value, Type)> {
    const DIRS4: [[i64; 2]; 4] = [[-1, 0], [1, 0], [0, -1], [0, 1]];
    const DIRS6: [[i64; 3]; 6] = [[-1, 0, 0], [0, -1, 0], [0, 0, -1], [0, 0, 1], [0, 1, 0], [1, 0, 0]];
    fn steps<const RANK: usize>(steps: impl IntoIterator<Item = [i64; RANK]>) -> Option<(Value, Type)> {
        let list = List::Values(steps.into_iter().map(|step| Value::position(&step)).collect());
        Some((list.into(), Type::list(Type::position(RANK))))
    }
    let near = (-2..=2i64).flat_map(|r| (-2..=2i64).map(move |c| [r, c]));
    match name {
        "DIRS4" => steps(DIRS4),
        "DIRS6" => steps(DIRS6),
        "DIRS8" => steps(near.filter(|[r, c]| r.abs().max(c.abs()) == 1)),
        "KNIGHT" => steps(near.filter(|[r, c]| (r * c).abs() == 2)),
        _ => match CONSTANTS[..4].iter().position(|(direction, _)| *direction == name) {
            Some(index) => Some((Value::position(&DIRS4[index]), Type::position(2))),
            None => {
                PLAYERS.iter().position(|player| *player == name).map(|index| (Value::Int(index as i64), Type::Player))
            }
        },
    }
}
