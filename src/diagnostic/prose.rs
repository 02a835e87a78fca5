//! Pieces of messages.

/// `a, b, c`, cut short where a reader would stop reading.
pub fn list(names: &[String]) -> String {
    const SHOWN: usize = 10;
    match names.split_at_checked(SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    /// Comparing takes quadratic time.
    const MAX_COMPARED_BYTES: usize = 100;
    let essence = |name: &str| name.replace(['_', '-'], "").to_ascii_lowercase();
    let wanted = Some(essence(name)).filter(|wanted| wanted.len() <= MAX_COMPARED_BYTES)?;
    let tolerance = (wanted.len() / 3).clamp(1, 3);
    let distances = candidates.filter_map(|candidate| {
        let other =
            Some(essence(candidate)).filter(|other| other.len().abs_diff(wanted.len()) <= tolerance)?;
        Some((strsim::osa_distance(&wanted, &other), candidate))
    });
    distances
        .min()
        .filter(|&(distance, _)| distance <= tolerance && distance < wanted.len())
        .map(|(_, name)| name)
}

/// Such as `1 workspace` or `3 workspaces`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// In the largest unit that says it exactly.
pub fn duration(ms: u64) -> String {
    let units = [(86_400_000, "day"), (3_600_000, "hour"), (60_000, "minute"), (1000, "second")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| ms.is_multiple_of(*size)).unwrap_or((1, "millisecond"));
    format!("{} {unit}{}", ms / size, if ms == size { "" } else { "s" })
}
