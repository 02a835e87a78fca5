// push --all: every template of a directory.
import { type Diagnostic, isError, throwOnErrors } from "../../core/index.js";
import type { Deployment } from "../../engine/deployment.js";
import { type Pushed, type PushOptions, resultOf, withoutAttributes } from "../../engine/operations/push.js";
import {
  type Candidate,
  type CheckedTemplate,
  checkPushes,
  publishAll,
} from "../../engine/operations/push-all.js";
import { approve, type ChangeOptions } from "../flags/changes.js";
import type { Tested } from "../flags/testing.js";
import { summarize } from "../render/diff-text.js";
import { statusOf, wordFor } from "../render/push-text.js";
import {
  counted,
  print,
  printDiagnostics,
  printJson,
  printNote,
  table,
  visible,
} from "../render/terminal.js";
import { activationOf, type Sequel } from "./sequel.js";

interface Row extends CheckedTemplate {
  pushed?: Pushed;
  /** What the sequel adds to the JSON. */
  added?: object;
}

function about(name: string, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return withoutAttributes(diagnostics).map((it) => ({ ...it, summary: `${name}: ${it.summary}` }));
}

export async function pushAll(
  given: Deployment,
  candidates: Candidate[],
  options: PushOptions & ChangeOptions,
  sequel: Sequel,
  tested: Tested[],
): Promise<void> {
  // Logs side by side cannot be read, so an error brings its own.
  const report: Deployment["report"] = ({ kind, text, template }) =>
    kind !== "log" && printNote(template ? `${template}: ${text}` : text);
  const deployment = { ...given, report, showsLog: false };

  const { templates, diagnostics } = await checkPushes(deployment, candidates, options);
  for (const { name, planned, errors } of templates) {
    if (planned?.diff) printNote(visible(`${name}: ${summarize(planned.diff)}`));
    for (const note of planned?.notes ?? []) printNote(`${name}: ${note}`);
    printDiagnostics(about(name, planned?.diagnostics ?? errors));
  }
  throwOnErrors(diagnostics);
  printDiagnostics(diagnostics);
  for (const { planned } of templates)
    await sequel.check(deployment, planned?.prepared.template, planned?.ownFile);

  const steps = templates.flatMap(
    ({ name, planned }) =>
      planned?.prepared.plan.steps.map((it) => ({ ...it, reason: `${name}: ${it.reason}` })) ?? [],
  );
  const rows = new Map(
    templates.map((it): [CheckedTemplate, Row] => [
      it,
      { ...it, pushed: it.planned && resultOf(it.planned) },
    ]),
  );
  if (await approve(deployment, [...steps, ...sequel.steps], options)) {
    await publishAll(deployment, templates, (template, pushed) => {
      const errors = pushed.error?.diagnostics ?? [];
      rows.set(template, { ...template, pushed, errors });
      if (pushed.result.test) tested.push({ template: template.name, report: pushed.result.test });
      printDiagnostics(about(template.name, [...pushed.late, ...errors]));
    });
    // One after the other, since each takes its share of the provisioners.
    for (const row of rows.values()) {
      const activation = row.pushed && row.planned && activationOf(row.pushed, row.planned);
      if (deployment.signal.aborted) break;
      row.added = await sequel.run(deployment, activation && { ...activation, prefix: `${row.name}: ` });
    }
  }

  conclude([...rows.values()], diagnostics, options);
  if ([...rows.values()].some(({ errors }) => errors.some(isError))) process.exitCode = 1;
}

function conclude(rows: Row[], diagnostics: Diagnostic[], { json, dryRun = false }: ChangeOptions): void {
  if (json) {
    const templates = rows.map(({ name, planned, pushed, added, errors }) => ({
      name,
      status: statusOf(pushed, planned),
      ...pushed?.result,
      ...added,
      diagnostics: [...(pushed?.result.diagnostics ?? []), ...withoutAttributes(errors)],
      steps: pushed?.steps.map(({ action, reason }) => ({ kind: action.kind, reason })) ?? [],
    }));
    const changed = templates.some(({ steps }) => steps.length > 0);
    return printJson({ changed, dryRun, templates, diagnostics });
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
