// push --all: every template of a directory, checked first and then built side by side.
import pLimit from "p-limit";
import { type Diagnostic, isError } from "../../core/index.js";
import { apply } from "../../engine/apply.js";
import type { Deployment } from "../../engine/deployment.js";
import { approve, type ChangeOptions } from "../flags/changes.js";
import { summarize } from "../render/diff-text.js";
import { type ProposalOptions, withoutAttributes } from "../flags/proposal.js";
import { checkPush, type PlannedPush, type Pushed, resultOf } from "../publishing.js";
import { errorsOf, type Member } from "../repository.js";
import {
  counted,
  print,
  printDiagnostics,
  printJson,
  printNote,
  table,
  visible,
} from "../render/terminal.js";
import type { Tested } from "../flags/testing.js";

const PARALLEL_CHECKS = 16;
/** Coder queues the builds itself. This only bounds how many are polled. */
const PARALLEL_BUILDS = 64;

interface Row {
  name: string;
  planned?: PlannedPush;
  pushed?: Pushed;
  errors: readonly Diagnostic[];
}

function about(name: string, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return withoutAttributes(diagnostics).map((it) => ({ ...it, summary: `${name}: ${it.summary}` }));
}

export async function pushAll(
  given: Deployment,
  members: Member[],
  options: ProposalOptions & ChangeOptions,
  tested: Tested[],
): Promise<void> {
  // Logs side by side cannot be read, so an error brings its own.
  const report: Deployment["report"] = ({ kind, text, template }) =>
    kind !== "log" && printNote(template ? `${template}: ${text}` : text);
  const deployment = { ...given, report, showsLog: false };

  const rows = await pLimit(PARALLEL_CHECKS).map(
    members,
    async ({ name, proposal, errors }): Promise<Row> => {
      try {
        return { name, errors, planned: proposal && (await checkPush(deployment, name, proposal, options)) };
      } catch (error) {
        return { name, errors: errorsOf(error) };
      }
    },
  );
  for (const { name, planned, errors } of rows) {
    if (planned?.diff) printNote(visible(`${name}: ${summarize(planned.diff)}`));
    for (const note of planned?.notes ?? []) printNote(`${name}: ${note}`);
    printDiagnostics(about(name, planned?.diagnostics ?? errors));
  }

  const steps = rows.flatMap(
    ({ name, planned }) =>
      planned?.prepared.plan.steps.map((it) => ({ ...it, reason: `${name}: ${it.reason}` })) ?? [],
  );
  const isApproved = await approve(deployment, steps, options);
  await pLimit(PARALLEL_BUILDS).map(rows, async (row) => {
    const { name, planned } = row;
    if (!planned) return;
    const hasWork = isApproved && planned.prepared.plan.steps.length > 0;
    row.pushed = resultOf(planned, hasWork ? await apply(deployment, planned.prepared) : undefined);
    row.errors = row.pushed.error?.diagnostics ?? [];
    if (row.pushed.result.test) tested.push({ template: name, report: row.pushed.result.test });
    printDiagnostics(about(name, [...row.pushed.late, ...row.errors]));
  });

  conclude(rows, options);
  if (rows.some(({ errors }) => errors.some(isError))) process.exitCode = 1;
}

function statusOf({ pushed, planned }: Row) {
  if (!pushed || pushed.error) return "failed";
  const { created, active } = pushed.result;
  if (pushed.steps.length === 0) return active || !planned?.entry.active ? "unchanged" : "held";
  return created ? "created" : active ? "published" : "staged";
}

function conclude(rows: Row[], { json, dryRun = false }: ChangeOptions): void {
  if (json) {
    const templates = rows.map((row) => ({
      name: row.name,
      status: statusOf(row),
      ...row.pushed?.result,
      diagnostics: [...(row.pushed?.result.diagnostics ?? []), ...withoutAttributes(row.errors)],
      steps: row.pushed?.steps.map(({ action, reason }) => ({ kind: action.kind, reason })) ?? [],
    }));
    return printJson({ changed: templates.some(({ steps }) => steps.length > 0), dryRun, templates });
  }
  const lines = rows.map((row) => {
    const { name, pushed, errors } = row;
    const warnings = pushed?.result.diagnostics.length;
    const note = errors.find(isError)?.summary ?? (warnings ? counted(warnings, "warning") : "");
    return [name, statusOf(row), pushed?.result.version.name ?? "", note];
  });
  const statuses = rows.map(statusOf);
  const counts = [...new Set(statuses)]
    .sort()
    .map((status) => `${statuses.filter((it) => it === status).length} ${status}`);
  print([
    ...table([["TEMPLATE", dryRun ? "WOULD BE" : "RESULT", "VERSION", "NOTE"], ...lines]),
    "",
    `${counted(rows.length, "template")}: ${counts.join(", ")}.${dryRun ? " Nothing was written." : ""}`,
  ]);
}
