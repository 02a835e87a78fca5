// One template's push, from its plan to its result.
import {
  type Contents,
  type Diagnostic,
  DiagnosticError,
  type Diff,
  isError,
  throwOnErrors,
} from "../../core/index.js";
import { type Action, checkTemplate, type OnDrift, type Step } from "../../core/plan.js";
import { passed, type Strictness } from "../../core/strictness.js";
import { apply, type Result } from "../apply.js";
import { type Deployment, findTemplate } from "../deployment.js";
import type { Impact } from "../gate/index.js";
import { viewOf } from "../observation.js";
import type { OwnFile } from "../own-file.js";
import { capabilities, type DesiredVersion, prepare, type Prepared, PUSH } from "../plan.js";
import type { Settings } from "../settings.js";
import type { TestReport } from "../testing/index.js";
import { notShown, withoutAttributes } from "./diagnostics.js";
import { examine, findingsOfImpact } from "./review/planned.js";
import { conclude, type Findings, type Reviewed } from "./review/reviewed.js";
import { snapshotOf } from "./review/subject.js";

/** A source with its values. */
export interface Proposal {
  entry: DesiredVersion & { contents: Contents };
  warnings: Diagnostic[];
  /** What it says is in `entry` already. */
  ownFile?: OwnFile;
  /** For a template that no reference places. @default - the deployment's */
  organization?: string;
  /** For a template that does not exist yet. */
  settings?: Settings;
  notes?: string[];
}

export interface PushOptions extends Strictness {
  ifActive?: string;
  /** Build even if an equal version exists. */
  force?: boolean;
  onDrift?: OnDrift;
  buildTimeoutMs?: number;
  isOneOfSeveral?: boolean;
}

export interface PlannedPush {
  prepared: Prepared;
  entry: Proposal["entry"];
  ownFile?: OwnFile;
  /** Null if nothing changes, or there is nothing to compare with. */
  diff: Diff | null;
  /** Absent if no version would be built or activated. */
  impact?: Impact;
  /** What a new template does not get of its front matter. */
  notes: string[];
  /** With an error among them, the push must not go ahead. */
  diagnostics: Diagnostic[];
  findings: Findings;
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
  /** As a review would have it, with the workspaces as the gate last saw them. */
  reviewed: Reviewed;
  error?: DiagnosticError;
}

/** No template has the name, and Coder would refuse it for a new one. */
export class InvalidTemplateName extends DiagnosticError {}

export async function planPush(
  deployment: Deployment,
  reference: string,
  { entry, settings, organization }: Proposal,
  options: PushOptions,
): Promise<Prepared> {
  const { force = false, buildTimeoutMs, ifActive, onDrift, isOneOfSeveral, failOn, silence } = options;
  // The plan asks for these too, and meets any failure then. Asking now spares it a round trip.
  capabilities(deployment).catch(() => {});
  const template = await findTemplate(deployment, reference, organization);
  const slash = reference.indexOf("/");
  const name = template?.name ?? reference.slice(slash + 1);
  const faults = template ? [] : checkTemplate({ name }).filter(isError);
  if (faults.length > 0) throw new InvalidTemplateName(withoutAttributes(faults));
  return prepare(
    deployment,
    {
      settings: { ...(!template && settings), name },
      versions: [entry],
      policy: { ...PUSH, rebuilds: force },
      organization: template ? undefined : slash < 0 ? organization : reference.slice(0, slash),
      buildTimeoutMs,
      ifActive,
      onDrift,
      isOneOfSeveral,
      strictness: [{ failOn, silence }],
    },
    { template: template ? viewOf(template) : undefined, applying: true },
  );
}

function liveOf({ observation, template }: Prepared) {
  return observation.versions.find(({ id }) => id === template?.activeVersionId);
}

/** Writes nothing. Throws if there can be no plan, and leaves the gate's errors among the diagnostics. */
export async function checkPush(
  deployment: Deployment,
  reference: string,
  proposal: Proposal,
  options: PushOptions,
): Promise<PlannedPush> {
  const { entry, ownFile, warnings } = proposal;
  const prepared = await planPush(deployment, reference, proposal, options);
  const planned = passed([...warnings, ...withoutAttributes(prepared.plan.diagnostics)], options);
  const hasChange = !!prepared.template && prepared.plan.steps.length > 0;
  const findings = await examine(prepared, hasChange ? 0 : undefined);
  return {
    prepared,
    entry,
    ownFile,
    findings,
    diff: (findings.sides?.before && findings.diff) ?? null,
    impact: findings.impact,
    diagnostics: [...planned, ...withoutAttributes(findings.diagnostics ?? [])],
    notes: (!prepared.template && proposal.notes) || [],
  };
}

export async function publish(deployment: Deployment, planned: PlannedPush): Promise<Pushed> {
  throwOnErrors(planned.diagnostics);
  const hasWork = planned.prepared.plan.steps.length > 0;
  return resultOf(planned, hasWork ? await apply(deployment, planned.prepared) : undefined);
}

function reviewOf(
  { prepared, entry, ownFile, findings, diagnostics }: PlannedPush,
  applied?: Result,
): Reviewed {
  const subject = { name: prepared.desired.settings.name!, ownFile };
  const { activated, error, diagnostics: late = [] } = applied ?? {};
  // What the gate said of the plan gives way to its last word. After a failure, nothing went live to hurt anyone.
  const isOutdated = !!(activated?.impact ?? error);
  const early = isOutdated ? notShown(diagnostics, findings.impact?.diagnostics ?? []) : diagnostics;
  return conclude(subject, {
    sides: { after: snapshotOf(entry) },
    ...findings,
    ...(isOutdated && findingsOfImpact(activated?.impact, findings.diff)),
    ...(error && !activated && { diff: null, outcome: "fine" }),
    diagnostics: [...early, ...notShown([...late, ...(error?.diagnostics ?? [])], early)],
  });
}

/** What was done or, without `applied`, what would be. */
export function resultOf(push: PlannedPush, applied?: Result): Pushed {
  const { prepared, entry, diff, diagnostics } = push;
  const { plan, template, organization, desired } = prepared;
  const live = liveOf(prepared);
  const late = notShown(withoutAttributes(applied?.diagnostics ?? []), diagnostics);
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
  return { result, steps, reviewed: reviewOf(push, applied), error: applied?.error };
}
