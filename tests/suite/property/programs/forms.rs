//! The forms that an expression or a statement can take. A form that starts with `!` may well fail when it runs.
//!
//! A hole is a mark and a type. The marks: `$` any expression, `@` one that can also read the name `#`, whose type
//! is `U`, and `` ` `` a variable, which `` `= `` repeats. The types: `i b c p` for int, bool, char and position;
//! `n` for a small natural; `T` for the form's own type, `A` and `B` for its parts, and `U` for some other type;
//! after `l s e o g`, a list, set, either of them, optional or grid of a type; after `m t r`, a map, pair or
//! record of two.

use super::types::Type;

/// Ways to get at a value that some variable also holds.
pub const COPIES: &[&str] = &[
    "`lT.get(0) ?? $T",
    "!`lT[0]",
    "if len(`lT) > 0 { `=[0] } else { $T }",
    "`tTi.0",
    "`oT ?? $T",
    "if $b { `T } else { `T }",
];

const ANY: &[&str] = &[
    "if $b { $T } else { $T }",
    "if $i < $i { $T } else { $T }",
    "if let # = $oU { @T } else { $T }",
    "$oT ?? $T",
    "$lT.get($n) ?? $T",
    "$mUT.get($U) ?? $T",
    "$gT.get($p) ?? $T",
    "if len(`lT) > 0 { `=[$i % len(`=)] } else { $T }",
    "if $n < 9 and len(`lT) > 2 { `=[2] } else { $T }",
    "[$T, $T, $T][$i % 3]",
    "($lT + [$T])[0]",
    "`gT[$i % `=.rows, $i % `=.cols]",
    "if `p in maze.cells() { filled((maze.rows, maze.cols), $T)[`=] } else { $T }",
    "$tTU.0",
    "$tUT.1",
    "$rTU.a",
    "$orUT?.b ?? $T",
    "min($T, $T)",
    "max($T, $T)",
    "min($eT, default: $T)",
    "max(@T for # in $eU if @b, default: $T)",
    "min(@T for # in $eU, default: $T)",
    "first(@T for # in $eU if @b) ?? $T",
    "!$lT[$n]",
    "!$gT[$p]",
    "!$mUT[$U]",
    "!$oT!",
    "!max($eT)",
    "!only($eT)",
];

#[rustfmt::skip]
const INT: &[&str] = &[
    "$i + $i", "$i + $n", "$i - $i", "$i - $n", "$i * $n", "$i * $i", "-$i", "~$i", "$i & $i", "$i | $i", "$i ^ $i",
    "$i / ($n + 1)", "$i % ($n + 1)", "$i / (-1 - $n)", "$i % (-1 - $n)", "$i / ($i | 1)", "$i % ($i | 1)", "$i % 7",
    "$i / 10", "$i % 1000003", "($i & 2147483647) / 7", "ceil_div($i, $n + 1)", "ceil_div($i, $i | 1)",
    "divmod($i, $i | 1).1", "$i << $n", "$i >> $n", "$i >> ($i & 63)", "1 << ($i % 63)", "$i ** 2", "2 ** $n",
    "$n ** $n", "abs($i)", "sign($i)", "popcount($i)", "gcd($i, $i)", "lcm($n, $i)", "isqrt(abs($i))", "int($b)",
    "$c - $c", "len($eU)", "len($mUi)", "len($n..$n)", "sum($ei)", "sum($gi)", "sum(@i for # in $eU)",
    "sum(@i for # in $eU if @b)", "sum(@i + k for # in $eU for k in 0..@n)", "product(@n for # in $eU)",
    "count(@b for # in $eU)", "index($eU, $U) ?? -1", "manhattan($p, $p)", "$gU.rows", "$gU.cols",
    "sum(k * @i for (k, #) in enumerate($eU))", "sum(k + @i for (k, #) in zip($li, $eU))",
    "far.get($p) ?? -1", "far.get(`p + DIRS4[$i % 4]) ?? 0", "cube.get(($n, $n, $n)) ?? 9",
    "sum(k - @i for (#, k) in $mUi)", "!$i / $i", "!$i % $i", "!$i << $i", "!$i >> $i", "!len($i..$i)",
    "!($i..=$i)[$n]", "!$i ** $n", "!int(\"{$i}\")",
];

