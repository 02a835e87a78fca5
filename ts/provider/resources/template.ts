// The codercdk_template resource.
import { isDeepStrictEqual } from "node:util";
import { type Diagnostic, DiagnosticError, failure, throwOnErrors } from "../../core/index.js";
import type { DeletionPolicy } from "../../core/plan.js";
import { judge } from "../../core/strictness.js";
import { apply } from "../../engine/apply.js";
import { requireTemplate } from "../../engine/deployment.js";
import { foresee } from "../../engine/gate/foresight.js";
import { type Observation, viewOf } from "../../engine/observation.js";
import { prepare, type Situation } from "../../engine/plan.js";
import { checkDeletion, deleteTemplate, refreshTemplate } from "../../engine/templates.js";
import { type Resource, type Stored, UNKNOWN, type Values } from "../protocol/index.js";
import { list, object, objects, text } from "./attributes.js";
import { Claims } from "./claims.js";
import { desiredBy, strictnessIn, validate } from "./config.js";
import type { Context } from "./context.js";
import { checkAgainstPlan, plannedState } from "./planned.js";
import { templateSchema } from "./schema.js";
import { appliedState, attributesOf, refreshedState, rememberedIn, viewIn } from "./state.js";

const SCHEMA_VERSION = 1;
/** Planned in place of empty private data, so that the second plan of a replacement never has none. */
const NO_MEMORY = "none";

export function templateResource(context: Context): Resource {
  // Terraform refreshes a template and then plans it, in the same process.
  const refreshed = new Map<string, Observation>();
  const claims = new Claims();

  return {
    schemaVersion: SCHEMA_VERSION,
    schema: templateSchema,
    validate,

    upgrade(version, state) {
      if (version === SCHEMA_VERSION) return state;
      throw failure(
        "state-format",
        `the state has schema version ${version}`,
        "Upgrade cdktf-coder to read it.",
      );
    },

    read: (stored) =>
      about(stored.state, async () => {
        const { deployment } = context;
        if (!deployment) return stored;
        const { id } = viewIn(stored.state);
        const versionIds = objects(stored.state.versions).flatMap((entry) => text(entry.id) ?? []);
        const seen = await refreshTemplate(deployment, id, { versionIds, acl: !!object(stored.state.acl) });
        if (seen) refreshed.set(id, seen.observation);
        return { ...stored, state: seen && (await refreshedState(deployment, stored.state, seen)) };
      }),

    plan: ({ prior, config, private: memory }) =>
      about(config, async () => {
        // The prior state, not a fresh read, so that the plan made again during apply comes out the same.
        const template = prior ? viewIn(prior) : undefined;
        const observation = template && refreshed.get(template.id);
        if (template) refreshed.delete(template.id);
        const remembered = prior ? rememberedIn(prior, memory) : undefined;
        const { state, diagnostics, organizationId } = await plan(context, config, prior, {
          template,
          observation,
          remembered,
          applying: false,
        });
        if (organizationId && (prior || !memory)) {
          const claim = { id: template?.id, organizationId, name: text(config.name) };
          diagnostics.push(...judged(context, config, await claims.declare(claim)));
        }
        return { state, private: prior ? memory || NO_MEMORY : "", diagnostics };
      }),

    async planDestroy(prior) {
      const { diagnostics } = await about(prior, async () => {
        const [template, policy, { deployment }] = [viewIn(prior), deletionPolicyIn(prior), context];
        if (policy !== "abandon") await claims.delete({ ...template, name: template.settings.name });
        const found = deployment ? await checkDeletion(deployment, template, policy) : [];
        return { state: null, private: "", diagnostics: judged(context, prior, found) };
      });
      return diagnostics;
    },

    async apply({ prior, planned, config, private: given }) {
      const memory = given === NO_MEMORY ? "" : given;
      return about(planned ?? prior ?? {}, async () => {
        if (planned && config)
          return write(context, config, planned, prior && { state: prior, private: memory });
        const [template, policy] = [viewIn(prior ?? {}), deletionPolicyIn(prior ?? {})];
        if (policy === "delete") await deleteTemplate(context.connected(), template);
        // A replacement comes here with no plan of its destroy.
        else throwOnErrors(await checkDeletion(context.connected(), template, policy));
        return { state: null, private: "" };
      });
    },

    async import(reference) {
      return { state: attributesOf(await requireTemplate(context.connected(), reference)), private: "" };
    },

    move({ sourceType, state }) {
      if (sourceType !== "coderd_template") {
        throw failure(
          "move-unsupported",
          `cannot take over a ${sourceType}`,
          "Only a coderd_template can be moved here.",
        );
      }
      // Settings and the ACL have the same names in both. Versions are compared with the server's.
      const kept = ["id", "name", "message", "active"];
      const versions = objects(state.versions).map((entry) =>
        Object.fromEntries(Object.entries(entry).filter(([name]) => kept.includes(name))),
      );
      return Promise.resolve({
        state: { ...state, versions: list(state.versions) ? versions : null },
        private: "",
      });
    },
  };
}

