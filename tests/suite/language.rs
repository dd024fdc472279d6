//! The rules of the language, one small program each, in `tests/language/`.

use crate::examples::{check, pages};

#[test]
fn rules_hold_by_default() {
    check(&pages("tests/language"), &[]);
}

#[test]
fn rules_hold_without_native_code() {
    check(&pages("tests/language"), &["--no-jit"]);
}

#[test]
fn rules_hold_in_the_reference() {
    check(&pages("tests/language"), &["--reference"]);
}
