//! The content hash. It is fixed for good: a change would plan a new version of every template.

use sha2::{Digest, Sha256};

use super::TemplateFile;

/// In lower-case hex.
pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// SHA-256 of one line per file. The files are sorted by path.
pub fn content_hash(files: &[TemplateFile]) -> String {
    let mut lines = String::new();
    for file in files {
        // Times and owners stay out: a fresh checkout must not plan a new version.
        lines.extend([
            file.sha256.as_str(),
            if file.executable { " 755 " } else { " 644 " },
            &file.path,
            "\n",
        ]);
    }
    sha256(lines.as_bytes())
}
