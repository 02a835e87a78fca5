//! No text panics, whether it is read as values or as declarations, in HCL or in JSON, and then
//! compared and masked. Masking keeps every line, and a value that is sent reads back as itself.
#![no_main]

use cdktf_coder_core::contents::{Contents, Options, read_files};
use cdktf_coder_core::diff::{Snapshot, diff};
use cdktf_coder_core::terraform::Secrets;

const DECLARATIONS: &str = r#"
variable "a" {}
variable "b" { type = string }
variable "c" { type = any }
variable "d" {
  type      = map(number)
  sensitive = true
}
"#;

fn read(path: &str, bytes: &[u8]) -> Contents {
    let files = vec![("main.tf".into(), DECLARATIONS.into()), (path.into(), bytes.to_vec())];
    read_files(files, &Options::default()).unwrap()
}

fn sent(contents: &Contents) -> Option<&str> {
    contents.values.iter().find(|value| value.name == "c").map(|value| value.value.as_str())
}

fn line_count(bytes: &[u8]) -> usize {
    bytes.split(|&byte| byte == b'\n').count()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for path in ["terraform.tfvars", "terraform.tfvars.json", "other.tf", "other.tf.json"] {
        let (half, whole) = (read(path, &input[..input.len() / 2]), read(path, input));
        diff(&Snapshot::from(half), &Snapshot::from(whole.clone()), &Default::default());
        let secrets = Secrets::of(whole.all_files());
        for file in whole.files.iter().chain(&whole.value_files) {
            assert_eq!(line_count(&secrets.mask_file(file)), line_count(&file.bytes));
        }
        if let Some(text) = sent(&whole) {
            assert_eq!(sent(&read("terraform.tfvars", format!("c = {text}").as_bytes())), Some(text));
        }
    }
});
