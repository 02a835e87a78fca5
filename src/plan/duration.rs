//! Durations as people write them.

use std::time::Duration;

pub fn parse(text: &str) -> Option<Duration> {
    // To the library `M` is a month, and whoever writes `10M` means minutes.
    humantime::parse_duration(&text.trim().to_ascii_lowercase()).ok()
}

/// Rounded up, so that no time becomes 0, which often stands for no limit.
pub fn milliseconds(text: &str) -> Option<u64> {
    parse(text)?.as_nanos().div_ceil(1_000_000).try_into().ok()
}

/// In the largest unit that divides it. The library would write 90 days as months, hours and seconds.
pub fn text(ms: u64) -> String {
    let units = [("d", 86_400_000), ("h", 3_600_000), ("m", 60_000), ("s", 1000)];
    let (unit, size) = units.into_iter().find(|(_, size)| ms.is_multiple_of(*size)).unwrap_or(("ms", 1));
    format!("{}{unit}", ms / size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_people_write() {
        for (written, ms) in [
            ("8h", Some(28_800_000)),
            (" 1H 30M ", Some(5_400_000)),
            ("1.5h", Some(5_400_000)),
            ("90d", Some(7_776_000_000)),
            ("0", Some(0)),
            ("1ns", Some(1)),
            ("8", None),
            ("-1h", None),
            ("", None),
        ] {
            assert_eq!(milliseconds(written), ms, "{written}");
        }
    }

    #[test]
    fn writes_what_it_reads() {
        for written in ["90d", "36h", "90m", "61s", "1500ms", "0d"] {
            assert_eq!(text(milliseconds(written).unwrap()), written);
        }
    }
}
