//! The core of cdktf-coder. It takes bytes and returns values: no filesystem, clock or network.

pub mod contents;
pub mod diagnostic;
pub mod terraform;
mod wasm;
