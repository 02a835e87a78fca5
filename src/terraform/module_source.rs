//! The `source` of a module call: what kind it is, and which parts of it are credentials.

/// A query's parameter holds a credential if its name has one of these.
const SECRET_WORDS: [&str; 7] = ["auth", "credential", "key", "pass", "secret", "sig", "token"];

const ARCHIVE_ENDINGS: [&str; 7] = [".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz"];

/// Whether it names a folder of the caller's own package.
pub fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start))
}

/// Whether Terraform would fetch it from the disk of the machine that runs it.
pub fn is_on_disk(source: &str) -> bool {
    let address = source.trim().to_ascii_lowercase();
    let is_path = |part: &str| {
        let is_drive = part.as_bytes().get(1) == Some(&b':');
        is_drive || part == "file" || part.starts_with("file:") || part.starts_with(['/', '\\', '.', '~'])
    };
    // What precedes `::` forces a way to fetch, as in `git::/srv/modules`.
    address.splitn(2, "::").any(is_path)
}

/// Whether every release of Terraform refuses the call: a `version` needs a registry's address.
pub fn is_malformed(source: &str, has_version: bool) -> bool {
    let package = source.split("//").next().unwrap_or(source);
    has_version && (is_local(source) || !(3..=4).contains(&package.split('/').count()))
}

fn query(source: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = source.split_once('?').map_or("", |(_, query)| query);
    pairs.split('&').filter_map(|pair| pair.split_once('='))
}

/// The tag, branch or commit of a Git source.
pub fn reference(source: &str) -> Option<&str> {
    query(source).find(|(name, _)| *name == "ref").map(|(_, value)| value)
}

/// Whether the source and the call's `version` name one release, commit or checksum.
/// A Git `ref` that looks like a release may still prove to be a branch.
pub fn is_exact(source: &str, version: Option<&str>) -> bool {
    if let Some(constraint) = version {
        let release = constraint.trim().trim_start_matches(['=', ' ']);
        let numbers = release.split(['-', '+']).next().unwrap_or(release);
        return !release.contains(',') && numbers.split('.').map(is_number).eq([true; 3]);
    }
    if let Some(name) = reference(source) {
        let is_commit = name.len() >= 7 && name.bytes().all(|it| it.is_ascii_hexdigit());
        return is_commit || names_release(name);
    }
    let has_checksum = query(source).any(|(name, value)| name == "checksum" && !value.starts_with("file:"));
    has_checksum || archive_path(source).is_some_and(names_release)
}

fn is_number(text: &str) -> bool {
    text.parse::<u64>().is_ok()
}

/// Whether it has three numbers with dots between them, as `disk/v1.2.3` has.
fn names_release(text: &str) -> bool {
    let mut runs = text.split(|it: char| !it.is_ascii_digit() && it != '.');
    runs.any(|run| run.split('.').filter(|it| is_number(it)).count() >= 3)
}

/// The path of an archive on its host, without the module's folder in it.
fn archive_path(source: &str) -> Option<&str> {
    let (_, path) = source.split('?').next()?.split_once("://")?.1.split_once('/')?;
    let path = path.split("//").next()?;
    ARCHIVE_ENDINGS.iter().any(|ending| path.ends_with(ending)).then_some(path)
}

/// What precedes a URL's `@`, unless that is only the name of an SSH user.
fn login(source: &str) -> Option<&str> {
    let (scheme, rest) = source.split_once("://")?;
    let authority = rest.split(['/', '?']).next()?;
    let is_host = |host: &str| host.rsplit_once(':').is_none_or(|(_, port)| port.parse::<u16>().is_ok());
    let login = match authority.rsplit_once('@') {
        Some((login, _)) => login,
        // A password that nobody escaped may have a `/`.
        None if !is_host(authority) => rest.split_once('@')?.0,
        None => return None,
    };
    (login.contains(':') || !scheme.ends_with("ssh")).then_some(login)
}

