//! Cases one after another, each answered as soon as it is read.

use super::{Job, Machine};
use crate::diagnostic::Result;
use crate::input::{CaseReader, Source};

pub fn run<'a>(job: &Job<'a, '_>, source: Source<'a>) -> Result<()> {
    let mut machine = job.machine(job.threads);
    let outcome = job.run_prelude(&mut machine).and_then(|()| run_cases(job, &mut machine, source));
    if job.options.settings.explain {
        job.output.write(machine.engine.explain_loops().as_bytes())?;
    }
    let report = machine.engine.report();
    if !report.is_empty() {
        // The answers come before what is said about them.
        job.output.flush()?;
        job.observer.report(&report);
    }
    job.retire(machine);
    outcome
}

fn run_cases<'a>(job: &Job<'a, '_>, machine: &mut Machine, source: Source<'a>) -> Result<()> {
    let mut print = |line: &str| job.output.write(line.as_bytes());
    let Some(input) = &job.program.input else { return machine.run_case(1, &mut print) };
    let mut reader = CaseReader::new(input, source)?;
    while machine.read_case(&mut reader)? {
        if let Some(warning) = reader.take_warning() {
            job.observer.warn(&warning);
        }
        machine.run_case(reader.count(), &mut print)?;
        let is_last = reader.has_read_all();
        if job.options.settings.explain || (is_last && job.options.typed_input && reader.would_wait()) {
            break;
        }
        if !is_last {
            machine.clear_case();
        }
    }
    Ok(())
}
