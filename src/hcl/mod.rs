//! Terraform's language: its syntax, its values, and what constant expressions come to.

mod arithmetic;
pub mod evaluate;
pub mod partial;
pub mod syntax;
pub mod value;
