//! The core of cdktf-coder. It takes bytes and returns values: no filesystem, clock or network.

pub mod archive;
pub mod contents;
pub mod diagnostic;
pub mod diff;
pub mod limits;
pub mod plan;
pub mod terraform;
mod wasm;
