// One template's push, from its plan to its result.
import { type Diagnostic, type DiagnosticError, type Diff, throwOnErrors } from "../core/index.js";
import type { Action, Step } from "../core/plan.js";
import { compare } from "../core/snapshots.js";
import type { Result } from "../engine/apply.js";
import type { Deployment } from "../engine/deployment.js";
import { foresee } from "../engine/foresight.js";
import type { Prepared } from "../engine/plan.js";
import { readVersion } from "../engine/stored.js";
import type { TestReport } from "../engine/testing/index.js";
import { planPush, type Proposal, type ProposalOptions, withoutAttributes } from "./flags/proposal.js";
import { passed } from "./flags/warnings.js";

export interface PlannedPush {
  prepared: Prepared;
  entry: Proposal["entry"];
  /** Null if nothing changes, or there is nothing to compare with. */
  diff: Diff | null;
  /** What a new template does not get of its front matter. */
  notes: string[];
  /** Warnings only. */
  diagnostics: Diagnostic[];
}

/** What `--json` prints. An id is null in a dry run, for what would be made. */
export interface PushResult {
  template: { id: string | null; name: string; organizationId: string };
  version: { id: string | null; name: string; contentHash: string };
  previousVersion: { id: string; name: string } | null;
  created: boolean;
  built: boolean;
  active: boolean;
  diff: Pick<Diff, "files" | "variables"> | null;
  test: TestReport | null;
  diagnostics: Diagnostic[];
}

export interface Pushed {
  result: PushResult;
  steps: Step[];
  /** The warnings that the plan did not have. */
  late: Diagnostic[];
  error?: DiagnosticError;
}

function liveOf({ observation, template }: Prepared) {
  return observation.versions.find(({ id }) => id === template?.activeVersionId);
}

/** Writes nothing. Throws if the push must not go ahead. */
export async function checkPush(
  deployment: Deployment,
  reference: string,
  proposal: Proposal,
  options: ProposalOptions,
): Promise<PlannedPush> {
  const { entry, warnings } = proposal;
  const prepared = await planPush(deployment, reference, proposal, options);
  const planned = passed([...warnings, ...withoutAttributes(prepared.plan.diagnostics)], options);
  const live = prepared.plan.steps.length > 0 && liveOf(prepared);
  const [foreseen, before] = await Promise.all([
    foresee(deployment, prepared),
    live ? readVersion(prepared.observation, live) : null,
  ]);
  const diagnostics = [...planned, ...withoutAttributes(foreseen)];
  throwOnErrors(diagnostics);
  const diff =
    before && compare(before, { contents: entry.contents, given: entry.tfVars, reset: entry.reset }).diff;
  return { prepared, entry, diff, diagnostics, notes: (!prepared.template && proposal.notes) || [] };
}

/** What was done or, without `applied`, what would be. */
export function resultOf({ prepared, entry, diff, diagnostics }: PlannedPush, applied?: Result): Pushed {
  const { plan, template, organization, desired } = prepared;
  const live = liveOf(prepared);
  const isNews = ({ summary }: Diagnostic) => !diagnostics.some((it) => it.summary === summary);
  const late = withoutAttributes(applied?.diagnostics ?? []).filter(isNews);
  const planned = (applied?.plan ?? plan).versions[0]!;
  const id = applied?.versionIds[0] ?? planned.id ?? null;
  const steps = applied?.done ?? plan.steps;
  const has = (kind: Action["kind"]) => steps.some(({ action }) => action.kind === kind);
  const result = {
    template: {
      id: applied?.templateId ?? template?.id ?? null,
      name: desired.settings.name!,
      organizationId: organization.id,
    },
    version: { id, name: planned.name, contentHash: entry.contents.contentHash },
    previousVersion: applied?.activated?.previous ?? (live ? { id: live.id, name: live.name } : null),
    created: has("create"),
    built: has("build"),
    active: applied
      ? id === applied.activeId
      : has("create") || has("activate") || id === template?.activeVersionId,
    diff: diff && { files: diff.files, variables: diff.variables },
    test: applied?.tests.at(-1) ?? null,
    diagnostics: [...diagnostics, ...late],
  };
  return { result, steps, late, error: applied?.error };
}

export function describePush(
  { result, steps }: Pushed,
  { prepared, entry }: PlannedPush,
  dryRun = false,
): string {
  const { template, version, created, built, active, test } = result;
  const subject = `version ${version.name} of ${template.name}`;
  const did = (past: string, plain: string) => (dryRun ? `Would ${plain}` : past);
  if (steps.length === 0)
    return `No changes: ${subject} is the same, and is ${active ? "active" : "not active"}.`;
  if (created)
    return `${did("Created", "create")} ${template.name} in organization ${prepared.organization.name}, with version ${version.name} active.`;
  if (steps.every(({ action }) => action.kind === "test"))
    return `${test ? "Tested" : "Would test"} ${subject}, which was built earlier.`;
  if (!active && entry.active)
    return `${did("Left", "leave")} the active version as it is: ${subject} is not active.`;
  if (!active) return `${did("Staged", "stage")} ${subject}, without activating it.`;
  return built
    ? `${did("Published and activated", "publish and activate")} ${subject}.`
    : `${did("Activated", "activate")} ${subject}, which was built earlier.`;
}
