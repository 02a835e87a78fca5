// A review as the workflow commands that mark lines in GitHub Actions.
import { type Diagnostic, isError, OUTCOMES, type Risk } from "../../core/index.js";
import { withoutSecrets } from "../../core/secrets.js";
import type { Reviewed } from "../../engine/operations/review/index.js";
import { fileOnDisk, pathInRepository } from "./github.js";
import { visibleLines } from "./terminal.js";

interface Annotation extends Pick<Diagnostic, "summary" | "detail" | "location"> {
  level: "error" | "warning" | "notice";
  title: string;
  /** The lowest is the worst. */
  rank: number;
}

function ofRisk({ outcome, summary, detail, gone, location }: Risk): Annotation {
  return {
    level: outcome === "fine" ? "notice" : "warning",
    title: outcome,
    rank: OUTCOMES.indexOf(outcome),
    summary,
    detail,
    location: gone ? undefined : location,
  };
}

/** Errors about harm come first. A warning about harm only repeats the risks, so it comes after them. */
function ofProblem(problem: Diagnostic): Annotation {
  const harm = OUTCOMES.findIndex((outcome) => problem.code === `workspace-${outcome}`);
  const rank = harm < 0 ? OUTCOMES.length : harm;
  return {
    ...problem,
    level: problem.severity,
    title: problem.code,
    rank: isError(problem) ? rank - OUTCOMES.length - 1 : OUTCOMES.length,
  };
}

function escape(text: string, special: RegExp): string {
  return visibleLines(withoutSecrets(text)).replace(special, encodeURIComponent);
}

function command(template: Reviewed, { level, title, summary, detail, location }: Annotation): string {
  const onDisk = location && fileOnDisk(template.directory, template.sides.after, location.file);
  const file = onDisk && pathInRepository(onDisk);
  const properties = Object.entries({
    file,
    line: file && location.line,
    title: `${template.name}: ${title}`,
  })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${escape(String(value), /[%\n:,]/g)}`);
  return `::${level} ${properties.join(",")}::${escape(`${summary}\n${detail}`.trim(), /[%\n]/g)}\n`;
}

/** A line for each risk and problem. GitHub keeps ten of each level, so the worst of all templates come first. */
export function renderAnnotations(all: Reviewed[]): string {
  const lines = all.flatMap((template) =>
    [...template.diagnostics.map(ofProblem), ...(template.diff?.risks ?? []).map(ofRisk)].map((it) => ({
      rank: it.rank,
      text: command(template, it),
    })),
  );
  return lines
    .sort((a, b) => a.rank - b.rank)
    .map(({ text }) => text)
    .join("");
}
