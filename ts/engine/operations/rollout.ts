// Moves a template's workspaces to its active version.
import type { Workspace } from "../../client/index.js";
import { type Diagnostic, DiagnosticError, failure, throwOnErrors } from "../../core/index.js";
import { checkRolloutOptions, defaultParallel, type RolloutOptions } from "../../core/rollout.js";
import { judge, type Strictness } from "../../core/strictness.js";
import { wordsFor } from "../../core/words.js";
import type { Deployment, Template } from "../deployment.js";
import { isSomeones } from "../gate/impact.js";
import { Judge, type Subject } from "../rollout/judge.js";
import { countResults, type Ending, type RolledWorkspace, type RolloutReport } from "../rollout/report.js";
import { endingOf, type Halt, type PlannedWaves, Waves } from "../rollout/waves.js";
import { type Listing, listWorkspaces } from "../workspaces/listing.js";
import { rollBackFrom } from "./promote.js";

export type { RolledWorkspace, RolloutOptions, RolloutReport };

const FAILURES_SHOWN = 10;

export interface RolloutSettings {
  dryRun?: boolean;
  strictness?: Strictness[];
  /** The run has other templates, which share `accept`. */
  isOneOfSeveral?: boolean;
  /** Those of `accept` that are not shared. */
  ownAccept?: readonly string[];
  /** Called before the first write, if there is any. It throws to stop the run. */
  approve?: (preview: RolloutReport) => Promise<void>;
}

export interface PlannedRollout extends PlannedWaves {
  settings: RolloutSettings;
  /** What would happen if all went well. With an error among its diagnostics, it must not go ahead. */
  preview: RolloutReport;
  hasWork: boolean;
}

function forbidden(dryRun = false): Diagnostic {
  return {
    severity: dryRun ? "warning" : "error",
    code: "rollout-forbidden",
    summary: "this token's user may not build other people's workspaces",
    detail:
      "A rollout takes an owner, an organization admin, or a role that may update, start and stop workspaces. A template admin may not.",
  };
}

/** Whoever may not build everyone's workspaces must be sure that these are all their own. */
function hasOthers({ workspaces = [], gaps }: Listing, userId: string): boolean {
  return gaps.length > 0 || workspaces.some((it) => isSomeones(it) && it.owner_id !== userId);
}

/**
 * Whether a rollout with these options could run at all. It writes nothing. Without `template`, the user must
 * be allowed to build anyone's workspaces.
 */
export async function checkRollout(
  deployment: Deployment,
  organizationId: string,
  options: RolloutOptions,
  { dryRun, template }: { dryRun?: boolean; template?: { id: string; name: string } } = {},
): Promise<Diagnostic[]> {
  const { client } = deployment;
  const faults = checkRolloutOptions(options);
  if (await client.workspaces.buildsAll(organizationId)) return faults;
  const listing = template && (await listWorkspaces(deployment, { ...template, organizationId }));
  return listing && !hasOthers(listing, (await client.me()).id) ? faults : [...faults, forbidden(dryRun)];
}

/** Throws only before any write. What goes wrong later is in the report. */
export async function rollOut(
  deployment: Deployment,
  template: Template,
  options: RolloutOptions,
  settings: RolloutSettings = {},
): Promise<RolloutReport> {
  const planned = await planRollout(deployment, template, options, settings);
  throwOnErrors(planned.preview.diagnostics);
  if (settings.dryRun) return planned.preview;
  if (planned.hasWork) await settings.approve?.(planned.preview);
  return carryOutRollout(deployment, planned);
}

async function readSubject(
  { client }: Deployment,
  template: Template,
  options: RolloutOptions,
  { isOneOfSeveral = false, ownAccept = [] }: RolloutSettings,
): Promise<Subject> {
  const versionId = template.active_version_id;
  const [version, user, { version: release }] = await Promise.all([
    client.version(versionId),
    client.me(),
    client.buildInfo(),
  ]);
  if (version?.job.status !== "succeeded") {
    const summary = `the active version of ${template.name} cannot be used: its build is ${version?.job.status ?? "gone"}`;
    throw failure("version-not-built", summary);
  }
  const parameters = await client.workspaces.parameters(versionId);
  const target = {
    versionId,
    template: template.name,
    isOneOfSeveral,
    ownAccept,
    parameters: parameters.map(({ name }) => name),
    ephemeral: parameters.filter(({ ephemeral }) => ephemeral).map(({ name }) => name),
  };
  return { template, version, target, options, userId: user.id, release };
}

