//! Dense runs of copies and changes of lists. Native code changes a list in place when it believes that nothing
//! else refers to it, and these try to make that belief false.

use super::Generator;
use super::statements::Place;
use super::types::Type;

/// `§` is a list variable, and `¶` any list.
#[rustfmt::skip]
const LISTS: &[&str] = &[
    "§", "§", "§", "[k + digest + $i for k in 0..=$n]", "[k + digest + $i for k in 0..=$n]", "[$i, $i]", "xs", "lists[0]",
    "lists[$i % len(lists)]", "(lists.get(1) ?? §)", "pair.0", "(maybe ?? §)", "§[..1]", "§[len(§) * 0..]", "(§ + [$i])",
    "(if $b { § } else { § })", "swap(§, 0, 0)", "max(§, §)", "first(§ for _ in 0..n)!", "(§, §).1", "reversed(lists)[0]",
];

#[rustfmt::skip]
const STEPS: &[&str] = &[
    "§ = ¶", "§ = ¶", "§ = ¶", "§[0] = $i", "§[0] += 1", "§[0] += 1", "§ += [$i]", "§ += [$i]", "(§, §) = (¶, ¶)",
    "lists = [¶, ¶]", "lists = repeat([¶], 2)", "lists = [¶ for _ in 0..=$n]", "lists[0] = ¶", "lists += [¶]",
    "pair = (¶, 1)", "pair.0 = ¶", "maybe = ¶", "maybe = none", "if let list = maybe { § = list }",
    "for list in lists { § = list }", "for k in § { §[0] = (§[0] + k) % 100 }",
];

/// Outside a move, these keep the whole loop interpreted.
const DEEP_STEPS: &[&str] = &["lists[0][0] += 1", "lists[0] += [$i]", "pair.0[0] += 1", "pair.0 += [$i]"];

impl Generator {
    pub fn aliasing(&mut self, place: &Place) {
        self.line("if n > 0 {");
        let fresh = "[k + digest + $i for k in 0..=$n]";
        for name in ["one", "two", "three"] {
            let first = self.dice.pick(&[fresh, fresh, "xs", "[$i, 2]"]);
            self.step(&format!("var {name} = {first}"));
        }
        self.step(&format!("var lists = [{fresh}]"));
        self.step(&format!("var pair = ({fresh}, 0)"));
        self.step(&format!("var maybe = if $b {{ {fresh} }} else {{ none }}"));
        self.steps(place, 0);
        for list in ["one", "two", "three", "lists[0]", "lists[len(lists) - 1]", "pair.0", "(maybe ?? xs)"] {
            self.line(format!(
                "digest = (digest * 31 + {} + len({list})) % 1009",
                Type::Int.hashed(&format!("{list}[0]"))
            ));
        }
        self.line("}");
    }

    fn steps(&mut self, place: &Place, depth: usize) {
        for _ in 0..=self.dice.below(7 - 2 * depth) {
            if depth < 2 && self.dice.one_in(4) {
                let head = self.dice.pick(&["if $b {", "for _ in 0..$n {", "for _ in 0..$n {", "for _ in 0..2 {"]);
                self.step(head);
                self.steps(place, depth + 1);
                if head.starts_with("for") && self.dice.one_in(3) {
                    self.step("if $b { break }");
                }
                self.line("}");
            } else {
                let is_deep = place.in_move && self.dice.one_in(5);
                let step = self.dice.pick(if is_deep { DEEP_STEPS } else { STEPS });
                self.step(step);
                if self.dice.one_in(2) {
                    self.line("one[0] += 1; two[0] += 2; three[0] += 4");
                }
            }
        }
    }

    fn step(&mut self, form: &str) {
        let mut form = form.to_owned();
        for (mark, choices) in [('¶', LISTS), ('§', &["one", "two", "three"])] {
            while form.contains(mark) {
                form = form.replacen(mark, self.dice.pick(choices), 1);
            }
        }
        let line = self.fill(&form, &Type::Int, "", 0).expect("the form needs nothing");
        self.line(line);
    }
}
