import { compare as compareSnapshots } from "../core/snapshots.js";
import { reportOfPair } from "../report/pair.js";
import type { TemplateReport } from "../report/result.js";
import { templateOf, type Original, type Template } from "./model.js";

export interface Comparison {
  report: TemplateReport;
  before: Template;
  after: Template;
  /** One side does not say which files are executable, and is taken to agree with the other. */
  borrowsModes?: boolean;
}

/** For a page with no server. Its answer is that of `diff`. */
export function compare(before: Original, after: Original): Comparison {
  const report = reportOfPair({ ...compareSnapshots(before, after), after }, { name: "" });
  return {
    report,
    before: templateOf(before, after),
    after: templateOf(after, before, report.diagnostics),
    borrowsModes: before.lacksModes || after.lacksModes,
  };
}
