//! No text panics, whether it is read as values or as declarations, in HCL or in JSON.
#![no_main]

use cdktf_coder_core::contents::host::Native;
use cdktf_coder_core::contents::{Options, read_files};

const DECLARATIONS: &str = r#"
variable "a" {}
variable "b" { type = string }
variable "c" { type = list(any) }
variable "d" {
  type      = map(number)
  sensitive = true
}
"#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for path in ["terraform.tfvars", "terraform.tfvars.json", "other.tf", "other.tf.json"] {
        let files = vec![("main.tf".into(), DECLARATIONS.into()), (path.into(), input.to_vec())];
        let _ = read_files(files, &Options::default(), &Native);
    }
});
