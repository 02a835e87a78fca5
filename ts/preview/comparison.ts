import { compare as compareSnapshots } from "../core/snapshots.js";
import { reportOfPair } from "../report/pair.js";
import type { TemplateReport } from "../report/result.js";
import { templateOf, type Original, type Template } from "./model.js";

export interface Comparison {
  report: TemplateReport;
  before: Template;
  after: Template;
}

/** For a page with no server. Its answer is that of `diff`. */
export function compare(before: Original, after: Original): Comparison {
  const report = reportOfPair({ ...compareSnapshots(before, after), after }, { name: "" });
  if (before.lacksModes || after.lacksModes)
    report.notes.push("The folder's executable bits are unknown, and taken to be those of the other side.");
  return {
    report,
    before: templateOf(before, after),
    after: { ...templateOf(after, before), problems: report.diagnostics },
  };
}
