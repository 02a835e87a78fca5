//! The core of cdktf-coder. It takes bytes and returns values: no filesystem, clock or network.
//!
//! ARCHITECTURE.md gives the order in which the modules may import each other.

pub mod archive;
pub mod contents;
pub mod diagnostic;
pub mod diff;
pub mod gate;
pub mod hcl;
pub mod identity;
pub mod limits;
pub mod plan;
pub mod risk;
pub mod rollout;
pub mod terraform;
pub mod testing;
#[cfg(test)]
mod tests;
pub mod tree;
mod unicode;
mod wasm;
pub mod workspace;
