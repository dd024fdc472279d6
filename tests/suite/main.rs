//! The integration tests, in one binary so that they link once.

mod format;
mod front_limits;
mod lowering;
mod lsp;
mod mistakes;
mod support;
