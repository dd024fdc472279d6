use puzzle::limits::Meter;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: Meter = Meter;

fn main() -> ExitCode {
    Meter::tune();
    puzzle::cli::main()
}
