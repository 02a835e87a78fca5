//! No input panics, and whatever is read without an error survives being packed and read again.
#![no_main]

use cdktf_coder_core::archive::write::pack;
use cdktf_coder_core::contents::{Options, read_archive, read_stored_archive};
use cdktf_coder_core::diagnostic::Diagnostic;

/// Mutations would otherwise end at a tar's checksums.
fn repair_checksums(bytes: &mut [u8]) {
    for block in bytes.chunks_exact_mut(512).filter(|block| block[257..].starts_with(b"ustar")) {
        let mut header = tar::Header::from_byte_slice(block).clone();
        header.set_cksum();
        block.copy_from_slice(header.as_bytes());
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut bytes = input.to_vec();
    repair_checksums(&mut bytes);
    let _ = read_stored_archive(&bytes);
    let options =
        Options { subdirectory: (bytes.len() % 8 == 1).then(|| "docs".into()), ..Options::default() };
    let Ok(contents) = read_archive(&bytes, &options) else { return };
    let packed = pack(&contents.files);
    assert_eq!(packed.len(), contents.packed_bytes);
    if !contents.diagnostics.iter().any(Diagnostic::is_error) {
        assert_eq!(read_archive(&packed, &Options::default()).unwrap().files, contents.files);
        assert_eq!(read_stored_archive(&packed).unwrap().files, contents.files);
    }
});
