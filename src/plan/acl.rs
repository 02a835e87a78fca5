//! Access: the one merge that turns a template's ACL into the desired one.

use super::inputs::desired::{DesiredAcl, Grant};
use super::inputs::observed::{AccessList, Need, Observed, OrNeed};
use super::settings::unlicensed;
use super::step::{Action, Step};
use crate::diagnostic::{Code, Diagnostic};
use crate::identity::Strings;

#[derive(Default)]
pub struct Resolved {
    pub step: Option<Step>,
    /// The users' roles afterwards.
    pub grants: Strings,
    pub diagnostics: Vec<Diagnostic>,
}

/// `granted` holds the users' roles as they were last written.
pub fn resolve(acl: &DesiredAcl, granted: &Strings, observed: &Observed) -> OrNeed<Resolved> {
    const FEATURE: &str = "template_rbac";
    if !observed.has_feature(FEATURE) {
        return Ok(Resolved { diagnostics: vec![unlicensed("acl", FEATURE)], ..Resolved::default() });
    }
    let access = observed.access.as_ref().ok_or(Need::Access)?;
    let mut diagnostics = Vec::new();
    let grants = roles("user", &acl.users, &access.users, &mut diagnostics);
    let group_roles = roles("group", &acl.groups, &access.groups, &mut diagnostics);

    // Coder does not report a suspended user's role, so there memory has to stand in for it. That
    // includes a user who is no longer named: the role would come back with the account.
    let is_visible =
        |id: &String| access.users.named.iter().flatten().any(|user| user.id == *id && !user.hidden);
    let mut current = granted.clone();
    current.retain(|id, _| !is_visible(id));
    current.extend(access.users.roles.clone());

    let (users, groups) = (merge(&current, &grants), merge(&access.groups.roles, &group_roles));
    let changes = !(users.is_empty() && groups.is_empty());
    let step = changes.then(|| Action::Grant { users, groups }.because("Update who has access"));
    Ok(Resolved { step, grants, diagnostics })
}

fn roles(kind: &str, grants: &[Grant], list: &AccessList, diagnostics: &mut Vec<Diagnostic>) -> Strings {
    let mut roles = Strings::new();
    for (Grant { who, role }, principal) in grants.iter().zip(&list.named) {
        let error = match principal {
            None => Diagnostic::error(
                Code::AclUnknown,
                format!("there is no {kind} \"{who}\" in the organization"),
            )
            .detail("Give a username (not an email address), a group's exact name, or an id. If it exists, this token may not see it."),
            Some(principal) if roles.insert(principal.id.clone(), role.clone()).is_some() => {
                Diagnostic::error(Code::InvalidSetting, format!("{kind} \"{who}\" is listed twice"))
                    .detail("Keep one entry, with the role that it should have.")
            }
            Some(_) => continue,
        };
        diagnostics.push(error.attribute(format!("acl.{kind}s")));
    }
    roles
}

fn merge(current: &Strings, desired: &Strings) -> Strings {
    let mut changes = desired.clone();
    changes.retain(|id, role| current.get(id) != Some(role));
    changes
        .extend(current.keys().filter(|id| !desired.contains_key(*id)).map(|id| (id.clone(), String::new())));
    changes
}
