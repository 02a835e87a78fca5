// Settings under the names of the construct's props, and under Coder's.
import type { TemplateSettings } from "../client/index.js";

const PLAIN = {
  name: "name",
  displayName: "display_name",
  description: "description",
  icon: "icon",
  defaultTtlMs: "default_ttl_ms",
  activityBumpMs: "activity_bump_ms",
  allowUserCancelWorkspaceJobs: "allow_user_cancel_workspace_jobs",
  allowUserAutoStart: "allow_user_autostart",
  allowUserAutoStop: "allow_user_autostop",
  failureTtlMs: "failure_ttl_ms",
  timeTilDormantMs: "time_til_dormant_ms",
  timeTilDormantAutodeleteMs: "time_til_dormant_autodelete_ms",
  requireActiveVersion: "require_active_version",
  deprecationMessage: "deprecation_message",
  maxPortShareLevel: "max_port_share_level",
  corsBehavior: "cors_behavior",
  useClassicParameterFlow: "use_classic_parameter_flow",
  agentsAllowed: "agents_allowed",
} as const;

type Plain = typeof PLAIN;

export type Settings = { [Prop in keyof Plain]?: TemplateSettings[Plain[Prop]] } & {
  autoStopRequirement?: { daysOfWeek: string[]; weeks: number };
  autoStartPermittedDaysOfWeek?: string[];
};

const NAMES = Object.entries(PLAIN) as [keyof Plain, Plain[keyof Plain]][];

function defined<T>(entries: [string, T][]): Record<string, T> {
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Terraform brings all text to Unicode's form NFC, so a stored setting in another form would always differ. */
function composed<T>(value: T): T | string {
  return typeof value === "string" ? value.normalize() : value;
}

/** Without those that the server does not have. */
export function settingsOf(template: TemplateSettings): Settings {
  const { days_of_week: daysOfWeek, weeks } = template.autostop_requirement;
  return {
    ...defined(NAMES.map(([prop, key]) => [prop, composed(template[key])])),
    autoStopRequirement: { daysOfWeek, weeks },
    autoStartPermittedDaysOfWeek: template.autostart_requirement.days_of_week,
  };
}

export function toCoder(settings: Settings): Partial<TemplateSettings> {
  const { autoStopRequirement: stop, autoStartPermittedDaysOfWeek: start } = settings;
  return {
    ...defined(NAMES.map(([prop, key]) => [key, settings[prop]])),
    ...(stop && { autostop_requirement: { days_of_week: stop.daysOfWeek, weeks: stop.weeks } }),
    ...(start && { autostart_requirement: { days_of_week: start } }),
  };
}
