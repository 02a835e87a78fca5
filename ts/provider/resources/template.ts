// The codercdk_template resource.
import { checkImport } from "../../core/import.js";
import { type Diagnostic, DiagnosticError, failure, throwOnErrors } from "../../core/index.js";
import type { DeletionPolicy } from "../../core/plan.js";
import { requireTemplate } from "../../engine/deployment.js";
import { foresee } from "../../engine/gate/foresight.js";
import type { Observation } from "../../engine/observation.js";
import { changingEntry, examine } from "../../engine/operations/review/planned.js";
import { prepare, type Situation } from "../../engine/plan.js";
import {
  awaitUndo,
  checkDeletion,
  deleteTemplate,
  isAmong,
  refreshTemplate,
} from "../../engine/templates.js";
import { type Resource, UNKNOWN, type Values } from "../protocol/index.js";
import { about } from "./about.js";
import { hasUnknown, list, object, objects, text } from "./attributes.js";
import { Claims } from "./claims.js";
import { desiredBy, mentionedIn, validate } from "./config.js";
import { type Context, isSynthesized } from "./context.js";
import { requireGone, requireHome } from "./home.js";
import { isOnlyRestaged, plannedState } from "./planned.js";
import { attributesOf, refreshedState, rememberedIn, viewIn } from "./state.js";
import { possibleSecrets, summaryOf, summaryOfStateOnly } from "./summary.js";
import { upgraded } from "./upgrade.js";
import { write } from "./write.js";

/** Planned in place of empty private data, so that the second plan of a replacement never has none. */
const NO_MEMORY = "none";

