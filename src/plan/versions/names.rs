//! Names for new versions. In Coder, a name belongs to one version of a template for good.

pub const LONGEST_NAME: usize = 64;
pub const NAME_SEPARATORS: [char; 3] = ['.', '-', '_'];

/// `stem` or, if that is taken, the first of `stem-2`, `stem-3` and so on that is not.
pub fn first_free(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut name, mut number) = (stem.to_owned(), 1);
    while is_taken(&name) {
        number += 1;
        let suffix = format!("-{number}");
        let shortened: String = stem.chars().take(LONGEST_NAME - suffix.len()).collect();
        name = shortened.trim_end_matches(NAME_SEPARATORS).to_owned() + &suffix;
    }
    name
}
