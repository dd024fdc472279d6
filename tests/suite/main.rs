//! The integration tests, in one binary so that they link once.

mod cases;
mod commands;
mod error_codes;
mod examples;
mod format;
mod front_limits;
mod input;
mod language;
mod limits;
mod lowering;
mod lsp;
mod manual;
mod mistakes;
mod play;
mod property;
mod support;
mod techniques;
mod trace;
