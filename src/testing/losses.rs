//! What counts as a loss in the rehearsal of an update.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::hcl::syntax::parse_expression;
use crate::risk::RiskCode;
use crate::workspace::address::Address;
use crate::workspace::catalogue::{self, Holds};

/// The addresses that Terraform acted on in one build. A replacement is in both.
#[derive(Default, Deserialize, Tsify)]
pub struct Applied {
    created: Vec<String>,
    deleted: Vec<String>,
}

/// The builds of a rehearsal, as far as they have run.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Upgrade {
    first_start: Applied,
    first_stop: Applied,
    update: Applied,
    #[serde(default)]
    second_stop: Option<Applied>,
}

#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TestLoss {
    address: String,
    /// If not, it was made anew: its provider no longer found the old one.
    is_destroyed: bool,
    /// The risks whose acceptance lets it through, the one to show first. A doubt is never among them.
    ids: [String; 2],
}

/// The resources that outlived a stop on the earlier version, may hold data, and did not outlive the update.
pub fn losses(Upgrade { first_start, first_stop, update, second_stop }: Upgrade) -> Vec<TestLoss> {
    let second_stop = second_stop.unwrap_or_default();
    let at_stop = second_stop.deleted.iter().filter(|it| !update.created.contains(it));
    let destroyed: Vec<_> = update.deleted.iter().chain(at_stop).collect();
    let made_anew = (update.created.iter().chain(&second_stop.created))
        .filter(|it| first_start.created.contains(it) && !destroyed.contains(it));
    // What a mere stop makes or destroys never lasted.
    let lasted = |it: &&String| !first_stop.created.contains(it) && !first_stop.deleted.contains(it);
    let loss = |written: &String| {
        let address = parse_expression(written).ok().as_ref().and_then(Address::read);
        let kind = address.as_ref().map(Address::kind);
        let block = address.as_ref().map_or(written.clone(), Address::block);
        kind.is_none_or(|kind| catalogue::resource(kind).holds != Holds::Nothing).then(|| TestLoss {
            address: written.clone(),
            is_destroyed: destroyed.contains(&written),
            ids: [RiskCode::ResourceDestroyed, RiskCode::ResourceReplaced].map(|code| code.id(&block)),
        })
    };
    destroyed.iter().copied().chain(made_anew).filter(lasted).filter_map(loss).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_lasted_and_is_destroyed_or_made_anew_is_lost() {
        let [disk, machine] = [r#"docker_volume.home["a"]"#, "docker_container.machine[0]"];
        let lost = |created: &[&str], deleted: &[&str]| {
            let builds = json!({ "firstStart": { "created": [disk, machine], "deleted": [] },
                "firstStop": { "created": [], "deleted": [machine] },
                "update": { "created": created, "deleted": deleted } });
            json!(losses(serde_json::from_value(builds).unwrap()))
        };
        let ids = ["resource-destroyed:docker_volume.home", "resource-replaced:docker_volume.home"];
        let loss = |is_destroyed| json!([{ "address": disk, "isDestroyed": is_destroyed, "ids": ids }]);
        assert_eq!(lost(&[machine, "docker_volume.added"], &[]), json!([]));
        assert_eq!(lost(&[machine, disk], &[disk]), loss(true));
        assert_eq!(lost(&[machine, disk], &[]), loss(false));
    }
}
