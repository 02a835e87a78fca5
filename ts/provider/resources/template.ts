// The codercdk_template resource.
import { type Diagnostic, DiagnosticError, failure, isError, throwOnErrors } from "../../core/index.js";
import { apply } from "../../engine/apply.js";
import { type Deployment, requireTemplate } from "../../engine/deployment.js";
import { Observation, viewOf } from "../../engine/observation.js";
import { capabilities, prepare, type Prepared } from "../../engine/plan.js";
import { type Resource, type Stored, UNKNOWN, type Values } from "../protocol/index.js";
import { list, object, objects, text } from "./attributes.js";
import { desiredBy, validate } from "./config.js";
import { plannedState } from "./planned.js";
import { templateSchema } from "./schema.js";
import {
  appliedState,
  attributesOf,
  refreshedAcl,
  refreshedVersions,
  rememberedIn,
  viewIn,
} from "./state.js";

const SCHEMA_VERSION = 1;

/** Gives nothing while the provider's own configuration is unknown. */
export type Connect = () => Deployment | undefined;

export function connected(connect: Connect): Deployment {
  const deployment = connect();
  if (deployment) return deployment;
  const detail = "Its url, token, headers or organization depends on another resource. Apply that one first.";
  throw failure("provider-unknown", "the Coder provider's configuration is not known yet", detail);
}

export function templateResource(connect: Connect): Resource {
  // Terraform refreshes a template and then plans it, in the same process.
  const refreshed = new Map<string, Observation>();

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
        const deployment = connect();
        if (!deployment) return stored;
        const { id } = viewIn(stored.state);
        const observation = new Observation(deployment.client, id);
        refreshed.set(id, observation);
        return { ...stored, state: await refresh(deployment, stored.state, observation) };
      }),

    plan: ({ prior, config, private: memory }) =>
      about(config, async () => {
        const { desired, diagnostics } = desiredBy(config);
        throwOnErrors(diagnostics);
        // The prior state, not a fresh read, so that the plan made again during apply comes out the same.
        const template = prior ? viewIn(prior) : undefined;
        const observation = template && refreshed.get(template.id);
        if (template) refreshed.delete(template.id);
        const deployment = prior || config.organization !== UNKNOWN ? connect() : undefined;
        const situation = {
          template,
          observation,
          remembered: prior ? rememberedIn(prior, memory) : undefined,
        };
        const plan =
          deployment && (await prepare(deployment, desired, { ...situation, applying: false })).plan;
        diagnostics.push(...(plan?.diagnostics ?? []));
        throwOnErrors(diagnostics);
        return {
          state: plannedState(config, prior, desired, plan),
          private: prior ? memory : "",
          diagnostics,
        };
      }),

    apply: ({ prior, planned, config, private: memory }) =>
      about(planned ?? prior ?? {}, async () => {
        const deployment = connected(connect);
        if (planned && config)
          return write(deployment, config, planned, prior && { state: prior, private: memory });
        await deployment.client.deleteTemplate(viewIn(prior ?? {}).id);
        return { state: null, private: "" };
      }),

    async import(reference) {
      return { state: attributesOf(await requireTemplate(connected(connect), reference)), private: "" };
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

/** Null if the template is gone. */
async function refresh(
  deployment: Deployment,
  state: Values,
  observation: Observation,
): Promise<Values | null> {
  const { client } = deployment;
  const storedAcl = object(state.acl);
  // All at once, so that a refresh takes one round trip. These fail if the template is gone.
  const rest = Promise.all([
    observation.loadVersions(objects(state.versions).flatMap((entry) => text(entry.id) ?? [])),
    capabilities(deployment).then(async ({ features }) => {
      if (storedAcl && features.includes("template_rbac")) await observation.loadAcl();
    }),
  ]);
  rest.catch(() => {});
  const template = await client.template(viewIn(state).id);
  if (!template) return null;
  await rest;
  const acl =
    storedAcl &&
    observation.acl &&
    (await refreshedAcl(client, storedAcl, observation.acl, template.organization_id));
  return {
    ...state,
    ...attributesOf(template),
    acl: acl ?? storedAcl ?? null,
    versions: refreshedVersions(state.versions, observation.versions),
  };
}

async function write(
  deployment: Deployment,
  config: Values,
  planned: Values,
  prior: { state: Values; private: string } | null,
): Promise<Stored> {
  const { desired, diagnostics } = desiredBy(config);
  throwOnErrors(diagnostics);
  const template = prior ? viewOf(await requireTemplate(deployment, viewIn(prior.state).id)) : undefined;
  const remembered = prior ? rememberedIn(prior.state, prior.private) : undefined;
  const prepared = await prepare(deployment, desired, { template, remembered, applying: true });
  // The plan has shown its warnings already.
  throwOnErrors(prepared.plan.diagnostics.filter(isError));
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
    state: appliedState(planned, prepared.plan, applied, template),
    private: applied.memory,
    diagnostics: warnings,
  };
}

function checkAgainstPlan(planned: Values, { plan, desired }: Prepared): void {
  const index = objects(planned.versions).findIndex(
    ({ id, content_hash }, index) =>
      content_hash !== desired.versions?.[index]?.contents?.contentHash ||
      (id !== UNKNOWN && id !== plan.versions[index]?.id),
  );
  if (index < 0) return;
  const detail =
    "Its contents or the template's versions have changed since. Nothing was written. Plan again.";
  throw failure("plan-stale", "the plan no longer holds", detail, `versions.${index}`);
}
