// A report on a terminal: all of it for `review`, and what needs a reader's eye for a push.
import { wordsFor } from "../../core/words.js";
import { reportOf, type ReportOptions } from "../../engine/operations/review/report.js";
import type { Level, ReviewReport } from "../../report/result.js";
import { changeSection, describeChange, diffSection, findingSections } from "../../report/sections.js";
import { textOf } from "../../report/text.js";
import { describeWorkspaces } from "../../report/verdict.js";
import { counted, type Style, type StyledLine, visible } from "../../report/words.js";
import { print, styled, table } from "./terminal.js";

const STYLES: Record<Level, Style> = {
  blocked: "red",
  loss: "yellow",
  caution: "yellow",
  unchecked: "cyan",
  safe: "green",
  unchanged: "bold",
};

export function howToAccept(accept: string): string {
  return wordsFor("howToAccept", accept);
}

function verdictLine({ verdict, level }: ReviewReport): StyledLine {
  return { text: visible(verdict), style: STYLES[level] };
}

function overview({ templates }: ReviewReport): string[] {
  const rows = templates.map((it) => [it.name, it.status, describeChange(it), describeWorkspaces(it)]);
  const counts = [...new Set(templates.map(({ status }) => status))].map(
    (status) => `${templates.filter((it) => it.status === status).length} ${status}`,
  );
  return [
    ...table([["TEMPLATE", "STATUS", "CHANGE", "WORKSPACES"], ...rows]),
    "",
    `${counted(templates.length, "template")}: ${counts.join(", ")}.`,
  ];
}

/** Without the diagnostics of the run, which go to stderr. */
export function reviewLines(report: ReviewReport): string[] {
  const findings = findingSections({ ...report, diagnostics: [] }, howToAccept);
  const sections = [...findings, changeSection(report), diffSection(report)];
  return [...styled([verdictLine(report), ...textOf(sections)]), "", ...overview(report)];
}

export function printVerdict(report: ReviewReport): void {
  print(styled([verdictLine(report)], process.stderr), process.stderr);
}

/** Prints the verdict of a push and what it found to stderr, and gives the report. */
export function printSummary(review: Parameters<typeof reportOf>[0], options?: ReportOptions): ReviewReport {
  const report = reportOf(review, options);
  const findings = textOf(findingSections(report, howToAccept), { isNamed: report.templates.length > 1 });
  const lines = [
    ...(report.level === "unchanged" ? [] : [{ text: "" }, verdictLine(report)]),
    ...findings,
    ...(findings.length > 0 ? [{ text: "" }] : []),
  ];
  print(styled(lines, process.stderr), process.stderr);
  return report;
}
