// Generated from src/plan/settings/table.rs by `make pkg`.

/** By the names of the constructs' props. One that a server lacks is absent. */
export interface Settings {
  name?: string;
  displayName?: string;
  description?: string;
  icon?: string;
  defaultTtlMs?: number;
  activityBumpMs?: number;
  autoStopRequirement?: { daysOfWeek: string[]; weeks: number };
  autoStartPermittedDaysOfWeek?: string[];
  allowUserCancelWorkspaceJobs?: boolean;
  allowUserAutoStart?: boolean;
  allowUserAutoStop?: boolean;
  failureTtlMs?: number;
  timeTilDormantMs?: number;
  timeTilDormantAutodeleteMs?: number;
  requireActiveVersion?: boolean;
  deprecationMessage?: string;
  maxPortShareLevel?: string;
  corsBehavior?: string;
  useClassicParameterFlow?: boolean;
  agentsAllowed?: boolean;
  disableModuleCache?: boolean;
  timeTilAutostopNotifyMs?: number;
}

/** By the names of Coder's replies and PATCH requests. */
export interface WireSettings {
  name: string;
  display_name?: string;
  description?: string;
  icon?: string;
  default_ttl_ms?: number;
  activity_bump_ms?: number;
  autostop_requirement?: { days_of_week: string[]; weeks: number };
  autostart_requirement?: { days_of_week: string[] };
  allow_user_cancel_workspace_jobs?: boolean;
  allow_user_autostart?: boolean;
  allow_user_autostop?: boolean;
  failure_ttl_ms?: number;
  time_til_dormant_ms?: number;
  time_til_dormant_autodelete_ms?: number;
  require_active_version?: boolean;
  deprecation_message?: string;
  max_port_share_level?: string;
  cors_behavior?: string;
  use_classic_parameter_flow?: boolean;
  agents_allowed?: boolean;
  disable_module_cache?: boolean;
  time_til_autostop_notify_ms?: number;
}

