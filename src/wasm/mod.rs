//! The JavaScript bindings: the only module that knows wasm-bindgen.

mod contents;
mod plan;
