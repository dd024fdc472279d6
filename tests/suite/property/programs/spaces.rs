//! Spaces over every kind of domain, with moves that usually stay inside them, and questions about them.

use super::expressions::{EDGES, literal};
use super::statements::Place;
use super::types::Type;
use super::{Generator, Variable};

/// A space with more states than this counts its moves, and stops after a few.
const FEW_STATES: f64 = 1500.0;

#[derive(Clone)]
struct Domain {
    text: String,
    ty: Type,
    /// Forms for a value in the domain.
    members: Vec<String>,
    /// Forms that change the variable `` `= ``, and may well leave it in the domain.
    changes: Vec<String>,
    /// At most.
    size: f64,
}

impl Domain {
    fn new(text: impl Into<String>, ty: Type, member: impl Into<String>, size: f64) -> Domain {
        Domain { text: text.into(), ty, members: vec![member.into()], changes: Vec::new(), size }
    }

    fn changed_by(self, changes: &[&str]) -> Domain {
        Domain { changes: changes.iter().map(|change| change.replace('§', &self.members[0])).collect(), ..self }
    }
}

impl Generator {
    /// A named collection that is never empty.
    fn universe(&mut self) -> Domain {
        let n = self.largest_n as f64;
        let (ty, members, size) = match self.dice.below(9) {
            0 | 1 => (Type::position(), "open".into(), 2.0 * n + 9.0),
            2 => (Type::position(), "maze.cells()".into(), 2.0 * n + 9.0),
            3 => (Type::Int, "0..n".into(), n),
            4 => (Type::Int, self.dice.pick(&["1..=4", "-2..3", "0..64", "0..70"]).into(), 70.0),
            5 => (Type::Char, self.dice.pick(&["\"ab.\"", "\"Zaé語\"", "text + \"a\""]).into(), n + 4.0),
            6 => (Type::Int, "set(xs)".into(), n),
            _ => {
                let ty = self.familiar_type();
                let (some, one) = (self.value(&ty.clone().list()), self.value(&ty));
                (ty, format!("take({some}, 5) + [{one}]"), 6.0)
            }
        };
        let (name, is_set) = (self.name("u"), ["open", "maze", "set("].iter().any(|set| members.starts_with(set)));
        self.line(format!("let {name} = {members}"));
        self.line(format!("let {name}s = list({name})"));
        self.scope.push(Variable::constant(&name, if is_set { ty.clone().set() } else { ty.clone().list() }));
        Domain::new(&name, ty, format!("{name}s[$i % len({name})]"), size)
    }

    fn scalar_domain(&mut self) -> Domain {
        let size = self.dice.pick(&[1, 2, 3, 4, 5, 8, 17, 256, 300]);
        let low = if self.has_edges {
            self.dice.pick(&EDGES).min(i64::MAX - size + 1)
        } else {
            self.dice.pick(&[0, 0, 1, -3])
        };
        let (high, low) = (literal(low + (size - 1)), literal(low));
        match self.dice.below(12) {
            0..3 => Domain::new(format!("{low}..={high}"), Type::Int, format!("({low} + $i % {size})"), size as f64),
            3 | 4 => Domain::new("0..=n", Type::Int, "($i % (n + 1))", self.largest_n as f64 + 1.0),
            5 => Domain::new("big - n..=big", Type::Int, "(big - $i % n)", self.largest_n as f64 + 1.0),
            6 => Domain::new("bool", Type::Bool, "$b", 2.0),
            7 => {
                let open = [("int", Type::Int, "$i"), ("0..", Type::Int, "abs($i)"), ("char", Type::Char, "$c")];
                let (text, ty, member) = self.dice.pick(&open);
                Domain::new(text, ty, member, f64::INFINITY)
            }
            _ => self.universe(),
        }
    }

