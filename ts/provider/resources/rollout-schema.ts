// The attributes of the codercdk_rollout resource.
import type { Schema } from "../protocol/types.js";
import { computed, LIST, MAP, optional, strictnessSchema } from "./schema.js";

export const ROLLOUT_SCHEMA_VERSION = 1;

export const rolloutOptionsSchema: Schema = {
  waves: optional(LIST, "The size of each wave, as a count or a percentage."),
  bake: optional("string", "How long to watch for failures between two waves, such as `10m`."),
  restart_idle: optional("string", "Restart the running workspaces that have been unused for this long."),
  restart_running: optional("bool", "Whether to restart every running workspace."),
  answer: optional(MAP, "Values of parameters, for workspaces whose own is refused or missing."),
  carry: optional(MAP, "The new name of each renamed parameter, by its old name."),
  accept: optional(LIST, "The risks with which a workspace is updated all the same."),
  search: optional("string", "A filter of Coder's that narrows the workspaces."),
  parallel: optional("number", "How many workspaces to build at once."),
  max_failures: optional("number", "How many workspaces may fail before it halts."),
  rollback_on_failure: optional("bool", "Whether a halt also rolls the template back."),
  workspace_timeout: optional("string", "How long one workspace may take."),
  timeout: optional("string", "How long one apply goes on beginning workspaces. The next takes the rest."),
};

export const rolloutResultSchema: Schema = {
  complete: computed("bool", "Whether the last run got to its end. If not, the next apply goes on."),
  updated: computed("number", "How many workspaces the last run updated."),
  current: computed("number", "How many had the version already."),
  waiting: computed("number", "How many it left for later, such as running ones."),
  skipped: computed("number", "How many it could not update safely."),
  failed: computed("number", "How many failed."),
  restored: computed("number", "How many failed, and were put back."),
};

export const rolloutSchema: Schema = {
  template_id: { type: "string", description: "The template's `id`.", required: true },
  version_id: {
    type: "string",
    description: "The template's `active_version_id`. The rollout runs when it changes.",
    required: true,
  },
  ...rolloutOptionsSchema,
  ...strictnessSchema,
  ...rolloutResultSchema,
};
