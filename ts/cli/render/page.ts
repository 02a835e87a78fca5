// What the page is given of an impact and of a review, and the report that holds it.
import { type Command, InvalidArgumentError } from "commander";
import { type Diagnostic, OUTCOMES } from "../../core/diagnostics.js";
import type { Impact } from "../../engine/gate/impact.js";
import type { Reviewed } from "../../engine/operations/review/index.js";
import { reportPage } from "../../preview/document.js";
import { type Showing, showingOf } from "../../preview/readings.js";
import { shareableSession, unknownSecrets } from "../../preview/report.js";
import type { ReviewedTemplate, ShownImpact } from "../../preview/session.js";
import type { ReviewReport } from "../../report/result.js";
import { writeOut } from "../output/files.js";

export interface PageOptions {
  out?: string;
  names?: boolean;
}

function htmlFile(path: string): string {
  if (/\.html?$/i.test(path)) return path;
  throw new InvalidArgumentError("It takes a name that ends in .html.");
}

export function withPageOptions(command: Command): Command {
  return command
    .option("-o, --out <file.html>", "write one self-contained page, without secret values", htmlFile)
    .option("--names", "name the workspaces and their owners in a report");
}

/** Gives the errors that keep it from being written, if there are any. */
export function writeReport(path: string, showing: Showing): Diagnostic[] {
  const refusals = unknownSecrets(showing.session);
  if (refusals.length === 0) writeOut(path, reportPage(shareableSession(showing)));
  return refusals;
}

/** A page that is served stays on this machine, so only a report goes without names. */
export function showImpact({ workspaces, causes, gaps }: Impact, { out, names }: PageOptions): ShownImpact {
  const shown = workspaces?.map(({ owner, name, version, outcome, reasons, automaticUpdates }) => ({
    version,
    outcome,
    reasons,
    automaticUpdates,
    name: names || out === undefined ? `${owner}/${name}` : undefined,
  }));
  return {
    workspaces: shown?.sort((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome)),
    causes: causes.map((it) => ({ ...it.risk, accepted: it.isAccepted, count: it.workspaces.length })),
    gaps,
  };
}

/** @param report Of these templates, in their order. */
export function showReview(
  all: readonly Reviewed[],
  report: ReviewReport,
  baseline: string | undefined,
  options: PageOptions,
): Showing {
  const uses = new Map<string, number>();
  const allSides: Showing["sides"] = new Map();
  const templates = all.map(({ name, status, sides, impact, classicParameterFlow }, at): ReviewedTemplate => {
    const use = uses.set(name, (uses.get(name) ?? 0) + 1).get(name)!;
    const id = use > 1 ? `${name} (${use})` : name;
    const readings = [
      ...(sides.before && sides.after ? [{ label: `${name} in ${baseline}`, original: sides.before }] : []),
      ...(sides.after ? [{ label: name, original: sides.after }] : []),
    ].map((it) => ({ ...it, isWatched: options.out === undefined }));
    const answer = {
      report: report.templates[at]!,
      impact: impact && showImpact(impact, options),
      classicParameterFlow,
    };
    const shown = showingOf(readings, answer, {});
    for (const own of shown.sides.values()) allSides.set(id, own);
    const isPair = status !== "unchanged" && answer.report.publishes !== null;
    return { id, session: { ...answer, sources: shown.session.sources.slice(isPair ? 0 : -1) } };
  });
  return { session: { sources: [], review: { ...report, baseline, templates } }, sides: allSides };
}
