//! Prints the core's tables as JSON, for scripts/generate.ts.

use cdktf_coder_core::diagnostic::CATALOGUE;
use cdktf_coder_core::plan::ROLES;
use cdktf_coder_core::plan::settings::{DAYS, SETTINGS};
use cdktf_coder_core::risk::RISKS;

fn main() {
    let tables = serde_json::json!({
        "settings": SETTINGS,
        "days": DAYS,
        "roles": ROLES,
        "codes": CATALOGUE,
        "risks": RISKS,
    });
    println!("{tables}");
}
