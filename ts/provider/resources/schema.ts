// The attributes of the provider, the resource and the data source.
import type { Attribute, AttributeType, Schema } from "../protocol/index.js";

const MAP: AttributeType = ["map", "string"];
const LIST: AttributeType = ["list", "string"];
const SET: AttributeType = ["set", "string"];

const optional = (type: AttributeType, description: string): Attribute => ({
  type,
  description,
  optional: true,
});
const computed = (type: AttributeType, description: string): Attribute => ({
  type,
  description,
  computed: true,
});
const defaulted = (type: AttributeType, description: string): Attribute => ({
  ...optional(type, description),
  computed: true,
});

export const providerSchema: Schema = {
  url: optional("string", "The address of the Coder deployment."),
  token: { ...optional("string", "A session token."), sensitive: true },
  headers: { ...optional(MAP, "Extra headers for every request."), sensitive: true },
  organization: optional("string", "The name or id of the organization for templates that name none."),
};

export const settingsSchema: Schema = {
  name: { type: "string", description: "The template's name.", required: true },
  display_name: defaulted("string", "The name that the dashboard shows."),
  description: defaulted("string", "What the template is for."),
  icon: defaulted("string", "The path or URL of an icon."),
  default_ttl_ms: defaulted("number", "How long a workspace runs before it stops."),
  activity_bump_ms: defaulted("number", "How far activity postpones that stop."),
  auto_stop_requirement: {
    description: "When workspaces must restart.",
    optional: true,
    computed: true,
    nesting: "single",
    attributes: {
      days_of_week: defaulted(SET, "The days of a required restart."),
      weeks: defaulted("number", "The weeks between required restarts."),
    },
  },
  auto_start_permitted_days_of_week: defaulted(SET, "The days on which workspaces may start on a schedule."),
  allow_user_cancel_workspace_jobs: defaulted("bool", "Whether users may cancel their workspace builds."),
  allow_user_auto_start: defaulted("bool", "Whether users may schedule starts."),
  allow_user_auto_stop: defaulted("bool", "Whether users may schedule stops."),
  failure_ttl_ms: defaulted("number", "How long a failed workspace is left before it is stopped."),
  time_til_dormant_ms: defaulted("number", "How long a workspace may be idle before it turns dormant."),
  time_til_dormant_autodelete_ms: defaulted(
    "number",
    "How long a workspace may be dormant before it is deleted.",
  ),
  require_active_version: defaulted("bool", "Whether workspaces must start on the active version."),
  deprecation_message: defaulted("string", "Deprecates the template, which bars new workspaces."),
  max_port_share_level: defaulted("string", "How widely ports may be shared."),
  cors_behavior: defaulted("string", "Whether Coder handles CORS for workspace apps."),
  use_classic_parameter_flow: defaulted("bool", "Whether workspaces use the classic parameter form."),
  agents_allowed: defaulted("bool", "Whether Coder Agents may create workspaces from the template."),
};

const grants = (description: string): Attribute => ({
  description,
  optional: true,
  nesting: "set",
  attributes: {
    id: optional("string", "The id, if no name is given."),
    name: optional("string", "The name, if no id is given."),
    role: { type: "string", description: "admin or use.", required: true },
  },
});

const acl: Attribute = {
  description: "Who has access, in full.",
  optional: true,
  nesting: "single",
  attributes: { users: grants("The users with access."), groups: grants("The groups with access.") },
};

const versionSchema: Schema = {
  directory: optional("string", "A directory that holds the template."),
  files: optional(MAP, "Paths to text."),
  files_base64: optional(MAP, "Paths to bytes, as pieces of base64 with commas between them."),
  archive_file: optional("string", "The path of a tar, gzipped tar or zip."),
  archive_base64: optional("string", "Such an archive in base64."),
  staged_hash: optional("string", "The SHA-256 that archive_file must have. Synth sets it."),
  subdirectory: optional("string", "The folder of the source that holds the template."),
  include: optional(LIST, "Patterns of hidden paths to upload."),
  exclude: optional(LIST, "Patterns of paths to leave out."),
  executable: optional(LIST, "Patterns of files to make executable."),
  name: defaulted("string", "The version's name."),
  message: defaulted("string", "What changed in the version."),
  active: optional("bool", "Whether to keep this version live."),
  tf_vars: optional(MAP, "Values of variables."),
  sensitive_tf_vars: { ...optional(MAP, "Secret values of variables."), sensitive: true, writeOnly: true },
  provisioner_tags: optional(MAP, "The tags of the provisioners that may build it."),
  triggers: optional(MAP, "Any values. Changing one publishes a version."),
  id: computed("string", "The version's id."),
  content_hash: computed("string", "The hash of the files."),
  manifest: computed(MAP, "Each file's mode and SHA-256."),
  reason: computed("string", "Why the entry moved to this version."),
};

const identitySchema: Schema = {
  id: computed("string", "The template's id."),
  organization: optional("string", "The name or id of the template's organization."),
  organization_id: computed("string", "The id of the template's organization."),
  active_version_id: computed("string", "The id of the active version."),
};

export const templateSchema: Schema = {
  ...identitySchema,
  ...settingsSchema,
  acl,
  versions: {
    description: "The versions to keep published.",
    optional: true,
    nesting: "list",
    attributes: versionSchema,
  },
  keep_versions: optional("number", "How many older versions to leave unarchived."),
  build_timeout_ms: optional("number", "How long to wait for a build."),
  max_archive_bytes: optional("number", "The limit on the size of an upload."),
};

function readOnly(schema: Schema): Schema {
  const entries = Object.entries(schema).map(([name, attribute]): [string, Attribute] => {
    const nested = "attributes" in attribute && { attributes: readOnly(attribute.attributes) };
    return [name, { ...attribute, ...nested, required: false, optional: false, computed: true }];
  });
  return Object.fromEntries(entries);
}

export const lookupSchema: Schema = {
  ...identitySchema,
  ...readOnly({ ...settingsSchema, acl }),
  id: defaulted("string", "The id of the template to look up."),
  name: defaulted("string", "The name of the template to look up."),
  active_version_name: computed("string", "The name of the active version."),
  deprecated: computed("bool", "Whether the template is deprecated."),
  active_user_count: computed("number", "How many developers use it; -1 until Coder has counted."),
  created_by_user_id: computed("string", "The id of the user who created it."),
  created_at: computed("string", "When it was created, in RFC 3339."),
  updated_at: computed("string", "When it was last changed, in RFC 3339."),
};
