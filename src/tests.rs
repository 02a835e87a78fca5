//! Keeps the copy of the core's tables, from which scripts/generate.ts writes TypeScript and docs, current.

use expect_test::expect_file;

use crate::diagnostic::CATALOGUE;
use crate::plan::ROLES;
use crate::plan::settings::{DAYS, SETTINGS};
use crate::risk::RISKS;

/// `make pkg` runs this with `UPDATE_EXPECT=1`, which rewrites the copy.
#[test]
fn the_copy_of_the_tables_is_current() {
    let tables = serde_json::json!({
        "settings": SETTINGS,
        "days": DAYS,
        "roles": ROLES,
        "codes": CATALOGUE,
        "risks": RISKS,
    });
    expect_file!["../scripts/generate/tables.generated.json"].assert_eq(&format!("{tables:#}\n"));
}
