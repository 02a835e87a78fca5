// The attributes of the provider, the resource and the data source.
import { snakeCase } from "../../core/case.js";
import { SETTINGS } from "../../core/settings.generated.js";
import type { Attribute, AttributeType, Schema } from "../protocol/types.js";

export const MAP: AttributeType = ["map", "string"];
export const LIST: AttributeType = ["list", "string"];
const SET: AttributeType = ["set", "string"];

export const optional = (type: AttributeType, description: string): Attribute => ({
  type,
  description,
  optional: true,
});
export const computed = (type: AttributeType, description: string): Attribute => ({
  type,
  description,
  computed: true,
});
const defaulted = (type: AttributeType, description: string): Attribute => ({
  ...optional(type, description),
  computed: true,
});

export const strictnessSchema: Schema = {
  fail_on: optional(LIST, "The codes of warnings that become errors, or `warnings` for all."),
  silence: optional(LIST, "The codes of warnings that are not shown."),
};

export const providerSchema: Schema = {
  ...strictnessSchema,
  url: optional("string", "The address of the Coder deployment."),
  token: { ...optional("string", "A session token."), sensitive: true },
  headers: { ...optional(MAP, "Extra headers for every request."), sensitive: true },
  organization: optional("string", "The name or id of the organization for templates that name none."),
  offline: optional("bool", "Whether to fetch no remote modules, and read only those that are cached."),
  imported_elsewhere: optional(
    LIST,
    "Templates that another state imports, which a destroy here leaves in Coder. Synth sets it.",
  ),
};

const TYPES = { text: "string", number: "number", flag: "bool", days: SET } as const;

const restartSchema: Schema = {
  days_of_week: defaulted(SET, "The days of a required restart."),
  weeks: defaulted("number", "The weeks between required restarts."),
};

export const settingsSchema: Schema = Object.fromEntries(
  SETTINGS.map(({ attribute, form, meaning: description }): [string, Attribute] => [
    attribute,
    {
      description,
      ...(attribute === "name" ? { required: true } : { optional: true, computed: true }),
      ...(form === "restart" ? { nesting: "single", attributes: restartSchema } : { type: TYPES[form] }),
    },
  ]),
);

const durationsSchema: Schema = Object.fromEntries(
  SETTINGS.flatMap(({ asText, attribute }) =>
    asText
      ? [[snakeCase(asText), optional("string", `In place of ${attribute}: a duration, such as \`8h\`.`)]]
      : [],
  ),
);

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

export const versionSchema: Schema = {
  directory: optional("string", "A directory that holds the template."),
  files: optional(MAP, "Paths to text."),
  files_base64: optional(MAP, "Paths to bytes, as pieces of base64 with commas between them."),
  archive_file: optional("string", "The path of a tar, gzipped tar or zip."),
  archive_base64: optional("string", "Such an archive in base64."),
  staged_hash: optional(
    "string",
    "The digest that archive_file must have. Synth sets both, and the state keeps the first.",
  ),
  tokens: optional(MAP, "The text for each placeholder in a staged archive. Synth sets it."),
  subdirectory: optional("string", "The folder of the source that holds the template."),
  include: optional(LIST, "Patterns of hidden paths to upload."),
  exclude: optional(LIST, "Patterns of paths to leave out."),
  executable: optional(LIST, "Patterns of files to make executable."),
  line_endings: optional("string", "With `lf`, every CRLF in a text file becomes LF. The default is `keep`."),
  name: defaulted("string", "The version's name."),
  message: defaulted("string", "What changed in the version."),
  when_built: {
    description: "What a version is given if it has to be built. Editing it changes nothing.",
    optional: true,
    nesting: "single",
    attributes: {
      name: optional("string", "The new version's name. If it is taken, it gets a suffix."),
      message: optional("string", "What changed in the new version."),
    },
  },
  active: optional("bool", "Whether to keep this version live."),
  tf_vars: optional(MAP, "Values of variables."),
  sensitive_tf_vars: { ...optional(MAP, "Secret values of variables."), sensitive: true, writeOnly: true },
  provisioner_tags: optional(MAP, "The tags of the provisioners that may build it."),
  triggers: optional(MAP, "Any values. Changing one publishes a version."),
  accept: optional(LIST, "The risks to workspaces that are meant, as the refusal gives them."),
  test: {
    description: "If set, even to `{}`, a version must pass a test with real workspaces before it goes live.",
    optional: true,
    nesting: "single",
    attributes: {
      parameters: optional(MAP, "The values of the test workspaces' parameters."),
      preset: optional("string", "The name of a preset whose values they get."),
      cover: optional(
        "string",
        "With `in-use`, every option that people use is tested; with `presets`, each preset.",
      ),
      timeout: optional("string", "How long the test may take. The default is `15m`."),
      timeout_ms: optional("number", "In place of timeout: the same in milliseconds."),
      upgrade: optional(
        "bool",
        "Whether to rehearse an update from the active version too. The default is true.",
      ),
    },
  },
  adopt_secrets: optional(
    "bool",
    "Whether a secret that is given for the first time is the one that Coder has.",
  ),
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

/** It rises whenever an attribute is added or changes its meaning, since an earlier release would ignore that. */
export const SCHEMA_VERSION = 2;

export const templateSchema: Schema = {
  ...identitySchema,
  ...settingsSchema,
  ...durationsSchema,
  ...strictnessSchema,
  deployment_id: computed("string", "The id of the Coder deployment that the state belongs to."),
  accept: optional(LIST, "The risks that are meant, of the settings or of any version."),
  acl,
  versions: {
    description: "The versions to keep published.",
    optional: true,
    nesting: "list",
    attributes: versionSchema,
  },
  deletion_policy: optional("string", "What a destroy does: delete, abandon or prevent."),
  on_drift: optional("string", "When someone activates another version: keep, the default, or restore."),
  keep_versions: optional("number", "How many older versions to leave unarchived."),
  build_timeout: optional("string", "How long to wait for a build, such as `10m`."),
  build_timeout_ms: optional("number", "In place of build_timeout: the same in milliseconds."),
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