/// The parts of a source that must reach no output.
pub fn credentials(source: &str) -> Vec<&str> {
    let login = login(source);
    let password = login.and_then(|it| Some(it.split_once(':')?.1));
    let is_secret = |name: &str| SECRET_WORDS.iter().any(|word| name.to_ascii_lowercase().contains(word));
    let values = query(source).filter(|(name, _)| is_secret(name)).map(|(_, value)| value);
    login.into_iter().chain(password).chain(values).filter(|it| !it.is_empty()).collect()
}

/// The source without its login, and with nothing of its query but `ref`.
pub fn shown(source: &str) -> String {
    let address = source.split('?').next().unwrap_or(source);
    let address = login(source).map_or(address.to_owned(), |it| address.replacen(&format!("{it}@"), "", 1));
    reference(source).map_or(address.clone(), |name| format!("{address}?ref={name}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_found_and_not_shown() {
        let cases: [(&str, &[&str], &str); 8] = [
            ("git::https://me:pw@host/a.git?ref=v1", &["me:pw", "pw"], "git::https://host/a.git?ref=v1"),
            ("git::https://tok@host:8443/a.git//b", &["tok"], "git::https://host:8443/a.git//b"),
            ("https://me:p/w@host/a.zip", &["me:p/w", "p/w"], "https://host/a.zip"),
            ("https://me:pw@host/a@1.zip", &["me:pw", "pw"], "https://host/a@1.zip"),
            ("https://host:80/a@1.zip?archive=zip&X-Amz-Signature=abc", &["abc"], "https://host:80/a@1.zip"),
            ("git::ssh://git@host/a?sshkey=a2V5&ref=main", &["a2V5"], "git::ssh://git@host/a?ref=main"),
            ("git@github.com:acme/a.git", &[], "git@github.com:acme/a.git"),
            ("registry.coder.com/coder/dotfiles/coder", &[], "registry.coder.com/coder/dotfiles/coder"),
        ];
        for (source, secrets, visible) in cases {
            assert_eq!((credentials(source).as_slice(), shown(source).as_str()), (secrets, visible));
        }
    }

    #[test]
    fn a_path_is_on_disk_however_it_is_spelt() {
        for source in
            ["/etc", "C:\\modules", "file:///etc", "FILE::/etc", "git::file:///a", "git::../a", "hg::/a"]
        {
            assert!(is_on_disk(source), "{source}");
        }
        for source in ["git::https://host/a", "acme/disk/aws", "git@host:a.git", "http://[::1]/a.zip"] {
            assert!(!is_on_disk(source), "{source}");
        }
    }

    #[test]
    fn a_version_needs_a_registry() {
        for source in ["registry.coder.com/modules/coder/jetbrains/coder", "git::https://host/a/b", "./a/b"] {
            assert!(is_malformed(source, true) && !is_malformed(source, false), "{source}");
        }
        for source in ["acme/disk/aws", "host:8443/acme/disk/aws//modules/a/b"] {
            assert!(!is_malformed(source, true), "{source}");
        }
    }

    #[test]
    fn only_a_release_a_commit_or_a_checksum_is_exact() {
        for version in ["1.2.3", "= 1.2.3", "1.2.3-rc.1"] {
            assert!(is_exact("a/b/c", Some(version)), "{version}");
        }
        for version in ["~> 1.2.3", ">= 1.2.3", "!= 1.2.3", "1.2.3-rc, < 2", "1.2"] {
            assert!(!is_exact("a/b/c", Some(version)), "{version}");
        }
        assert!(is_exact(&format!("git::https://host/a?ref={}", "a1".repeat(20)), None));
        assert!(is_exact("https://host/a.zip?checksum=sha256:00", None));
        assert!(is_exact("git::https://host/a?ref=disk/v1.2.3", None));
        assert!(is_exact("https://host/disk-1.2.3.tar.gz//modules/a", None));
        for source in ["git::https://host/a?ref=v1", "git::https://host/1.2.3", "http://127.0.0.1/a.zip"] {
            assert!(!is_exact(source, None), "{source}");
        }
    }
}
