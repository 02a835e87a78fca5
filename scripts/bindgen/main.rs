//! `bindgen WASM FOLDER` writes the core's JavaScript bindings. The `wasm-bindgen` command does the
//! same, but brings a web server and a TLS stack, which take minutes to compile.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, wasm, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen WASM FOLDER".into());
    };
    Bindgen::new()
        .input_path(wasm)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .out_name("core")
        .generate(folder)?;
    Ok(())
}
