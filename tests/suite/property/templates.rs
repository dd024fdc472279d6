//! Programs and inputs from templates, against the reference.
//!
//! In a template, `‹a¦b›` is either text, `«1 9»` a number from 1 to 9, and `⟦7 ..#⟧` 7 of those characters.

use super::agreement::{Verdict, compare, eager};
use super::dice::Dice;
use super::seeds;
use puzzle::{Options, Puzzle};

pub fn filled(template: &str, dice: &mut Dice) -> String {
    let mut text = template.to_string();
    while let Some((end, closer)) = text.char_indices().find(|(_, c)| "›»⟧".contains(*c)) {
        let (start, opener) = text[..end].char_indices().rfind(|(_, c)| "‹«⟦".contains(*c)).unwrap();
        let inside = &text[start + opener.len_utf8()..end];
        let filling = match (closer, inside.split_once(' ')) {
            ('»', Some((low, high))) => dice.between(low.parse().unwrap(), high.parse().unwrap()).to_string(),
            ('⟧', Some((count, letters))) => {
                (0..count.parse().unwrap()).map(|_| dice.pick(letters.as_bytes()) as char).collect()
            }
            _ => dice.pick(&inside.split('¦').collect::<Vec<_>>()).to_string(),
        };
        text.replace_range(start..end + closer.len_utf8(), &filling);
    }
    text
}

/// Also asserts that `explain` has each of the `techniques` for some programs, and lacks it for others.
#[track_caller]
pub fn agree(template: &str, case: impl Fn(&mut Dice) -> String, techniques: &[&str]) {
    let (mut explained, mut answered) = (Vec::new(), 0);
    for seed in seeds(0..40) {
        let dice = &mut Dice::new(seed, &[]);
        let source = filled(template, dice);
        let input: String = (0..5).map(|_| filled(&case(dice), dice) + "\n").collect();
        match compare(&source, &input) {
            Verdict::Rejected(why) | Verdict::Differs(why) => panic!("seed {seed}: {why}\n{source}\non\n{input}"),
            verdict => answered += usize::from(verdict == Verdict::SameOutput),
        }
        let options = Options { settings: eager(), ..Options::default() };
        explained.extend(Puzzle::compile(&source).unwrap().explain(&options, input.as_bytes()));
    }
    assert!(2 * answered > explained.len(), "only {answered} programs ran to their end");
    for technique in techniques {
        let count = explained.iter().filter(|text| text.contains(technique)).count();
        assert!(0 < count && count < explained.len(), "{count} programs led to {technique:?}");
    }
}
