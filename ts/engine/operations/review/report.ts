// What was reviewed as plain data: no secret, and no name of a workspace unless it is asked for.
import { join } from "node:path";
import type { Diagnostic, Location, Risk } from "../../../core/index.js";
import { OWN_FILE } from "../../../core/own-file.js";
import type { RolloutOptions } from "../../../core/rollout.js";
import { secretsOf, withoutSecrets } from "../../../core/secrets.js";
import { isNote, lineOf, subjectOf } from "../../../report/harms.js";
import type { ImpactReport, Paste, ReviewReport, ShownRisk, TemplateFacts } from "../../../report/result.js";
import { verdictOfRun, verdictOfTemplate } from "../../../report/verdict.js";
import { countOutcomes } from "../../../report/words.js";
import type { AffectedWorkspace } from "../../gate/index.js";
import type { Reviewed } from "./reviewed.js";

/** The repository that the templates are in. */
export interface Repository {
  /** From its root. */
  pathOf(path: string): string;
  /** `isGone` says that the location is in the earlier side. */
  urlOf(template: Reviewed, location: Location, isGone: boolean): string | undefined;
}

export interface ReportOptions {
  /** List the workspaces and their owners under each cause. */
  names?: boolean;
  repository?: Repository;
  /** The options of the rollout that follows in this run, if one does. */
  rolloutOf?: (file: Reviewed["ownFile"]) => RolloutOptions | undefined;
}

function isLeftTo({ answer = {}, carry = {} }: RolloutOptions = {}, risk: Risk): boolean {
  if (risk.renamedTo) return carry[subjectOf(risk)] === risk.renamedTo;
  return risk.outcome === "asks" && !!risk.asksFor?.some((name) => Object.hasOwn(answer, name));
}

function pasteFor(accept: string, template: Reviewed, repository?: Repository): Paste | undefined {
  const { directory, ownFile, isInStack } = template;
  const quoted = JSON.stringify(accept);
  if (isInStack)
    return { into: "the props of its CoderTemplate", language: "ts", text: `accept: [${quoted}],` };
  const path = ownFile?.path ?? (directory && join(directory, OWN_FILE));
  if (!path) return undefined;
  // The file may repeat this key, so the same lines do whatever it holds already.
  const text = `accept:\n  - ${/^[\w.:@-]+$/.test(accept) ? accept : quoted}`;
  return { into: `\`${repository?.pathOf(path) ?? path}\``, language: "yaml", text };
}

function shownRisk(
  risk: Risk,
  accepted: boolean,
  template: Reviewed,
  { repository, rolloutOf }: ReportOptions,
): ShownRisk {
  const { location, isGone } = lineOf(risk);
  return {
    ...risk,
    accepted,
    addedAcceptance: template.addedAcceptances?.get(risk.id),
    leftToRollout: isLeftTo(rolloutOf?.(template.ownFile), risk) || undefined,
    paste: accepted || isNote(risk) ? undefined : pasteFor(risk.accept, template, repository),
    url: location && repository?.urlOf(template, location, isGone),
  };
}

export function describeWorkspace(workspace: AffectedWorkspace): string {
  const { owner, name, version, automaticUpdates, dormant } = workspace;
  return [
    `${owner}/${name}, on ${version}`,
    automaticUpdates && "updates automatically",
    dormant && "dormant",
  ]
    .filter(Boolean)
    .join(", ");
}

function impactOf(template: Reviewed, options: ReportOptions): ImpactReport | null {
  const { impact, requiresActiveVersion = false } = template;
  if (!impact?.workspaces) return null;
  const isUnread =
    impact.diagnostics.some(({ code }) => code === "workspaces-unread") ||
    impact.causes.some(({ risk }) => risk.code === "unreadable");
  return {
    counts: countOutcomes(impact.workspaces),
    causes: impact.causes.map(({ risk, isAccepted, newCount, workspaces }) => ({
      ...shownRisk(risk, isAccepted, template, options),
      count: workspaces.length,
      newCount,
      automaticCount: workspaces.filter((it) => it.automaticUpdates).length,
      names: options.names ? workspaces.map(describeWorkspace).sort() : undefined,
    })),
    complete: impact.gaps.length === 0 && !isUnread,
    requiresActiveVersion,
  };
}

function factsOf(template: Reviewed, options: ReportOptions): TemplateFacts {
  const { name, status, outcome, diff, accepted, sides } = template;
  // The core has screened the rest. Once a text is clipped or escaped, a secret in it may not be found.
  const said = { notes: template.notes, diagnostics: template.diagnostics, settings: template.settings };
  const isSilent = Object.values(said).every(({ length }) => length === 0);
  const { notes, diagnostics, settings } = withoutSecrets(
    said,
    isSilent ? [] : secretsOf([sides.before, sides.after]),
  );
  return {
    name,
    status,
    outcome,
    unchecked: template.unchecked ?? null,
    staged: template.isStaged ?? false,
    settings,
    notes,
    diagnostics: diagnostics.map((it) => ({
      ...it,
      url: it.location && options.repository?.urlOf(template, it.location, false),
    })),
    publishes: diff?.publishes ?? null,
    files: diff?.files ?? [],
    variables: diff?.variables ?? [],
    risks: diff?.risks.map((risk) => shownRisk(risk, accepted.includes(risk.id), template, options)) ?? [],
    impact: impactOf(template, options),
  };
}

/** What `review --json` prints. `diagnostics` are those that concern no one template. */
export function reportOf(
  { templates, diagnostics = [] }: { templates: readonly Reviewed[]; diagnostics?: Diagnostic[] },
  options: ReportOptions = {},
): ReviewReport {
  const all = templates.map((it) => factsOf(it, options));
  return {
    ...verdictOfRun(all, diagnostics),
    templates: all.map((it) => ({ ...it, ...verdictOfTemplate(it) })),
    diagnostics,
  };
}