/** Names the template in each diagnostic, because Terraform shows only one of those with equal summaries. */
async function about(values: Values, work: () => Promise<Stored>): Promise<Stored> {
  const name = text(values.name);
  const named = (diagnostics: readonly Diagnostic[]) =>
    diagnostics.map((it) => (name ? { ...it, summary: `Template "${name}": ${it.summary}` } : it));
  try {
    const stored = await work();
    return { ...stored, diagnostics: named(stored.diagnostics ?? []) };
  } catch (error) {
    throw error instanceof DiagnosticError ? new DiagnosticError(named(error.diagnostics)) : error;
  }
}

/** The warnings to show. Throws if there is an error, or a warning that is set to fail. */
function judged(context: Context, config: Values, diagnostics: Diagnostic[]): Diagnostic[] {
  const result = judge(diagnostics, strictnessIn(config), context.strictness);
  throwOnErrors(result);
  return result;
}

function deletionPolicyIn(state: Values): DeletionPolicy {
  return (text(state.deletion_policy) ?? "delete") as DeletionPolicy;
}

async function plan(
  context: Context,
  config: Values,
  prior: Values | null,
  situation: Situation,
): Promise<{ state: Values; diagnostics: Diagnostic[]; organizationId?: string }> {
  const { desired, diagnostics: local } = desiredBy(config);
  desired.strictness = [strictnessIn(config), context.strictness];
  const diagnostics = judged(context, config, local);
  const { deployment } = context;
  const unplanned = { state: plannedState(config, prior, desired), diagnostics };
  if (!deployment || (!prior && config.organization === UNKNOWN)) return unplanned;

  let prepared;
  try {
    prepared = await prepare(deployment, desired, situation);
  } catch (error) {
    const [problem] = error instanceof DiagnosticError ? error.diagnostics : [];
    if (prior || problem?.code !== "organization-not-found") throw error;
    const detail = `${problem.detail} The apply fails, unless it makes that first.`;
    diagnostics.push(...judged(context, config, [{ ...problem, severity: "warning", detail }]));
    return unplanned;
  }
  const state = plannedState(config, prior, desired, prepared.plan);
  if (desired.keepVersions !== undefined && !prepared.plan.changes && !isDeepStrictEqual(state, prior)) {
    // Terraform applies for any attribute, and every apply archives.
    prepared = await prepare(deployment, desired, {
      ...situation,
      observation: prepared.observation,
      willApply: true,
    });
  }
  diagnostics.push(...judged(context, config, prepared.plan.diagnostics));
  diagnostics.push(...(await foresee(prepared)).diagnostics);
  throwOnErrors(diagnostics);
  return { state, diagnostics, organizationId: prepared.organization.id };
}

async function write(
  context: Context,
  config: Values,
  planned: Values,
  prior: { state: Values; private: string } | null,
): Promise<Stored> {
  const deployment = context.connected();
  const { desired, diagnostics } = desiredBy(config);
  judged(context, config, diagnostics);
  const template = prior ? viewOf(await requireTemplate(deployment, viewIn(prior.state).id)) : undefined;
  const remembered = prior ? rememberedIn(prior.state, prior.private) : undefined;
  const strictness = [strictnessIn(config), context.strictness];
  const prepared = await prepare(
    deployment,
    { ...desired, strictness },
    { template, remembered, applying: true },
  );
  // The plan has shown its warnings already, unless they are about a version that went live since.
  const news = judged(context, config, prepared.plan.diagnostics).filter(
    () => template?.activeVersionId !== remembered?.shownLive,
  );
  checkAgainstPlan(planned, prepared);

  const applied = await apply(deployment, prepared);
  const failures = applied.error?.diagnostics ?? [];
  if (prior && applied.error)
    return { state: prior.state, private: applied.memory, diagnostics: [...failures] };
  if (applied.error && !applied.templateId) throw applied.error;
  // An error from a create would taint the resource, and the next apply would delete a live template.
  const warnings = failures.map((it): Diagnostic => {
    const detail = `The template is created and live, but unfinished. Apply again to do the rest.\n\n${it.detail}`;
    return { ...it, severity: "warning", detail: detail.trim() };
  });
  return {
    state: appliedState(planned, applied),
    private: applied.memory,
    diagnostics: [...news, ...applied.diagnostics, ...warnings],
  };
}
