// What the page is given of an impact and of a review, and the report that holds it.
import { type Command, InvalidArgumentError } from "commander";
import { type Diagnostic, OUTCOMES } from "../../core/diagnostics.js";
import type { Impact } from "../../engine/gate/impact.js";
import type { Reviewed } from "../../engine/operations/review/index.js";
import { reportPage } from "../../preview/document.js";
import { sessionOf, withProblems } from "../../preview/readings.js";
import { unknownSecrets, withoutUnsafeFiles } from "../../preview/report.js";
import type { ReviewedTemplate, Session, ShownImpact } from "../../preview/session.js";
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
    .option("--names", "name the workspaces and their owners");
}

/** Gives the errors that keep it from being written, if there are any. */
export function writeReport(path: string, session: Session): Diagnostic[] {
  const refusals = unknownSecrets(session);
  if (refusals.length === 0) writeOut(path, reportPage(withoutUnsafeFiles(session)));
  return refusals;
}

/** A page that is served stays on this machine, so only a report goes without names. */
export function showImpact({ workspaces, causes, gaps }: Impact, { out, names }: PageOptions): ShownImpact {
  const shown = workspaces?.map(({ owner, name, version, outcome, reasons, automaticUpdates }) => ({
    ...{ version, outcome, reasons, automaticUpdates },
    name: names || out === undefined ? `${owner}/${name}` : undefined,
  }));
  return {
    workspaces: shown?.sort((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome)),
    causes: causes.map(({ risk, workspaces }) => ({ risk, count: workspaces.length })),
    gaps,
  };
}

export function sessionOfReview(
  all: Reviewed[],
  baseline: string | undefined,
  options: PageOptions,
): Session {
  const uses = new Map<string, number>();
  const templates = all.map(
    ({ name, status, outcome, settings, notes, diagnostics, sides, diff, impact }): ReviewedTemplate => {
      const use = uses.set(name, (uses.get(name) ?? 0) + 1).get(name)!;
      const readings = [
        ...(sides.before && sides.after ? [{ label: `${name} in ${baseline}`, original: sides.before }] : []),
        ...(sides.after ? [{ label: name, original: sides.after }] : []),
      ];
      const { sources } = withProblems(sessionOf(readings), diagnostics);
      const isPair = sources.length > 1 && !!diff && diff.files.length + diff.variables.length > 0;
      const session = {
        sources: isPair ? sources : sources.slice(-1),
        diff: isPair ? diff : undefined,
        impact: impact && showImpact(impact, options),
      };
      return {
        id: use > 1 ? `${name} (${use})` : name,
        status,
        outcome,
        settings,
        notes,
        diagnostics,
        session,
      };
    },
  );
  return { sources: [], review: { baseline, templates } };
}