    fn domain(&mut self, depth: usize) -> Domain {
        let kind = self.dice.below(if depth == 0 { 1 } else { 14 });
        if kind < 4 {
            return self.scalar_domain();
        }
        let inner_depth = usize::from(depth > 1 && self.dice.one_in(4));
        let inner = if kind < 7 { self.universe() } else { self.domain(inner_depth) };
        let Domain { text, ty, size, members, .. } = inner.clone();
        let (member, list) = (&members[0], ty.clone().list());
        let (length, most) =
            self.dice.pick(&[("2", 2), ("3", 3), ("4", 4), ("9", 9), ("16", 16), ("n", self.largest_n)]);
        let changes =
            |domain: Domain, forms: &[&str]| Domain { changes: inner.clone().changed_by(forms).changes, ..domain };
        match kind {
            4 | 5 => changes(
                Domain::new(format!("set of {text}"), ty.set(), format!("{{{member} for _ in 0..$n}}"), size.exp2()),
                &["`= += §", "`= -= §", "`= ^= {§}", "`= |= {§, §}", "`= = {x for x in `= if x != §} + §"],
            ),
            6 => Domain::new(format!("perm of {text}"), list, format!("{text}s"), size.powf(size)).changed_by(&[
                "`= = swap(`=, $i % len(`=), $i % len(`=))",
                "`= = `=[1..] + `=[..1]",
                "`= = reversed(`=[..len(`=) / 2]) + `=[len(`=) / 2..]",
                "`=[0] = `=[$i % len(`=)]",
                "(`=[0], `=[len(`=) - 1]) = (`=[len(`=) - 1], `=[0])",
            ]),
            7 | 8 => changes(
                Domain::new(
                    format!("list[{length}] of ({text})"),
                    list,
                    format!("[{member} for _ in 0..{length}]"),
                    size.powi(most),
                ),
                &["`=[$i % len(`=)] = §", "`= = `=[1..] + [§]", "`= = swap(`=, 0, $i % len(`=))", "`= = sorted(`=)"],
            ),
            9 | 10 => changes(
                Domain::new(
                    format!("list[0..={length}] of ({text})"),
                    list,
                    format!("[{member}]"),
                    (size + 1.0).powi(most),
                ),
                &["`= += [§]", "`= = [§] + `=", "`= = take(`=, max(len(`=) - 1, 0))", "`= += reversed(`=)"],
            ),
            11 if !ty.is_optional() => changes(
                Domain::new(
                    format!("grid[2, {length}] of ({text})"),
                    Type::Grid(ty.into()),
                    format!("filled((2, {length}), {member})"),
                    size.powi(2 * most),
                ),
                &["`=[$i % 2, $i % `=.cols] = §", "`= = swap(`=, (0, 0), (1, $i % `=.cols))"],
            ),
            12 if !ty.is_optional() => changes(
                Domain::new(
                    format!("({text})?"),
                    Type::Optional(ty.into()),
                    format!("(if $b {{ {member} }} else {{ none }})"),
                    size + 1.0,
                ),
                &["`= = none", "`= = §"],
            ),
            _ => {
                let second = self.scalar_domain();
                let (ty, both) =
                    (Type::Pair(ty.into(), second.ty.into()), format!("({member}, {})", second.members[0]));
                Domain::new(format!("({text}, {})", second.text), ty, both, size * second.size)
            }
        }
    }

    pub fn space(&mut self) {
        let mut domains: Vec<_> = (0..=self.dice.below(3)).map(|_| self.domain(2)).collect();
        let outer = self.scope.len();
        self.line("space s {");
        for (index, domain) in domains.iter_mut().enumerate() {
            let [start, other] = [(); 2].map(|()| self.form(&domain.members[0]));
            let start = if self.dice.one_in(5) { format!("any [{start}, {other}]") } else { start };
            if self.dice.one_in(10) {
                domain.size = f64::INFINITY;
                self.line(format!("state s{index} = {start}"));
            } else {
                self.line(format!("state s{index}: {} = {start}", domain.text));
            }
        }
        let is_counted = domains.iter().map(|domain| domain.size).product::<f64>() > FEW_STATES || self.dice.one_in(4);
        if is_counted {
            self.line("state steps: 0..=3 = 0");
            self.line("state digest: 0..1009 = 0");
            self.scope.extend(["digest", "steps"].map(|name| Variable::constant(name, Type::Int)));
        }
        let variables = domains
            .iter()
            .enumerate()
            .map(|(index, domain)| Variable::constant(&format!("s{index}"), domain.ty.clone()));
        self.scope.extend(variables);
        let cost = self.dice.pick(&["", "", "", "cost = $n", "cost = int($b)", "cost += $n * 3000", "cost = $n - 2"]);
        let cost = if is_counted || !cost.ends_with("- 2") { cost } else { "" };
        (0..=self.dice.below(3)).for_each(|index| self.one_move(index, &domains, is_counted, cost));
        let has_goal = !self.dice.one_in(3);
        if has_goal {
            let goal = self.dice.pick(
                &["goal $b and $b", "goal $i % 5 == 1", "goal steps == 3", "goal steps > 1 and $b"]
                    [..if is_counted { 4 } else { 2 }],
            );
            let goal = self.form(goal);
            self.line(goal);
        }
        if self.dice.one_in(6) {
            let deadline = self.dice.pick(&["deadline $n + 2", "deadline if $b { $n + 1 } else { none }"]);
            let deadline = self.form(deadline);
            self.line(deadline);
        }
        self.line("}");
        self.scope.truncate(outer);
        self.questions(&domains, has_goal, is_counted);
    }

