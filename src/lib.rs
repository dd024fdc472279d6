pub mod diagnostic;
pub mod input;
pub mod ir;
pub mod library;
pub mod limits;
pub mod syntax;
pub mod types;
pub mod value;
