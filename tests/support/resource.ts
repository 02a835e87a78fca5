// The provider's resources in this process, called in the order that Terraform calls it.
import { isDeepStrictEqual } from "node:util";
import { onTestFinished } from "vitest";
import { throwOnErrors } from "../../ts/core/index.js";
import { disconnect } from "../../ts/engine/deployment.js";
import { Context } from "../../ts/provider/resources/context.js";
import { rolloutResource } from "../../ts/provider/resources/rollout.js";
import { rolloutSchema } from "../../ts/provider/resources/rollout-schema.js";
import { templateSchema } from "../../ts/provider/resources/schema.js";
import { templateResource } from "../../ts/provider/resources/template.js";

/** Terraform sends every attribute, with null for those that are not set. */
function whole(values, schema) {
  const attribute = ([name, { attributes, nesting }]) => {
    const value = values[name] ?? null;
    if (!attributes || typeof value !== "object" || value === null) return [name, value];
    return [name, nesting === "single" ? whole(value, attributes) : value.map((it) => whole(it, attributes))];
  };
  return Object.fromEntries(Object.entries(schema).map(attribute));
}

export const openResource = (coder, name: string, provider = {}) =>
  open(templateResource, templateSchema, coder, { name }, provider);
export const openRollout = (coder) => open(rolloutResource, rolloutSchema, coder);

function open(resourceOf, schema, { url, token }, always = {}, provider = {}) {
  /** Each plan and each apply has a process of its own. */
  const launch = async () => {
    const context = new Context();
    await context.configure(
      { url, token, ...provider },
      { report() {}, signal: new AbortController().signal },
    );
    onTestFinished(() => disconnect(context.connected()));
    return resourceOf(context);
  };
  const it = {
    stored: { state: null, private: "" },

    async plan(attributes) {
      const resource = await launch();
      const config = whole({ ...always, ...attributes }, schema);
      const { state: prior, private: memory } = it.stored.state ? await resource.read(it.stored) : it.stored;
      const planned = await resource.plan({ prior, config, private: memory });
      const changes = !isDeepStrictEqual(planned.state, prior);
      const summary = planned.diagnostics?.find(({ code }) => code === "plan-summary");
      const diagnostics = planned.diagnostics?.filter((it) => it !== summary) ?? [];
      const codes = diagnostics.map(({ code }) => code);
      return {
        prior,
        config,
        planned: planned.state,
        private: planned.private,
        changes,
        codes,
        summary: summary ? `${summary.summary}\n${summary.detail}` : undefined,
        summaries: diagnostics.map(({ summary }) => summary),
      };
    },

    /** Throws on an error, once what there is to store is stored. */
    async apply(plan) {
      const { diagnostics = [], ...stored } = await (await launch()).apply(plan);
      it.stored = stored;
      throwOnErrors(diagnostics);
      return diagnostics;
    },

    async deploy(attributes) {
      const plan = await it.plan(attributes);
      if (plan.changes) await it.apply(plan);
      return plan;
    },
  };
  return it;
}
