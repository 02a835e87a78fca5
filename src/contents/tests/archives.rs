use super::*;
use crate::contents::{read_archive_base64, read_stored_archive};

fn read(bytes: &[u8]) -> Result<Contents, Refusal> {
    read_archive(bytes, &Options::default())
}

#[test]
fn one_wrapping_folder_is_removed() {
    let contents =
        read(&tar(&["./t/main.tf", "./t/d/x", "./__MACOSX/t/._main.tf", "./._t", "./empty/.DS_Store"]));
    assert_eq!(
        contents.as_ref().unwrap().excluded.iter().map(|entry| &entry.path).collect::<Vec<_>>(),
        ["._t", "__MACOSX"]
    );
    assert_eq!(files(contents), ["d/x", "main.tf"]);
    fails(read(&tar(&["t/main.tf", "README.md"])), "no-terraform", &["with a subdirectory", r#""t""#]);
    fails(read(&tar(&["a/b/main.tf", "a/b/m/main.tf"])), "no-terraform", &[r#""a/b""#]);
}

#[test]
fn subdirectory_picks_a_template_out_of_a_repository() {
    let repository = [
        "repo-main/main.tf",
        "repo-main/templates/a/main.tf",
        "repo-main/templates/a/common -> ../../modules/common",
        "repo-main/modules/common/x = shared",
        "repo-main/latest -> templates/a",
        "repo-main/broken -> /nowhere",
        "repo-main/bad\x07name",
        "repo-main/clash",
        "repo-main/clash/x",
    ];
    for path in ["templates/a", "repo-main/templates/a", "./templates/a/", "templates\\a", "latest"] {
        assert_eq!(files(from_tar(&repository, &under(path))), ["common/x = shared", "main.tf"], "{path}");
    }
    fails(from_tar(&repository, &under("a")), "invalid-source", &[r#""repo-main/templates/a""#]);
    fails(from_tar(&repository, &under("main.tf")), "invalid-source", &["not a folder"]);
    fails(from_tar(&repository, &under("broken")), "invalid-source", &["leads outside"]);
    fails(from_tar(&repository, &under("../x")), "invalid-path", &["leaves the root"]);
    assert_eq!(files(from_tar(&["docker/docker/main.tf", "docker/README"], &under("docker"))), ["main.tf"]);
}

#[test]
fn last_entry_of_a_name_wins_in_a_tar() {
    assert_eq!(files(read(&tar(&["main.tf", "a = first one*", "./a = second"]))), ["a = second", "main.tf"]);
    fails(read(&tar(&["main.tf", "\u{e9}", "e\u{301}"])), "invalid-path", &["collide"]);
}

#[test]
fn special_files_are_reported() {
    let contents = read(&tar(&["main.tf", "pipe |"])).unwrap();
    assert!(contents.excluded[0].reason.contains("pipe"));
    assert_eq!(files(Ok(contents)), ["main.tf"]);
}

#[test]
fn files_beyond_the_first_pass_are_read_in_a_second() {
    let filler = format!("r/filler = {}", "x".repeat((8 << 20) - 2));
    let lines = ["r/t/a = 1", &filler, "r/t/b = second pass", "r/t/c => r/t/b", "r/t/main.tf"];
    assert_eq!(
        files(from_tar(&lines, &under("t"))),
        ["a = 1", "b = second pass", "c = second pass", "main.tf"]
    );
}

#[test]
fn closing_blocks_are_optional_but_nothing_else_is() {
    let bytes = tar(&["main.tf", "a = x"]);
    let end = bytes.len() - 1024;
    for length in [end, end + 512, end + 600] {
        assert_eq!(files(read(&bytes[..length])), ["a = x", "main.tf"]);
    }
    // In the padding, before the data, in a header, and after a long name.
    for length in [end - 1, end - 512, end - 600, end - 1024, 300] {
        fails(read(&bytes[..length]), "archive-damaged", &["truncated"]);
    }
}

#[test]
fn damaged_headers_are_refused() {
    let intact = tar(&["main.tf", "a = x"]);
    for (range, byte) in [(0..1, 1), (1536..1537, 1), (1536..2048, 0), (1536..3072, 0)] {
        let mut bytes = intact.clone();
        bytes[range].fill(byte);
        fails(read(&bytes), "archive-damaged", &["header"]);
    }
}

#[test]
fn pax_values_may_hold_line_breaks() {
    let with_records = |records: &[u8]| {
        let mut builder = Builder::new(Vec::new());
        append(&mut builder, EntryType::XHeader, 0, records);
        append(&mut builder, EntryType::Regular, 0o644, &[]);
        read(&builder.into_inner().unwrap())
    };
    assert_eq!(files(with_records(b"23 SCHILY.xattr.a=x\n\ny\n16 path=main.tf\n")), ["main.tf"]);
    fails(with_records(b"99 path=main.tf\n"), "archive-damaged", &["is damaged"]);
    fails(with_records(b"0 path=main.tf\n"), "archive-damaged", &["is damaged"]);
}

#[test]
fn a_tar_may_start_like_another_format() {
    let contents = from_paths(&["BZh9", "main.tf"], &Options::default()).unwrap();
    assert_eq!(files(read(&crate::archive::write::pack(&contents.files))), ["BZh9", "main.tf"]);
}

#[test]
fn other_input_is_named() {
    let cases: [(&[u8], _); 5] = [
        (b"", "is empty"),
        (b"\xef\xbb\xbf\n<!doctype html>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"H4sIAAAA", "base64"),
        (b"resource {}", "not in a known archive format"),
    ];
    for (bytes, phrase) in cases {
        fails(read(bytes), "unsupported-format", &[phrase, "a tar, a gzipped tar or a zip"]);
    }
}

#[test]
fn base64_is_read_as_tools_write_it() {
    use base64::Engine;
    let decode = |text: &str| read_archive_base64(text.to_owned(), &Options::default());
    let text = base64::engine::general_purpose::STANDARD.encode(&tar(&["main.tf", "a = ???>>>"])[..4096]);
    assert!(text.contains('/') && text.contains('+') && text.ends_with('='));
    let wrapped = format!("\u{feff}{}\r\n{}\n", &text[..76], &text[76..]);
    for text in [&text, &wrapped, &text.replace('/', "_").replace('+', "-").replace('=', "")] {
        assert_eq!(files(decode(text)), ["a = ???>>>", "main.tf"]);
    }
    fails(decode("ab!d"), "invalid-source", &["Character 3"]);
    fails(decode("abcde"), "invalid-source", &["cut short"]);
    fails(decode("data:application/zip;base64,UEsD"), "invalid-source", &["data URL"]);
}

#[test]
fn a_stored_archive_is_read_as_the_provisioner_unpacks_it() {
    let lines = [
        "./",
        "t/main.tf",
        "t/.git/x",
        "terraform.tfvars",
        "s -> a",
        "a = first one*",
        "h => a",
        "./a = FIRST",
    ];
    let mut bytes = tar(&lines);
    bytes.extend(tar(&["after the end"]));
    let contents = read_stored_archive(&bytes).unwrap();
    assert_eq!(contents.excluded.iter().map(|entry| &entry.path).collect::<Vec<_>>(), ["s", "h"]);
    assert_eq!(contents.value_files, []);
    assert_eq!(files(Ok(contents)), ["a = FIRST one*", "t/.git/x", "t/main.tf", "terraform.tfvars"]);
    fails(read_stored_archive(&tar(&["../x"])), "invalid-path", &["leaves the root"]);
}
