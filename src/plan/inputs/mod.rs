//! The three things that a plan is a function of.

pub mod desired;
pub mod memory;
pub mod observed;