#[rustfmt::skip]
const BOOL: &[&str] = &[
    "$i < $i", "$i <= $i", "$i > $i", "$i >= $i", "$i == $i", "$i != $i", "$i <= $i < $i", "$i % 2 == 0", "$c < $c",
    "$U == $U", "$U != $U", "$b and $b", "$b or $b", "not $b", "$U in $eU", "$U not in $sU", "$U in $mUi",
    "$U in $gU", "$i in $i..$i", "$i in $i..=$i", "$p in $sp", "$oU == none", "$oU == $U", "$sU <= $sU", "$sU > $sU",
    "$lc < $lc", "$li >= $li", "all(@b for # in $eU)", "any(@b for # in $eU)", "any($lb)", "is_prime($i % 1000)",
    "$p in far", "$p in reached", "is_upper($c)", "is_lower($lc)", "starts_with($lU, $lU)", "on_edge($gU, $p)", "`p in open and maze[`=] == '.'",
];

const CHAR: &[&str] =
    &["$c + $n", "'a' + $i % 26", "upper($c)", "lower($c)", "maze.get($p) ?? $c", "!$c + $i", "!$c - $n", "!maze[$p]"];

#[rustfmt::skip]
const POSITION: &[&str] = &[
    "$p + $p", "$p - $p", "$p * $n", "-$p", "$p + DIRS4[$i % 4]", "$p + KNIGHT[$i % 8]", "$p + UP", "$p + RIGHT",
    "turn_left($p)", "turn_right($p)", "sum($ep)", "divmod($i, $n + 1)", "($n, $n)", "!$gc.find($c)",
];

#[rustfmt::skip]
const LIST: &[&str] = &[
    "[$A, $A, $A]", "$T + $T", "$T + [$A]", "[$A] + $T", "[@A for # in $eU]", "[@A for # in $eU if @b]",
    "[@A for # in $eU for _ in 0..@n]", "if $b { [] } else { $T }", "list($eA)", "list($gA)", "sorted($eA)",
    "reversed($eA)", "take($eA, $n)", "repeat($T, $n)", "repeat([$A], n)", "repeat([$A], 3)", "[$A for _ in 0..n]",
    "flatten($lT)", "values($mUA)",
    "present($loA)", "`T[min($n, len(`=))..]", "`T[..min($n, len(`=))]", "`T[len(`=) / 3..len(`=) / 2]",
    "`T[..len(`=) / 2] + reversed(`=[len(`=) / 2..])", "flatten(reversed(chunks($T, $n + 1)))",
    "if len(`T) > 0 { swap(`=, $i % len(`=), $i % len(`=)) } else { $T }", "!$T[$n..$n]", "!$T[1..]",
    "!swap($T, $n, $n)", "!repeat($T, $i % 5 - 1)",
];

const INTS: &[&str] = &["$n..$n", "$n..=$n", "0..n", "-2..$n", "`i..`= + $n", "`i - $n..=`="];
const STRING: &[&str] =
    &["\"a{$i}\"", "\"{$c}{$lc}\"", "join($li, ',')", "upper($T)", "split($T, $c)[0]", "'a'..'a' + $n"];
const POSITIONS: &[&str] = &["DIRS4", "DIRS8", "enumerate($ei)", "zip($ei, $ei)", "[`p + d for d in DIRS4]"];

#[rustfmt::skip]
const SET: &[&str] = &[
    "{$A, $A}", "$T + $A", "$T - $A", "$T | $T", "$T & $T", "$T ^ $T", "$T - $T", "set($lA)", "{@A for # in $eU}",
    "{@A for # in $eU if @b}", "{x for x in $T if $b}", "keys($mAU)", "if $b { {} } else { $T }",
];

const CELLS: &[&str] = &["$gU.cells()", "$gc.cells($c)", "$gc.except($c)", "$gi.cells($i)", "{x + DOWN for x in $T}"];

#[rustfmt::skip]
const GRID: &[&str] = &[
    "filled(($n + 1, 2), $A)", "to_grid([$lA + [$A], $lA], $A)", "paint($T, [(0, 0)], $A)",
    "paint(`T, $sp & `=.cells(), $A)", "swap(`T, (0, 0), ($i % `=.rows, $i % `=.cols))", "!paint($T, $ep, $A)",
    "!swap($T, $p, $p)",
];

const OPTIONAL: &[&str] =
    &["first($eA)", "$lA.get($i)", "$mUA.get($U)", "$gA.get($p)", "$orAU?.a", "if $b { $T } else { $A }"];