    fn one_move(&mut self, index: usize, domains: &[Domain], is_counted: bool, cost: &str) {
        let (outer, ty) = (self.scope.clone(), self.familiar_type());
        let (ty, choices) = match self.dice.below(5) {
            0 => (Type::position(), "DIRS4".into()),
            1 => (Type::Int, self.form("0..=$n")),
            2 => (Type::Int, "-1..2".into()),
            _ => (ty.clone(), format!("take({}, 4)", self.value(&ty.list()))),
        };
        if self.dice.one_in(4) {
            self.line(format!("move m{index} {{"));
        } else {
            self.scope.push(Variable::constant("choice", ty));
            let filter = if self.dice.one_in(4) { self.form(" if $b") } else { String::new() };
            self.line(format!("move m{index}(choice in {choices}{filter}) {{"));
        }
        if is_counted {
            self.line("steps += 1");
        }
        let first_state = outer.len() - domains.len();
        let is_unruly = self.dice.one_in(3);
        self.scope[first_state..outer.len()].iter_mut().for_each(|variable| variable.is_mutable = is_unruly);
        for _ in 0..=self.dice.below(3) {
            if self.dice.one_in(3) {
                self.statements(&Place { depth: 1, in_move: true, has_digest: is_counted, ..Place::default() });
            }
            let which = self.dice.below(domains.len());
            let (domain, name) = (&domains[which], format!("s{which}"));
            let form = match self.dice.below(6) {
                0 if !domain.text.contains('[') && !domain.text.contains("perm") => {
                    self.change(&name, &domain.ty);
                    continue;
                }
                1 | 2 if domain.ty == Type::position() => "`= += `p".into(),
                1 | 2 if domain.ty == Type::Int => self.dice.pick(&["`= += $n", "`= -= 1", "`= += 1"]).into(),
                1.. if !domain.changes.is_empty() => self.dice.pick(&domain.changes),
                _ => format!("`= = {}", domain.members[0]),
            };
            let (form, depth) = (form.replace("`=", &name), self.dice.below(self.depth + 1));
            let change = self.fill(&form, &domain.ty, "", depth).unwrap_or_default();
            self.line(change);
        }
        let cost = self.form(cost);
        self.line(cost);
        self.line("}");
        self.scope = outer;
    }

    fn questions(&mut self, domains: &[Domain], has_goal: bool, is_counted: bool) {
        let parts = domains.iter().enumerate().map(|(index, domain)| domain.ty.shown(&format!("it.s{index}")));
        self.line(format!("fn told(it) = {}", parts.collect::<Vec<_>>().join(" + \" \" + ")));
        let past = if has_goal { self.dice.pick(&[", past_goals: true", ", past_goals: false"]) } else { "" };
        let digest = if is_counted { ", it.digest" } else { "" };
        let route = if self.dice.one_in(2) { ", join(path.moves, ' '), told(path.end)" } else { "" };
        self.line(format!("for (it, far) in distances(s{past}) {{ print told(it), far{digest} }}"));
        let questions = [
            (true, format!("print len(reachable(s{past}))")),
            (has_goal, format!("if let path = shortest(s) {{ print path.cost{route} }}")),
            (is_counted, format!("if let path = longest(s) {{ print path.cost{route} }}")),
            (is_counted, "print ways(s)".into()),
            (is_counted, format!("for path in take(solutions(s), 5) {{ print path.cost{route} }}")),
        ];
        for (applies, question) in questions {
            if applies && self.dice.one_in(2) {
                self.line(question);
            }
        }
    }
}
