// What two sources come to, with no workspaces known. `diff` and the page both ask this.
import type { Diagnostic } from "../core/api.js";
import { isError } from "../core/diagnostics.js";
import { checkSnapshot } from "../core/evaluated.js";
import { judgeHarm } from "../core/gate.js";
import type { compare, Snapshot } from "../core/snapshots.js";
import { judge, type Strictness } from "../core/strictness.js";
import type { TemplateFacts, TemplateReport } from "./result.js";
import { verdictOfTemplate } from "./verdict.js";

export interface PairTerms extends Strictness {
  /** The template's, which an acceptance may give. */
  name: string;
  accept?: readonly string[];
  /** Of reading the sources. */
  warnings?: Diagnostic[];
}

/** Unless there is an error, its one note says whether a push would publish. */
export function reportOfPair(
  { diff, diagnostics: doubts, after }: ReturnType<typeof compare> & { after: Snapshot },
  { name, accept = [], warnings = [], failOn, silence }: PairTerms,
): TemplateReport {
  const strictness = { failOn, silence };
  const harm = judgeHarm({
    stakes: "report",
    risks: diff.risks,
    accept,
    strictness: [strictness],
    template: name,
  });
  const accepted = harm.causes.filter(({ isAccepted }) => isAccepted).map(({ risk }) => risk.id);
  const problems = [...after.contents.diagnostics, ...checkSnapshot(after), ...warnings, ...doubts];
  const diagnostics = [...judge(problems, strictness), ...harm.diagnostics];
  const hasError = diagnostics.some(isError);
  const facts: TemplateFacts = {
    ...diff,
    name,
    status: hasError ? "error" : diff.publishes ? "changed" : "unchanged",
    outcome: harm.outcomes[0] ?? "fine",
    unchecked: null,
    staged: false,
    risks: diff.risks.map((it) => ({ ...it, accepted: accepted.includes(it.id) })),
    impact: null,
    settings: [],
    notes: hasError ? [] : [`This would ${diff.publishes ? "" : "not "}publish a new version.`],
    diagnostics,
  };
  return { ...facts, ...verdictOfTemplate(facts) };
}