const MAP: &[&str] = &["{$A: $B, $A: $B}", "{@A: @B for # in $eU}", "{k: $B for k in keys(tally($lA))}"];

/// The forms with parts, in families that are equally likely.
pub fn compound(ty: &Type) -> Vec<&'static [&'static str]> {
    let mut families = vec![ANY, COPIES];
    families.extend(match ty {
        Type::Int => vec![INT; 4],
        Type::Bool => vec![BOOL; 6],
        Type::Char => vec![CHAR],
        Type::Pair(..) if *ty == Type::position() => vec![POSITION; 2],
        Type::Pair(..) | Type::Record(..) => vec![simple(ty)],
        Type::Optional(_) => vec![OPTIONAL, simple(ty)],
        Type::List(element) => match &**element {
            Type::Int => vec![LIST, LIST, LIST, INTS],
            Type::Char => vec![LIST, LIST, LIST, STRING],
            other if *other == Type::position() => vec![LIST, LIST, POSITIONS],
            _ => vec![LIST; 2],
        },
        Type::Set(element) if **element == Type::position() => vec![SET, SET, SET, CELLS],
        Type::Set(_) => vec![SET; 3],
        Type::Grid(_) => vec![GRID; 2],
        Type::Map(..) => vec![MAP],
    });
    families
}

/// The forms whose parts have smaller types.
pub fn simple(ty: &Type) -> &'static [&'static str] {
    match ty {
        Type::Int => &["0", "1", "2", "3", "5", "8", "(-1)", "(-4)", "63", "64", "100", "255", "256"],
        Type::Bool => &["true", "false", "$i < $i", "$i % 2 == 0"],
        Type::Char => &["'a'", "'b'", "'.'", "'Z'", "'é'", "'ÿ'", "'語'"],
        Type::Pair(..) => &["($A, $B)"],
        Type::Record(..) => &["(a: $A, b: $B)"],
        Type::Optional(_) => &["if $b { $A } else { none }"],
        Type::List(_) => &["[$A for _ in 0..=$n]", "[$A for _ in 0..=$n]", "[$A]", "[$A, $A]", "[$A, $A, $A, $A]"],
        Type::Set(_) => &["{$A}", "{$A, $A, $A}"],
        Type::Grid(_) => &["filled((2, 3), $A)", "to_grid([[$A, $A], [$A]], $A)"],
        Type::Map(..) => &["{$A: $B}", "{$A: $B, $A: $B}"],
    }
}

/// Ways to change the variable `` `= ``, whose type is `T`.
pub fn changes(ty: &Type) -> &'static [&'static str] {
    match ty {
        Type::Int => &["`= += $i", "`= -= $n", "`= += 1", "`= ^= $i", "`= = (`= * 31 + $i) % 1009", "`= = max(`=, $i)"],
        Type::Bool => &["`= = not `=", "`= = `= != $b"],
        Type::Char => &["`= += 1"],
        Type::Pair(..) if *ty == Type::position() => &["`= += DIRS4[$i % 4]", "`= += LEFT", "`= = (`=.1, `=.0)"],
        Type::Pair(..) => &["`= = ($A, `=.1)", "`= = (`=.0, $B)"],
        Type::Record(..) => &["`= = (a: `=.a, b: $B)"],
        Type::Optional(_) => &["`= = none", "`= = $A"],
        Type::List(_) => &[
            "`= += [$A]",
            "`= += [$A]",
            "`= += take($T, 3)",
            "`= = [$A] + `=",
            "`= = reversed(`=)",
            "if len(`=) > 0 { `= = `=[1..] }",
            "if len(`=) > 0 { `= = `=[..len(`=) - 1] }",
            "if len(`=) > 1 { `= = swap(`=, 0, $i % len(`=)) }",
            "if len(`=) > 1 { (`=[0], `=[1]) = (`=[1], `=[0]) }",
            "!`=[$n] = $A",
        ],
        Type::Set(_) => &["`= += $A", "`= -= $A", "`= |= $T", "`= &= $T", "`= ^= {$A}", "`= -= $T"],
        Type::Grid(_) => &["`=[$i % `=.rows, $i % `=.cols] = $A", "!`=[$p] = $A"],
        Type::Map(..) => &["`=[$A] = $B"],
    }
}