export function templateResource(context: Context): Resource {
  // Terraform refreshes a template and then plans it, in the same process.
  const refreshed = new Map<string, Observation>();
  // It plans again just before an apply, and only a plan gets the configuration with `ignore_changes` done.
  const plannedConfigs = new Map<string, Values>();
  const claims = new Claims();

  return {
    validate,
    upgrade: (version, state) => upgraded(version, state, isSynthesized),

    read: (stored) =>
      about(stored.state, async () => {
        const { deployment } = context;
        if (!deployment) return stored;
        const { id } = viewIn(stored.state);
        const versionIds = objects(stored.state.versions).flatMap((entry) => text(entry.id) ?? []);
        const [seen] = await Promise.all([
          refreshTemplate(deployment, id, { versionIds, acl: !!object(stored.state.acl) }),
          requireHome(deployment, stored.state),
        ]);
        if (seen) refreshed.set(id, seen.observation);
        else await requireGone(deployment, stored.state);
        return { ...stored, state: seen && (await refreshedState(deployment, stored.state, seen)) };
      }),

    plan: ({ prior, config, private: stored }) =>
      about(config, async () => {
        const memory = memoryIn(stored);
        // The prior state, not a fresh read, so that the plan made again during apply comes out the same.
        const template = prior ? viewIn(prior) : undefined;
        const observation = template && refreshed.get(template.id);
        if (template) refreshed.delete(template.id);
        if (template && !observation) plannedConfigs.set(template.id, config);
        if (prior && context.deployment) await requireHome(context.deployment, prior);
        const remembered = prior ? rememberedIn(prior, memory) : undefined;
        const { state, diagnostics, organizationId } = await plan(context, config, prior, {
          template,
          observation,
          remembered,
          applying: false,
        });
        if (organizationId && (prior || !stored)) {
          const claim = { id: template?.id, organizationId, name: text(config.name) };
          diagnostics.push(...context.judged(config, claims.declare(claim)));
        }
        // Only now, since for a renamed construct the advice to move it is the one to follow.
        throwOnErrors(diagnostics);
        // The plan during an apply, which follows no refresh, must keep to the attributes of the first.
        const isSame = prior && observation && isOnlyRestaged(state, prior);
        return { state: isSame ? prior : state, private: prior ? memory || NO_MEMORY : "", diagnostics };
      }),

    async planDestroy(prior) {
      const { diagnostics } = await about(prior, async () => {
        const [template, policy, { deployment }] = [viewIn(prior), await policyFor(context, prior), context];
        if (policy !== "abandon") claims.delete({ ...template, name: template.settings.name });
        const found = deployment ? await checkDeletion(deployment, template, policy) : [];
        return { state: null, private: "", diagnostics: context.judged(prior, found) };
      });
      return diagnostics;
    },

    apply: ({ prior, planned, config, private: memory }) =>
      about(planned ?? prior ?? {}, async () => {
        if (planned && config) {
          const stored = prior && { state: prior, private: memoryIn(memory) };
          return write(context, (prior && plannedConfigs.get(viewIn(prior).id)) ?? config, planned, stored);
        }
        const [template, policy] = [viewIn(prior ?? {}), await policyFor(context, prior ?? {})];
        if (policy === "delete") await deleteTemplate(context.connected(), template);
        // A replacement comes here with no plan of its destroy.
        else throwOnErrors(await checkDeletion(context.connected(), template, policy));
        return { state: null, private: "" };
      }),

    async import(reference) {
      return { state: attributesOf(await requireTemplate(context.connected(), reference)), private: "" };
    },

    move({ sourceType, state }) {
      if (sourceType !== "coderd_template") {
        throw failure(
          "wrong-resource-type",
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

/** Terraform stores the planned private data if an apply fails before it has any of its own. */
function memoryIn(stored: string): string {
  return stored === NO_MEMORY ? "" : stored;
}

/** What a destroy does. Throws if it would be done to another deployment. */
async function policyFor({ deployment, importedElsewhere }: Context, state: Values): Promise<DeletionPolicy> {
  if (deployment) await requireHome(deployment, state);
  if (deployment && (await isAmong(deployment, viewIn(state), importedElsewhere))) return "abandon";
  return (text(state.deletion_policy) ?? "delete") as DeletionPolicy;
}

async function plan(
  context: Context,
  config: Values,
  prior: Values | null,
  situation: Situation,
): Promise<{ state: Values; diagnostics: Diagnostic[]; organizationId?: string }> {
  const { desired, diagnostics: local } = desiredBy(config, { prior });
  desired.strictness = context.strictnessFor(config);
  const diagnostics = context.judged(config, local);
  const { deployment } = context;
  if (!deployment && prior) {
    const findings = { hasChanges: true, unchecked: "the provider's configuration is known only at apply" };
    diagnostics.push(...summaryOf(config, prior, findings, desired.strictness));
  }
  const unplanned = { state: plannedState(config, prior, desired), diagnostics };
  if (!deployment || (!prior && config.organization === UNKNOWN)) return unplanned;

  let prepared;
  try {
    prepared = await prepare(deployment, desired, situation);
  } catch (error) {
    const [problem] = error instanceof DiagnosticError ? error.diagnostics : [];
    if (prior || problem?.code !== "organization-not-found") throw error;
    const detail = `${problem.detail} The apply fails, unless it makes that first.`;
    diagnostics.push(...context.judged(config, [{ ...problem, severity: "warning", detail }]));
    return unplanned;
  }
  const isTaken = !prior && prepared.plan.diagnostics.some(({ code }) => code === "template-exists");
  if (isTaken && (await awaitUndo(deployment, prepared.organization.id, text(config.name) ?? "")))
    prepared = await prepare(deployment, desired, situation);
  // Until it has applied something, every setting is someone else's.
  if (situation.template && !situation.remembered?.memory) {
    const [before, after] = [situation.template.settings, prepared.plan.settings];
    const syntax = isSynthesized ? "props" : "hcl";
    diagnostics.push(...checkImport({ mentioned: mentionedIn(config), before, after, syntax }));
  }
  const state = plannedState(config, prior, desired, prepared.plan);
  if (
    desired.keepVersions !== undefined &&
    !prepared.plan.changes &&
    !(prior && isOnlyRestaged(state, prior))
  ) {
    // Terraform applies for any attribute, and every apply archives.
    prepared = await prepare(deployment, desired, {
      ...situation,
      observation: prepared.observation,
      willApply: true,
    });
  }
  diagnostics.push(...context.judged(config, prepared.plan.diagnostics));
  // An update's plan during apply follows no refresh. Its summary would only repeat the first one's.
  if (!prior || situation.observation) {
    const compared = prior ? changingEntry(prepared) : undefined;
    const findings = await examine(prepared, compared, possibleSecrets(config, prior));
    if (findings.hasChanges || findings.unchecked)
      diagnostics.push(...summaryOf(config, prior, findings, desired.strictness));
    else if (prior && !hasUnknown(state) && !isOnlyRestaged(state, prior))
      diagnostics.push(...summaryOfStateOnly(desired.strictness));
    diagnostics.push(...(findings.diagnostics ?? []));
  } else {
    diagnostics.push(...(await foresee(prepared)).diagnostics);
  }
  return { state, diagnostics, organizationId: prepared.organization.id };
}
