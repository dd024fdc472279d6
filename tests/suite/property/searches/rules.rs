//! What is laid over a shape: costs, goals, limits, assumptions and a question.

use super::super::dice::Dice;
use super::shapes::Shape;

#[derive(Clone, Copy, PartialEq)]
pub enum Costs {
    Unstated,
    Equal(i64),
    /// From a table of numbers between these.
    Mixed(i64, i64),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Absent,
    Single,
    Table,
}

/// What the second state variable, `extra`, is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Extra {
    Absent,
    /// Each move burns one.
    Fuel,
    /// Only some moves burn one, and `assume better` says that more is better.
    ClaimedFuel,
    /// Each move burns one, but a goal needs an even amount, so more is not better.
    FalseFuel,
    /// It flips and changes nothing, as `assume same` says.
    Mirror,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Narrowing {
    Whole,
    Cost,
    Moves,
    Optimal,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Shortest,
    Longest,
    Ways,
    WaysModulo,
    Solutions,
    Reachable,
    Distances,
    PathsTo,
    PathsFrom,
    Minimax,
    Probability,
    Expected,
}

pub struct Rules {
    pub shape: Shape,
    pub costs: Costs,
    pub goal: Goal,
    pub extra: Extra,
    pub narrowing: Narrowing,
    pub question: Question,
    pub has_starts: bool,
    pub has_pays: bool,
    pub has_deadline: bool,
    /// Whether a move needs `spent <= bound`.
    pub reads_spent: bool,
    pub reads_route: bool,
    pub past_goals: bool,
    pub assumes_remaining: bool,
    pub assumes_dead: bool,
}

impl Question {
    pub fn is_game(self) -> bool {
        matches!(self, Question::Minimax | Question::Probability | Question::Expected)
    }

    pub fn surveys(self) -> bool {
        matches!(self, Question::Reachable | Question::Distances | Question::PathsTo)
    }
}

impl Rules {
    pub fn random(dice: &mut Dice) -> Rules {
        use Question::*;
        let others = [
            Longest,
            Longest,
            Ways,
            WaysModulo,
            Solutions,
            Reachable,
            Distances,
            PathsTo,
            PathsFrom,
            Minimax,
            Probability,
            Expected,
        ];
        let question = if dice.one_in(3) { Shortest } else { dice.pick(&others) };
        let is_plain = question.is_game() || question == PathsFrom || !dice.one_in(3);
        let narrowing = if is_plain {
            Narrowing::Whole
        } else {
            dice.pick(&[Narrowing::Cost, Narrowing::Moves, Narrowing::Optimal])
        };
        let needs_goal =
            matches!(question, Shortest | PathsFrom) || question.is_game() || narrowing == Narrowing::Optimal;
        let goal = dice.pick(&[Goal::Single, Goal::Table, Goal::Absent][..if needs_goal { 2 } else { 3 }]);
        let (has_goal, has_pays) = (goal != Goal::Absent, goal != Goal::Absent && dice.one_in(4));
        let mixed = [(0, 1), (0, 4), (1, 3), (0, 9000), (-2, 5)].map(|(low, high)| Costs::Mixed(low, high));
        let equal = [Costs::Unstated, Costs::Unstated, Costs::Equal(0), Costs::Equal(3), Costs::Equal(-1)];
        let extras = [Extra::Fuel, Extra::ClaimedFuel, Extra::FalseFuel, Extra::Mirror];
        Rules {
            shape: dice.pick(&Shape::ALL),
            costs: dice.pick(&[mixed, equal].concat()),
            extra: if dice.one_in(2) { dice.pick(&extras) } else { Extra::Absent },
            has_starts: !question.is_game() && dice.one_in(2),
            has_deadline: question != PathsFrom && dice.one_in(5),
            reads_spent: question != PathsFrom && dice.one_in(8),
            reads_route: dice.one_in(2),
            past_goals: question.surveys() && narrowing != Narrowing::Optimal && !has_pays && dice.one_in(2),
            assumes_remaining: has_goal && dice.one_in(3),
            assumes_dead: has_goal && dice.one_in(4),
            goal,
            narrowing,
            question,
            has_pays,
        }
    }

