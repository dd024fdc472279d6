//! A path that is being made by hand, under the rules of its space and the bounds of its question.

use crate::diagnostic::{Code, Diagnostic, Result, plural};
use crate::engine::inspect::{Place, Refusal};
use crate::ir::{Narrowing, Question};
use crate::trace::Subject;
use crate::value::Value;

pub struct Game<'a> {
    subject: &'a Subject<'a>,
    starts: Vec<Place>,
    start: usize,
    path: Vec<Choice>,
}

#[derive(Clone)]
pub struct Choice {
    /// The move's place in its space.
    pub kind: usize,
    pub label: String,
    pub cost: i64,
    pub place: Place,
}

pub struct Refused {
    pub kind: usize,
    pub label: String,
    pub reason: Diagnostic,
}

/// The first move of the best way to finish.
pub struct Advice {
    /// Its place among the available moves, from 1.
    pub number: usize,
    pub label: String,
    /// How many moves remain, and the cost of the whole path at their end.
    pub moves: usize,
    pub total: i64,
}

impl<'a> Game<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Result<Game<'a>> {
        let starts = subject.inspector.starts()?;
        if starts.is_empty() {
            return Err(Diagnostic::new(Code::BadStart, "this space has no start, so there is nothing to play")
                .at(subject.asked.space().ty.declared)
                .help("a collection after `any` is empty"));
        }
        Ok(Game { subject, starts, start: 0, path: vec![] })
    }

    pub fn starts(&self) -> usize {
        self.starts.len()
    }

    pub fn path(&self) -> &[Choice] {
        &self.path
    }

    fn place(&self) -> &Place {
        self.path.last().map_or(&self.starts[self.start], |choice| &choice.place)
    }

    pub fn state(&self) -> Value {
        self.subject.inspector.record(self.place())
    }

    pub fn spent(&self) -> i64 {
        self.path.iter().fold(0, |total, choice| total.saturating_add(choice.cost))
    }

    pub fn make(&mut self, choice: Choice) {
        self.path.push(choice);
    }

    /// Whether there was a move to take back.
    pub fn undo(&mut self, count: usize) -> bool {
        let made = self.path.len();
        self.path.truncate(made.saturating_sub(count));
        made > 0
    }

    /// Whether there is a start with this number, from 1.
    pub fn restart(&mut self, number: usize) -> bool {
        let exists = (1..=self.starts.len()).contains(&number);
        if exists {
            (self.start, self.path) = (number - 1, vec![]);
        }
        exists
    }

    /// Why the path stops here, if it does.
    pub fn ending(&self) -> Result<Option<String>> {
        if let Some(reason) = self.past_limit(self.place(), self.spent(), self.path.len())? {
            return Ok(Some(format!("this start does not count: {reason}")));
        }
        let pays = self.subject.inspector.standing(self.place())?.goal;
        Ok(pays.map(|pays| format!("this is a goal, and the path costs {}", self.spent().saturating_add(pays))))
    }

    /// The moves that can be made, and those that pass their filters but cannot.
    pub fn choices(&self) -> Result<(Vec<Choice>, Vec<Refused>)> {
        let (mut available, mut refused) = (vec![], vec![]);
        if self.ending()?.is_some() && !self.subject.asked.passes_goals() {
            return Ok((available, refused));
        }
        for step in self.subject.inspector.steps(self.place())? {
            let (kind, label) = (step.kind, step.label);
            match step.outcome {
                Err(refusal) => refused.push(Refused { kind, label, reason: self.explain(refusal) }),
                Ok((cost, place)) => {
                    match self.past_limit(&place, self.spent().saturating_add(cost), self.path.len() + 1)? {
                        Some(reason) => refused.push(Refused { kind, label, reason }),
                        None => available.push(Choice { kind, label, cost, place }),
                    }
                }
            }
        }
        Ok((available, refused))
    }

    fn explain(&self, refusal: Refusal) -> Diagnostic {
        match refusal {
            Refusal::Require(span) => {
                Diagnostic::new(Code::RefusedMove, "a `require` fails").label(span, "this is false")
            }
            Refusal::Domain(span, variable) => {
                let variable = &self.subject.asked.space().variables[variable];
                Diagnostic::new(Code::RefusedMove, format!("`{}` would leave its domain", variable.name))
                    .label(span, "it is checked after this")
                    .label(variable.span, "the domain is given here")
            }
        }
    }

    /// The limit that forbids arriving at `place` with this cost after so many moves, if one does.
    fn past_limit(&self, place: &Place, cost: i64, moves: usize) -> Result<Option<Diagnostic>> {
        let (asked, standing) = (self.subject.asked, self.subject.inspector.standing(place)?);
        let refusal = |message: String| Diagnostic::new(Code::RefusedMove, message);
        if let (Some(deadline), Some(member)) =
            (standing.deadline.filter(|&limit| cost >= limit), &asked.space().deadline)
        {
            let late = refusal(format!("it arrives at cost {cost}, which is not below the deadline"));
            return Ok(Some(late.label(member.span, format!("this is {deadline} there"))));
        }
        let total = cost.saturating_add(standing.goal.unwrap_or(0).max(0));
        let message = match (asked.bound(Narrowing::Cost), asked.bound(Narrowing::Moves)) {
            (Some(bound), _) if total > bound => format!("the path would cost {total}, and `within` allows {bound}"),
            (_, Some(bound)) if moves as i64 > bound => format!("`within` allows only {}", plural(bound, "move")),
            _ => return Ok(None),
        };
        Ok(Some(refusal(message).at(asked.span())))
    }

    /// The advice, or why there is none.
    pub fn best(&self) -> Result<std::result::Result<Advice, String>> {
        let (asked, spent) = (self.subject.asked, self.spent());
        let question = asked.ask().question;
        if let Some(ending) = self.ending()? {
            return Ok(Err(ending));
        }
        if matches!(question, Question::Expected | Question::Probability) {
            return Ok(Err(format!("`{}` has no single best path to follow", question.name())));
        }
        if asked.space().goal.is_none() && question != Question::Longest {
            return Ok(Err("this space has no goal to head for".into()));
        }
        let cost_left = asked.bound(Narrowing::Cost).map(|bound| bound.saturating_sub(spent));
        let moves_left = asked.bound(Narrowing::Moves).map(|bound| bound - self.path.len() as i64);
        let Value::Path(path) = self.subject.inspector.best_from(self.place(), spent, cost_left, moves_left)? else {
            return Ok(Err("no goal can be reached from here".into()));
        };
        let (route, mut label) = (path.route(), String::new());
        if route.moves() == 0 {
            return Ok(Err("it is best to stop here".into()));
        }
        route.write_labels(0..1, "", &mut label)?;
        let is_first = |choice: &Choice| {
            (&choice.label, choice.cost) == (&label, route.cost(0))
                && self.subject.inspector.record(&choice.place) == route.state(1)
        };
        let number = self.choices()?.0.iter().position(is_first).map_or(0, |index| index + 1);
        Ok(Ok(Advice { number, label, moves: route.moves(), total: spent.saturating_add(path.cost) }))
    }
}
