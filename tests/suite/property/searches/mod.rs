//! Every strategy, back end and thread count against a brute force, on random small spaces.

mod brute;
mod case;
mod rules;
mod shapes;

use super::agreement::{eager, reference, run};
use super::dice::Dice;
use brute::NoAnswer;
use case::Case;
use puzzle::diagnostic::Code;
use puzzle::{Options, Puzzle, Settings, Strategy};
use rules::Rules;
use std::time::Duration;

/// Turns a search that never ends into a failure.
const PATIENCE: Option<Duration> = Some(Duration::from_secs(20));

/// Runs one random space in every way. Gives what `explain` says of it, or what went wrong.
pub fn examine(seed: u64) -> Result<String, String> {
    let dice = &mut Dice::new(seed, &[]);
    let rules = Rules::random(dice);
    let (mut input, mut expected, mut last) = (String::new(), String::new(), None);
    for _ in 0..8 {
        let case = Case::random(&rules, dice);
        match case.graph().map(|graph| brute::answer(graph, &rules)) {
            Some(Ok(answer)) => (input, expected) = (input + &case.input(dice), expected + &answer),
            Some(Err(why)) => last = Some((case.input(dice), why)),
            None => {}
        }
    }
    // An error ends the run, so only the last case may have one.
    input.extend(last.as_ref().map(|(input, _)| input.as_str()));
    let source = rules.source();
    let failure = |what: String| format!("seed {seed}: {what}\n{source}\non the input\n{input}");
    let puzzle = Puzzle::compile(&source).map_err(|errors| failure(format!("{errors:?}")))?;
    let standard = run(&puzzle, &input, reference(), PATIENCE);
    let is_right = match last {
        Some((_, NoAnswer::Unknown)) => standard.output.starts_with(&expected),
        _ => standard.output == expected && standard.error.is_some() == last.is_some(),
    };
    if !is_right {
        return Err(failure(format!("the reference gives {standard}\nbut brute force gives {expected:?}")));
    }
    let mut explained = String::new();
    for strategy in [None].into_iter().chain(Strategy::ALL.map(Some)) {
        let interpreted = Settings { strategy, jit: false, ..Settings::default() };
        let mut ways = vec![interpreted.clone()];
        // Compiling takes most of the time.
        ways.extend((strategy.is_none() || dice.one_in(3)).then(|| Settings { strategy, ..eager() }));
        if strategy.is_none() {
            ways.extend([Settings { threads: 2, ..eager() }, Settings { check_claims: true, ..interpreted.clone() }]);
        }
        for settings in ways {
            let ending = run(&puzzle, &input, settings.clone(), PATIENCE);
            let code = ending.error.as_ref().map(|error| error.code);
            let is_refused = code == Some(Code::RefusedStrategy) && standard.output.starts_with(&ending.output);
            // A bound may cut a forbidden cycle off before it is noticed.
            let misses_cycle = source.contains("assume remaining <=")
                && standard.error.as_ref().is_some_and(|error| error.code == Code::Cycle)
                && ending.output.starts_with(&standard.output);
            if !is_refused
                && !misses_cycle
                && (&ending.output, code) != (&standard.output, standard.error.as_ref().map(|error| error.code))
            {
                return Err(failure(format!("the reference gives {standard}\nbut this gives {ending}\n{settings:?}")));
            }
        }
        let options = Options { settings: Settings { strategy, ..Settings::default() }, ..Options::default() };
        explained.extend(puzzle.explain(&options, input.as_bytes()));
    }
    Ok(explained)
}