    pub fn source(&self) -> String {
        let text = self.shape.text();
        let (place, has_extra) = (text.place.replace('§', ""), self.extra != Extra::Absent);
        let mut price = match self.costs {
            Costs::Unstated => "let _ = salt".into(),
            Costs::Equal(cost) => format!("cost = {cost}"),
            Costs::Mixed(..) => format!("cost = prices[({place} * 3 + salt) % 7]"),
        };
        let effects = [
            (self.reads_spent, "require spent <= bound"),
            (matches!(self.question, Question::Probability | Question::Expected), "odds = 1 + salt % 3"),
            (matches!(self.extra, Extra::Fuel | Extra::FalseFuel), "extra -= 1"),
            (self.extra == Extra::ClaimedFuel, "extra -= salt % 2"),
            (self.extra == Extra::Mirror, "extra = 1 - extra"),
        ];
        effects.iter().filter(|(applies, _)| *applies).for_each(|(_, effect)| price += &format!("; {effect}"));
        let mut moves = text.moves.to_owned();
        for salt in ["k", "0", "1", "2", "d.0"] {
            moves = moves.replace(&format!("PRICE({salt})"), &price.replace("salt", salt));
        }
        let goal = if self.goal == Goal::Single { text.is_at_target.into() } else { format!("facts[{place}].is_goal") };
        let parity = if self.extra == Extra::FalseFuel { " and extra % 2 == 0" } else { "" };
        let pays = if self.has_pays { format!(" pays facts[{place}].pays") } else { String::new() };
        let start = if self.has_starts {
            text.variables.replace("START", "any")
        } else {
            text.variables.replace("START ", "") + "[0]"
        };
        let members = [
            (true, start),
            (has_extra, "state extra: 0..=tank = tank".into()),
            (true, moves),
            (self.goal != Goal::Absent, format!("goal {goal}{parity}{pays}")),
            (self.has_deadline, format!("deadline facts[{place}].deadline")),
            (self.question.is_game(), format!("turn [MIN, MAX, CHANCE][facts[{place}].turn]")),
            (self.assumes_remaining, format!("assume remaining >= facts[{place}].least")),
            (self.assumes_remaining, format!("assume remaining <= facts[{place}].most")),
            (self.assumes_dead, format!("assume dead facts[{place}].is_dead")),
            (self.extra == Extra::ClaimedFuel, "assume better high extra".into()),
            (self.extra == Extra::Mirror, format!("assume same {place}")),
        ];
        let members: String =
            members.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text + "\n").collect();
        let (fields, number) = (text.fields, text.place.replace('§', "it."));
        let (extra, question) = (if has_extra { "it.extra" } else { "0" }, self.question_text());
        format!(
            "input until eof {{\n{fields}\ntank: int, bound: int, target: int, prices: list[7] of int\n\
             firsts: int, starts: list[firsts] of int, places: int\n\
             facts: list[places] of (is_goal: bool, pays: int, deadline: int, turn: int, least: int, most: int, is_dead: bool)\n}}\n\
             space s {{\n{members}}}\nfn name(it) = ({number}, {extra})\n{question}\nprint \"end\"\n"
        )
    }

    fn question_text(&self) -> String {
        let space = match self.narrowing {
            Narrowing::Whole => "s",
            Narrowing::Cost => "within(s, cost: bound)",
            Narrowing::Moves => "within(s, moves: bound)",
            Narrowing::Optimal => "optimal(s)",
        };
        let says_past = self.goal != Goal::Absent && self.narrowing != Narrowing::Optimal;
        let past = if says_past { format!(", past_goals: {}", self.past_goals) } else { String::new() };
        let path =
            if self.reads_route { "\"{path.cost} {name(path.start)} {join(path.moves, ' ')}\"" } else { "path.cost" };
        let listed = |line: &str, each: String| {
            format!("for (key, line) in sorted((name(it), {line}) for {each}) {{ print key, line }}")
        };
        // The offset keeps round values clear of a change in the last digit.
        let rounded = "print fixed(value + 0.0000137, 3)";
        match self.question {
            Question::Shortest => format!("if let path = shortest({space}) {{ print {path} }}"),
            Question::Longest => format!("if let path = longest({space}) {{ print {path} }}"),
            Question::Ways => format!("print ways({space})"),
            Question::WaysModulo => format!("print ways({space}, modulo: 5)"),
            Question::Solutions => format!("for path in take(solutions({space}), 8) {{ print {path} }}"),
            Question::Reachable => listed("0", format!("it in reachable({space}{past})")),
            Question::Distances => listed("far", format!("(it, far) in distances({space}{past})")),
            Question::PathsTo => listed(path, format!("(it, path) in paths_to({space}{past})")),
            Question::PathsFrom => listed(path, format!("(it, path) in paths_from({space})")),
            Question::Minimax => format!("let path = minimax({space})\nprint {path}"),
            Question::Probability => format!("let value = probability({space})\n{rounded}"),
            Question::Expected => format!("if let value = expected({space}) {{ {rounded} }}"),
        }
    }
}
