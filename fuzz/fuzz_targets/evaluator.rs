//! No Terraform source panics or hangs the evaluator, or the checks, and a comment added to one is no risk.
#![no_main]

use cdktf_coder_core::contents::{Options, read_files};
use cdktf_coder_core::diff::{Snapshot, diff, evaluated};
use cdktf_coder_core::risk::{Outcome, Risk, RiskCode};

fn read(source: &[u8], note: &str) -> Snapshot {
    let files = [("main.tf", source), ("m/main.tf", source), ("note.tf", note.as_bytes())];
    let files = files.map(|(path, bytes)| (path.into(), bytes.to_vec())).into();
    read_files(files, &Options::default()).unwrap().into()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let whole = read(input, "");
    evaluated::parameters(&whole);
    evaluated::check(&whole);
    let risks = |other: &Snapshot| diff(other, &whole, &Default::default()).diff.risks;
    let last_block = input.windows(2).rposition(|pair| pair == b"\n\n").unwrap_or(0);
    risks(&read(&input[..last_block], ""));
    // What cannot be parsed, or evaluated within the budget, is rightly in doubt.
    let is_in_doubt = |risk: &Risk| [RiskCode::Unparsed, RiskCode::TooComplex].contains(&risk.code);
    let found = risks(&read(input, "# A note\n"));
    let harm = found.iter().find(|risk| ![Outcome::Unknown, Outcome::Fine].contains(&risk.outcome));
    assert!(harm.is_none() || found.iter().any(is_in_doubt), "{harm:?}");
});
