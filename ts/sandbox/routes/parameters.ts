// What a version holds for workspaces, with the default values.
import { configure } from "../build/configuration.js";
import { ok, type Call, type Routes } from "../route.js";
import type { Transition } from "../state.js";
import { isListed } from "../workspace-views.js";
import { finished } from "./versions.js";

function withDefaults(call: Call, transition: Transition = "start") {
  return configure(finished(call, 425, "Template version job has not finished"), {}, transition);
}

export const parameterRoutes: Routes = {
  "GET /templateversions/:version/rich-parameters": async (call) =>
    ok(
      (await withDefaults(call)).parameters.map(
        ({ name, type, mutable, ephemeral, options, validation, ...rest }) => ({
          name,
          type,
          mutable,
          ephemeral,
          form_type: rest.formType,
          required: rest.default === undefined,
          default_value: rest.default ?? "",
          options: options.map((value) => ({ name: value, value })),
          validation_min: validation?.min,
          validation_max: validation?.max,
          validation_regex: validation?.regex,
          validation_monotonic: validation?.monotonic,
        }),
      ),
    ),

  "GET /templateversions/:version/resources": async (call) => {
    finished(call, 400, "Job hasn't completed!");
    const rows = (["start", "stop"] as const).map(async (transition) =>
      (await withDefaults(call, transition)).resources
        .filter(({ address }) => isListed(address))
        .map(({ type, name }) => ({ type, name, workspace_transition: transition })),
    );
    return ok((await Promise.all(rows)).flat());
  },

  "GET /templateversions/:version/presets": async (call) => {
    const presets = (await withDefaults(call)).presets.map(({ name, values, prebuilds = null }) => ({
      Name: name,
      DesiredPrebuildInstances: prebuilds,
      Parameters: Object.entries(values).map(([Name, Value]) => ({ Name, Value })),
    }));
    return ok(presets.length > 0 ? presets : null);
  },

  // Nobody has linked an account here.
  "GET /templateversions/:version/external-auth": async (call) =>
    ok(
      (await withDefaults(call)).externalAuth.map(({ id, optional }) => ({
        id,
        optional: optional || undefined,
        authenticated: false,
        authenticate_url: `${call.url.origin}/external-auth/${id}`,
      })),
    ),
};