export const SETTINGS = [
  {
    name: "name",
    attribute: "name",
    form: "text",
    asText: null,
    meaning:
      "1 to 32 letters, digits and hyphens, unique in the organization. Changing it renames the template.",
    wire: "name",
    onCreate: "name",
  },
  {
    name: "displayName",
    attribute: "display_name",
    form: "text",
    asText: null,
    meaning: "The name that the dashboard shows.",
    wire: "display_name",
    onCreate: "display_name",
  },
  {
    name: "description",
    attribute: "description",
    form: "text",
    asText: null,
    meaning: "One line about the template, of at most 128 characters.",
    wire: "description",
    onCreate: "description",
  },
  {
    name: "icon",
    attribute: "icon",
    form: "text",
    asText: null,
    meaning: "The icon's URL, or its path on the deployment, such as `/icon/docker.svg`.",
    wire: "icon",
    onCreate: "icon",
  },
  {
    name: "defaultTtlMs",
    attribute: "default_ttl_ms",
    form: "number",
    asText: "defaultTtl",
    meaning: "How long a workspace runs before it stops by itself. 0 is for ever.",
    wire: "default_ttl_ms",
    onCreate: "default_ttl_ms",
  },
  {
    name: "activityBumpMs",
    attribute: "activity_bump_ms",
    form: "number",
    asText: "activityBump",
    meaning: "How far activity puts off a workspace's stop.",
    wire: "activity_bump_ms",
    onCreate: "activity_bump_ms",
  },
  {
    name: "autoStopRequirement",
    attribute: "auto_stop_requirement",
    form: "restart",
    asText: null,
    meaning: "When workspaces must restart.",
    wire: "autostop_requirement",
    onCreate: "autostop_requirement",
  },
  {
    name: "autoStartPermittedDaysOfWeek",
    attribute: "auto_start_permitted_days_of_week",
    form: "days",
    asText: null,
    meaning: 'The days on which workspaces may start by themselves, such as `"monday"`.',
    wire: "autostart_requirement",
    onCreate: "autostart_requirement",
  },
  {
    name: "allowUserCancelWorkspaceJobs",
    attribute: "allow_user_cancel_workspace_jobs",
    form: "flag",
    asText: null,
    meaning: "Whether users may cancel a workspace build.",
    wire: "allow_user_cancel_workspace_jobs",
    onCreate: "allow_user_cancel_workspace_jobs",
  },
  {
    name: "allowUserAutoStart",
    attribute: "allow_user_auto_start",
    form: "flag",
    asText: null,
    meaning: "Whether users may set a start schedule.",
    wire: "allow_user_autostart",
    onCreate: "allow_user_autostart",
  },
  {
    name: "allowUserAutoStop",
    attribute: "allow_user_auto_stop",
    form: "flag",
    asText: null,
    meaning: "Whether users may set their own stop time.",
    wire: "allow_user_autostop",
    onCreate: "allow_user_autostop",
  },
  {
    name: "failureTtlMs",
    attribute: "failure_ttl_ms",
    form: "number",
    asText: "failureTtl",
    meaning: "How long a failed workspace keeps its resources. 0 is for ever.",
    wire: "failure_ttl_ms",
    onCreate: "failure_ttl_ms",
  },
  {
    name: "timeTilDormantMs",
    attribute: "time_til_dormant_ms",
    form: "number",
    asText: "timeTilDormant",
    meaning:
      "How long a workspace may go unused before it becomes dormant. 0 is for ever. A shorter time stops unused workspaces at once.",
    wire: "time_til_dormant_ms",
    onCreate: "dormant_ttl_ms",
  },
  {
    name: "timeTilDormantAutodeleteMs",
    attribute: "time_til_dormant_autodelete_ms",
    form: "number",
    asText: "timeTilDormantAutodelete",
    meaning:
      "How long a workspace may be dormant before it is deleted. 0 is for ever. A shorter time counts from the deploy, and then deletes for good.",
    wire: "time_til_dormant_autodelete_ms",
    onCreate: "delete_ttl_ms",
  },
  {
    name: "requireActiveVersion",
    attribute: "require_active_version",
    form: "flag",
    asText: null,
    meaning: "Whether workspaces must start on the active version.",
    wire: "require_active_version",
    onCreate: "require_active_version",
  },
  {
    name: "deprecationMessage",
    attribute: "deprecation_message",
    form: "text",
    asText: null,
    meaning: "When not empty, no new workspace can be made from the template, and users see this text.",
    wire: "deprecation_message",
    onCreate: null,
  },
  {
    name: "maxPortShareLevel",
    attribute: "max_port_share_level",
    form: "text",
    asText: null,
    meaning: "How widely ports may be shared. Lowering it deletes or restricts shares for good.",
    wire: "max_port_share_level",
    onCreate: "max_port_share_level",
  },
  {
    name: "corsBehavior",
    attribute: "cors_behavior",
    form: "text",
    asText: null,
    meaning: 'Who answers CORS requests to workspace apps: `"simple"` for Coder, `"passthru"` for the app.',
    wire: "cors_behavior",
    onCreate: "cors_behavior",
  },
  {
    name: "useClassicParameterFlow",
    attribute: "use_classic_parameter_flow",
    form: "flag",
    asText: null,
    meaning: "Whether the form for a new workspace uses classic parameters instead of dynamic ones.",
    wire: "use_classic_parameter_flow",
    onCreate: "template_use_classic_parameter_flow",
  },
  {
    name: "agentsAllowed",
    attribute: "agents_allowed",
    form: "flag",
    asText: null,
    meaning: "Whether Coder Agents may make workspaces from the template.",
    wire: "agents_allowed",
    onCreate: "agents_allowed",
  },
  {
    name: "disableModuleCache",
    attribute: "disable_module_cache",
    form: "flag",
    asText: null,
    meaning:
      "Whether each workspace build downloads remote modules again, instead of using those stored with the version.",
    wire: "disable_module_cache",
    onCreate: null,
  },
  {
    name: "timeTilAutostopNotifyMs",
    attribute: "time_til_autostop_notify_ms",
    form: "number",
    asText: "timeTilAutostopNotify",
    meaning: "How long before a workspace stops by itself its owner is reminded. 0 sends no reminder.",
    wire: "time_til_autostop_notify_ms",
    onCreate: "time_til_autostop_notify_ms",
  },
] as const;
