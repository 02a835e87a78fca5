// What a plan would do, in the words of a review.
//
// It is a warning and no attribute. Terraform plans again during apply and refuses any value that differs, while
// workspaces come and go. And an attribute would keep the changed lines in the state.
import type { Diagnostic, FileChange, Hunk } from "../../core/index.js";
import { judge, type Strictness } from "../../core/strictness.js";
import { reportOf } from "../../engine/operations/review/report.js";
import { conclude, type Findings } from "../../engine/operations/review/reviewed.js";
import { planText } from "../../report/plan.js";
import type { Values } from "../protocol/index.js";
import { isSet, objects, strings, text } from "./attributes.js";
import { INLINE_ATTRIBUTES } from "./source.js";

const MASK = "(sensitive)";
const LINES_WITHHELD =
  "The lines are left to Terraform, which alone knows whether inline contents are sensitive";

/** Terraform does not tell a provider which values are sensitive, so the text of any token may be. */
export function possibleSecrets(config: Values, prior: Values | null): string[] {
  const entries = [...objects(config.versions), ...objects(prior?.versions)];
  return entries.flatMap((it) => [
    ...Object.values(strings(it.tokens)),
    ...Object.values(strings(it.sensitive_tf_vars)),
  ]);
}

function hasInlineContents(state: Values): boolean {
  const names = INLINE_ATTRIBUTES.filter((name) => name !== "tokens");
  return objects(state.versions).some((entry) => names.some((name) => isSet(entry[name])));
}

/** A line that gives way to one with a secret may hold the earlier secret, which only Coder knows. */
function withoutRotatedSecrets(file: FileChange): FileChange {
  const screened = (hunk: Hunk): Hunk => {
    if (!hunk.lines.some(({ kind, text }) => kind === "added" && text.includes(MASK))) return hunk;
    const lines = hunk.lines.map((it) =>
      it.kind === "removed" && !it.text.includes(MASK) ? { ...it, text: MASK } : it,
    );
    return { ...hunk, lines };
  };
  return { ...file, hunks: file.hunks.map(screened) };
}

/** A summary can be silenced, but fails no run. */
export function unlessSilenced(summaries: Diagnostic[], levels: Strictness[]): Diagnostic[] {
  return judge(summaries, ...levels.map(({ silence }) => ({ silence })));
}

export function summaryOf(
  config: Values,
  prior: Values | null,
  findings: Findings,
  levels: Strictness[],
): Diagnostic[] {
  const { diff, notes = [], settings = [] } = findings;
  const isWithheld = !!diff?.files.length && [config, prior ?? {}].some(hasInlineContents);
  const reviewed = conclude(
    { name: text(config.name) ?? "" },
    {
      ...findings,
      diff: diff && {
        ...diff,
        variables: [],
        files: isWithheld ? [] : diff.files.map(withoutRotatedSecrets),
      },
      settings: [],
      notes: [
        ...notes,
        ...(prior && settings.length > 0 ? [`Change ${settings.map(({ name }) => name).join(", ")}`] : []),
        ...(isWithheld ? [LINES_WITHHELD] : []),
      ],
    },
  );
  const report = reportOf({ templates: [reviewed] });
  const summary = `summary of the plan. ${report.templates[0]!.verdict}`;
  return unlessSilenced(
    [{ severity: "warning", code: "plan-summary", summary, detail: planText(report) }],
    levels,
  );
}

/** For an update that has no step, such as the first one after an import. */
export function summaryOfStateOnly(levels: Strictness[]): Diagnostic[] {
  const summary = "summary of the plan. Safe (nothing is written to Coder).";
  const detail = "  - Record the configuration in Terraform's state; no version is built or activated";
  return unlessSilenced([{ severity: "warning", code: "plan-summary", summary, detail }], levels);
}
