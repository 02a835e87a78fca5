//! Every template setting, once. The provider's schema, the constructs' props, the data source, the
//! checks and the names on the wire all follow from a row; `make pkg` generates the TypeScript.
//!
//! Rules are Coder's (codersdk/name.go, coderd/templates.go and the widths of its columns), and
//! defaults are those of the official provider.

use super::kind::Kind::{Choice, Days, DisplayName, Duration, Flag, Name, Restart, Text};
use super::kind::{Kind, MINUTE_MS, Setting};

const SCHEDULING: &str = "advanced_template_scheduling";
const ACCESS: &str = "access_control";

/// A duration that is 0, or at least a minute.
const fn long(default: Option<u64>) -> Kind {
    Duration { default, least: MINUTE_MS }
}

#[rustfmt::skip]
pub const SETTINGS: &[Setting] = &[
    Setting::new("name", Name, "1 to 32 letters, digits and hyphens, unique in the organization. Changing it renames the template."),
    Setting::new("displayName", DisplayName, "The name that the dashboard shows."),
    Setting::new("description", Text { most: Some(128) }, "One line about the template, of at most 128 characters."),
    Setting::new("icon", Text { most: Some(256) }, "The icon's URL, or its path on the deployment, such as `/icon/docker.svg`."),
    Setting::new("defaultTtlMs", Duration { default: Some(0), least: 0 }, "How long a workspace runs before it stops by itself. 0 is for ever."),
    Setting::new("activityBumpMs", Duration { default: Some(3_600_000), least: 0 }, "How far activity puts off a workspace's stop."),
    Setting::new("autoStopRequirement", Restart, "When workspaces must restart.").paid(SCHEDULING).wire("autostop_requirement"),
    Setting::new("autoStartPermittedDaysOfWeek", Days, "The days on which workspaces may start by themselves, such as `\"monday\"`.").paid(SCHEDULING).wire("autostart_requirement"),
    Setting::new("allowUserCancelWorkspaceJobs", Flag { default: Some(true) }, "Whether users may cancel a workspace build."),
    Setting::new("allowUserAutoStart", Flag { default: Some(true) }, "Whether users may set a start schedule.").paid(SCHEDULING).wire("allow_user_autostart"),
    Setting::new("allowUserAutoStop", Flag { default: Some(true) }, "Whether users may set their own stop time.").paid(SCHEDULING).wire("allow_user_autostop"),
    Setting::new("failureTtlMs", long(Some(0)), "How long a failed workspace keeps its resources. 0 is for ever.").paid(SCHEDULING),
    Setting::new("timeTilDormantMs", long(Some(0)), "How long a workspace may go unused before it becomes dormant. 0 is for ever. A shorter time stops unused workspaces at once.").paid(SCHEDULING).on_create("dormant_ttl_ms"),
    Setting::new("timeTilDormantAutodeleteMs", long(Some(0)), "How long a workspace may be dormant before it is deleted. 0 is for ever. A shorter time counts from the deploy, and then deletes for good.").paid(SCHEDULING).on_create("delete_ttl_ms"),
    Setting::new("requireActiveVersion", Flag { default: Some(false) }, "Whether workspaces must start on the active version.").paid(ACCESS),
    Setting::new("deprecationMessage", Text { most: None }, "When not empty, no new workspace can be made from the template, and users see this text.").paid(ACCESS).free_to_clear().not_on_create(),
    Setting::new("maxPortShareLevel", Choice { of: &["owner", "authenticated", "organization", "public"] }, "How widely ports may be shared. Lowering it deletes or restricts shares for good.").paid("control_shared_ports").unpaid("public"),
    Setting::new("corsBehavior", Choice { of: &["simple", "passthru"] }, "Who answers CORS requests to workspace apps: `\"simple\"` for Coder, `\"passthru\"` for the app.").since(26),
    Setting::new("useClassicParameterFlow", Flag { default: None }, "Whether the form for a new workspace uses classic parameters instead of dynamic ones.").since(25).on_create("template_use_classic_parameter_flow"),
    Setting::new("agentsAllowed", Flag { default: None }, "Whether Coder Agents may make workspaces from the template.").since(37),
    Setting::new("disableModuleCache", Flag { default: None }, "Whether each workspace build downloads remote modules again, instead of using those stored with the version.").since(31).not_on_create(),
    Setting::new("timeTilAutostopNotifyMs", long(None), "How long before a workspace stops by itself its owner is reminded. 0 sends no reminder.").since(35),
];
