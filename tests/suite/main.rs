//! The integration tests, in one binary so that they link once.

mod cases;
mod commands;
mod error_codes;
mod format;
mod front_limits;
mod input;
mod limits;
mod lowering;
mod lsp;
mod mistakes;
mod support;
