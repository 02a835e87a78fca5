// push --all: every template of a directory.
import { type Diagnostic, isError } from "../../core/index.js";
import type { Deployment } from "../../engine/deployment.js";
import { withoutAttributes } from "../../engine/operations/diagnostics.js";
import { type Pushed, type PushOptions, resultOf } from "../../engine/operations/push.js";
import { type CheckedTemplate, checkPushes, publishAll } from "../../engine/operations/push-all.js";
import { conclude, worstFirst } from "../../engine/operations/review/reviewed.js";
import { summarize } from "../../report/diff.js";
import type { ReviewReport } from "../../report/result.js";
import { approve, type ChangeOptions, mayAsk } from "../flags/changes.js";
import type { Tested } from "../flags/testing.js";
import { printSummary } from "../render/summary.js";
import { statusOf, wordFor } from "../render/push-text.js";
import { counted, print, printJson, printNote, table, visible } from "../render/terminal.js";
import type { Member } from "../repository.js";
import { activationOf, type Sequel } from "./sequel.js";

interface Row extends CheckedTemplate {
  pushed?: Pushed;
  /** What the sequel adds to the JSON. */
  added?: object;
}

/** With the folders, so that each loss comes with the line for its template's own file. */
function summarizeRows(
  rows: Row[],
  members: Member[],
  diagnostics: Diagnostic[],
  sequel: Sequel,
): ReviewReport {
  const templates = rows.map(({ name, pushed, refused, errors }) => ({
    ...((pushed ?? (refused && resultOf(refused)))?.reviewed ??
      conclude({ name }, { diagnostics: [...errors] })),
    name,
    directory: members.find((it) => it.name === name)?.directory,
  }));
  return printSummary({ templates: worstFirst(templates), diagnostics }, sequel.reportOptions);
}

export async function pushAll(
  given: Deployment,
  members: Member[],
  options: PushOptions & ChangeOptions,
  sequel: Sequel,
  tested: Tested[],
): Promise<void> {
  const report: Deployment["report"] = ({ text, template }) =>
    printNote(template ? `${template}: ${text}` : text);
  const deployment = { ...given, report };

  const { templates, diagnostics } = await checkPushes(deployment, members, options);
  for (const { name, planned } of templates) {
    if (planned?.diff) printNote(visible(`${name}: ${summarize(planned.diff)}`));
    for (const note of planned?.notes ?? []) printNote(`${name}: ${note}`);
  }
  const rows = new Map(
    templates.map((it): [CheckedTemplate, Row] => [
      it,
      { ...it, pushed: it.planned && resultOf(it.planned) },
    ]),
  );
  const printRows = () => summarizeRows([...rows.values()], members, diagnostics, sequel);
  if (diagnostics.some(isError)) {
    if (options.json) printJson({ diagnostics });
    printRows();
    process.exitCode = 1;
    return;
  }
  for (const { planned } of templates)
    await sequel.check(deployment, planned?.prepared.template, planned?.ownFile);

  const steps = templates.flatMap(
    ({ name, planned }) =>
      planned?.prepared.plan.steps.map((it) => ({ ...it, reason: `${name}: ${it.reason}` })) ?? [],
  );
  if (steps.length > 0 && !options.dryRun && mayAsk(options)) printRows();
  if (await approve(deployment, [...steps, ...sequel.steps], options)) {
    await publishAll(deployment, templates, (template, pushed) => {
      const errors = pushed.error?.diagnostics ?? [];
      rows.set(template, { ...template, pushed, errors });
      if (pushed.result.test) tested.push({ template: template.name, report: pushed.result.test });
    });
    // One after the other, since each takes its share of the provisioners.
    for (const row of rows.values()) {
      const activation = row.pushed && row.planned && activationOf(row.pushed, row.planned);
      if (deployment.signal.aborted) break;
      row.added = await sequel.run(deployment, activation && { ...activation, prefix: `${row.name}: ` });
    }
  }

  printResults([...rows.values()], printRows(), options);
  if ([...rows.values()].some(({ errors }) => errors.some(isError))) process.exitCode = 1;
}

function printResults(rows: Row[], report: ReviewReport, { json, dryRun = false }: ChangeOptions): void {
  if (json) {
    const summaries = new Map(
      report.templates.map(({ name, verdict, risks, impact }) => [name, { verdict, risks, impact }]),
    );
    const templates = rows.map(({ name, planned, pushed, added, errors }) => ({
      name,
      status: statusOf(pushed, planned),
      ...pushed?.result,
      ...summaries.get(name),
      ...added,
      diagnostics: [...(pushed?.result.diagnostics ?? []), ...withoutAttributes(errors)],
      steps: pushed?.steps.map(({ action, reason }) => ({ kind: action.kind, reason })) ?? [],
    }));
    const changed = templates.some(({ steps }) => steps.length > 0);
    return printJson({
      changed,
      dryRun,
      verdict: report.verdict,
      templates,
      diagnostics: report.diagnostics,
    });
  }
  const words = rows.map(({ pushed, planned }) => wordFor(statusOf(pushed, planned), dryRun));
  const lines = rows.map(({ name, pushed, errors }, at) => {
    const warnings = pushed?.result.diagnostics.length;
    const note = errors.find(isError)?.summary ?? (warnings ? counted(warnings, "warning") : "");
    return [name, words[at]!, pushed?.result.version.name ?? "", note];
  });
  const counts = [...new Set(words)]
    .sort()
    .map((word) => `${words.filter((it) => it === word).length} ${word}`);
  print([
    ...table([["TEMPLATE", "RESULT", "VERSION", "NOTE"], ...lines]),
    "",
    `${counted(rows.length, "template")}: ${counts.join(", ")}.${dryRun ? " Nothing was written." : ""}`,
  ]);
}
