import type { Template, TemplateSettings } from "./types.js";

/** Each setting's key in a create request, or null if it cannot be set there. Coder ignores unknown keys. */
const CREATE_KEYS: Record<keyof TemplateSettings, string | null> = {
  name: "name",
  display_name: "display_name",
  description: "description",
  icon: "icon",
  default_ttl_ms: "default_ttl_ms",
  activity_bump_ms: "activity_bump_ms",
  autostop_requirement: "autostop_requirement",
  autostart_requirement: "autostart_requirement",
  allow_user_autostart: "allow_user_autostart",
  allow_user_autostop: "allow_user_autostop",
  allow_user_cancel_workspace_jobs: "allow_user_cancel_workspace_jobs",
  failure_ttl_ms: "failure_ttl_ms",
  time_til_dormant_ms: "dormant_ttl_ms",
  time_til_dormant_autodelete_ms: "delete_ttl_ms",
  require_active_version: "require_active_version",
  deprecation_message: null,
  max_port_share_level: "max_port_share_level",
  cors_behavior: "cors_behavior",
  use_classic_parameter_flow: "template_use_classic_parameter_flow",
  agents_allowed: "agents_allowed",
};

const KEYS = Object.keys(CREATE_KEYS) as (keyof TemplateSettings)[];

export function createBody(settings: Partial<TemplateSettings>): Record<string, unknown> {
  return Object.fromEntries(
    KEYS.flatMap((key) => (CREATE_KEYS[key] ? [[CREATE_KEYS[key], settings[key]]] : [])),
  );
}

/**
 * Every setting, with the changes laid over the current values, or undefined if nothing would change.
 * Before 2.34 Coder resets what a PATCH leaves out.
 */
export function patchBody(current: Template, changes: Partial<TemplateSettings>): object | undefined {
  const differs = (key: keyof TemplateSettings) =>
    JSON.stringify(changes[key] ?? current[key]) !== JSON.stringify(current[key]);
  if (!KEYS.some((key) => key in current && differs(key))) return undefined;
  return Object.fromEntries(KEYS.map((key) => [key, changes[key] ?? current[key]]));
}
