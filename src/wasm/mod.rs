//! The JavaScript bindings: the only module that knows wasm-bindgen.

mod contents;
mod diff;
mod plan;
mod terraform;