/** Writes nothing. */
export async function planRollout(
  deployment: Deployment,
  template: Template,
  options: RolloutOptions,
  settings: RolloutSettings = {},
): Promise<PlannedRollout> {
  throwOnErrors(checkRolloutOptions(options));
  const beganMs = Date.now();
  const { client } = deployment;
  const { id, name, organization_id: organizationId } = template;
  const named = { id, name, organizationId };
  const [subject, listing, found, mayBuild, provisioners] = await Promise.all([
    readSubject(deployment, template, options, settings),
    listWorkspaces(deployment, named),
    options.search ? client.workspaces.ofTemplate(named, options.search) : undefined,
    client.workspaces.buildsAll(organizationId),
    options.parallel ? null : client.provisioners(organizationId),
  ]);
  if (!listing.workspaces)
    throw new DiagnosticError(listing.gaps.map((it) => ({ ...it, severity: "error" })));

  const fleetJudge = new Judge(deployment, subject);
  const all = listing.workspaces.filter(isSomeones);
  const selected = found && new Set(found.workspaces.map((it) => it.id));
  // A search such as `status:stopped` no longer finds the workspace that a killed run had started.
  const unfinished = await fleetJudge.unfinished(all.filter((it) => selected && !selected.has(it.id)));
  const workspaces = [...all.filter((it) => !selected || selected.has(it.id)), ...unfinished];
  const schedule = await fleetJudge.schedule(workspaces);

  const online = (provisioners ?? []).filter(({ status }) => status !== "offline").map(({ tags }) => tags);
  const plan: PlannedWaves = {
    subject,
    judge: fleetJudge,
    beganMs,
    workspaces,
    knownBuilds: new Set(
      all.filter((it) => it.latest_build.job.completed_at).map((it) => it.latest_build.id),
    ),
    schedule,
    parallel: options.parallel ?? defaultParallel({ provisioners: online, tags: subject.version.job.tags }),
  };

  const beyond = new Set(schedule.order.slice(schedule.waves.reduce((sum, size) => sum + size, 0)));
  const rows = workspaces.map((workspace, at) => {
    const ending: Ending = beyond.has(at)
      ? { result: "waiting", reasons: ["the last wave would be full"] }
      : { result: "updated", reasons: [] };
    return rowOf(workspace, endingOf(schedule.decisions[at]!) ?? ending);
  });
  const open = workspaces.filter((_, at) => rows[at]!.result !== "current");
  const isForbidden = !mayBuild && hasOthers({ ...listing, workspaces: open }, subject.userId);
  const diagnostics = isForbidden ? [forbidden(settings.dryRun), ...listing.gaps] : listing.gaps;
  const preview = reportOf(plan, rows, judge(diagnostics, ...(settings.strictness ?? [])));
  return { ...plan, settings, preview: { ...preview, dryRun: true }, hasWork: preview.counts.updated > 0 };
}

export async function carryOutRollout(
  deployment: Deployment,
  planned: PlannedRollout,
): Promise<RolloutReport> {
  const { subject, settings, preview } = planned;
  const waves = new Waves(deployment, planned);
  await waves.run();
  const { halt } = waves;
  const rows = [...waves.endings.values()].map((ending) => rowOf(ending.workspace, ending));
  const late = [...waves.errors, ...describeFailures(rows, subject, halt), ...describeHalt(halt, subject)];

  let rolledBackTo = null;
  if (halt === "failures" && subject.options.rollbackOnFailure && !deployment.signal.aborted) {
    try {
      const done = await rollBackFrom(deployment, subject.template.id, subject.version.id);
      rolledBackTo = done?.version ?? null;
      late.push(...(done?.diagnostics ?? []));
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      late.push(
        ...error.diagnostics.map((it) => ({ ...it, summary: `it was not rolled back: ${it.summary}` })),
      );
    }
  }
  return {
    ...reportOf(planned, rows, [...preview.diagnostics, ...judge(late, ...(settings.strictness ?? []))]),
    halted: halt === "failures" || halt === "activation",
    isComplete: halt === undefined,
    rolledBackTo,
  };
}

function rowOf({ id, name, owner_name: owner, latest_build }: Workspace, ending: Ending): RolledWorkspace {
  const { result, reasons, log } = ending;
  return { id, name, owner, from: latest_build.template_version_name, result, reasons, log };
}

function reportOf(plan: PlannedWaves, rows: RolledWorkspace[], diagnostics: Diagnostic[]): RolloutReport {
  const { template, version } = plan.subject;
  return {
    template: { id: template.id, name: template.name, organizationId: template.organization_id },
    version: { id: version.id, name: version.name },
    dryRun: false,
    waves: plan.schedule.waves,
    parallel: plan.parallel,
    counts: countResults(rows),
    workspaces: [...rows].sort((a, b) => a.owner.localeCompare(b.owner) || a.name.localeCompare(b.name)),
    halted: false,
    isComplete: true,
    rolledBackTo: null,
    diagnostics,
  };
}

function describeFailures(
  rows: RolledWorkspace[],
  { template, version }: Subject,
  halt?: Halt,
): Diagnostic[] {
  const failed = rows.filter(({ result }) => result === "failed" || result === "restored");
  if (failed.length === 0) return [];
  const lines = failed.slice(0, FAILURES_SHOWN).map(({ owner, name, result, reasons, log }) => {
    const fate = result === "restored" ? ["it was put back"] : [];
    return `${owner}/${name}: ${[...reasons, ...fate].join("; ")}${log ? `\n  ${log}` : ""}`;
  });
  if (failed.length > FAILURES_SHOWN) lines.push(`… and ${failed.length - FAILURES_SHOWN} more.`);
  if (halt === "failures")
    lines.push(`Fix the template or roll it back. To go on all the same, raise ${wordsFor("maxFailures")}.`);
  const whom = failed.length === 1 ? "1 workspace" : `${failed.length} workspaces`;
  const summary = `${whom} failed on version ${version.name} of ${template.name}${halt === "failures" ? ", so the rollout halted" : ""}`;
  return [{ severity: "error", code: "rollout-failed", summary, detail: lines.join("\n") }];
}

function describeHalt(halt: Halt | undefined, { template, version }: Subject): Diagnostic[] {
  if (halt === "interrupt") {
    const summary = `the rollout of ${template.name} was interrupted`;
    return [{ severity: "error", code: "interrupted", summary, detail: "Run it again to go on." }];
  }
  if (halt !== "activation" && halt !== "time") return [];
  const why = halt === "time" ? "its time was up" : `${version.name} is no longer the active version`;
  const summary = `the rollout of ${template.name} halted, since ${why}`;
  return [{ severity: "warning", code: "rollout-halted", summary, detail: "Run it again to go on." }];
}
