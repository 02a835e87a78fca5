import type { Command } from "commander";
import { type Diagnostic, DiagnosticError, failure, isError, throwOnErrors } from "../../core/index.js";
import { type Deployment, requireTemplate, type Template } from "../../engine/deployment.js";
import {
  carryOutRollout,
  type PlannedRollout,
  planRollout,
  type RolloutReport,
} from "../../engine/operations/rollout.js";
import { everyTemplate, leftBehind } from "../../engine/operations/status.js";
import { countResults } from "../../engine/rollout/report.js";
import {
  type ChangeOptions,
  confirm,
  mayAsk,
  withAcceptOption,
  withChangeOptions,
} from "../flags/changes.js";
import { withExamples } from "../flags/help.js";
import { type LoginOptions, withDeployment, withLoginOptions } from "../flags/login.js";
import { readRollout, type RolloutFlags, withRolloutOptions } from "../flags/rollout.js";
import { TEMPLATE_HELP, UsageError } from "../flags/values.js";
import { rolloutLines, rolloutPlanLines } from "../render/rollout.js";
import { print, printDiagnostics, printJson, printNote, visible } from "../render/terminal.js";

interface Options extends LoginOptions, ChangeOptions, RolloutFlags {
  all?: boolean;
}

export function registerRollout(program: Command): void {
  const command = program
    .command("rollout")
    .description("move workspaces to their template's active version, as far as that is safe")
    .argument("[template]", TEMPLATE_HELP)
    .option("--all", "every template that the token's user can see, or with --org those of one organization")
    .action(run);
  withAcceptOption(withChangeOptions(command));
  withExamples(withLoginOptions(withRolloutOptions(command, { isOptional: false })), [
    "rollout docker --dry-run",
    "rollout docker --restart-idle 2h --answer image=ubuntu24 --bake 10m",
    "rollout --all --json",
  ]);
}

function run(reference: string | undefined, options: Options): Promise<void> {
  if ((reference === undefined) === !options.all) throw new UsageError("give either a template or --all");
  const wanted = readRollout({ ...options, rollout: true })!;
  const { all, dryRun, failOn, silence } = options;
  const settings = { dryRun, strictness: [{ failOn, silence }], isOneOfSeveral: all };
  return withDeployment(options, async (deployment) => {
    const templates: Template[] =
      reference === undefined
        ? await everyTemplate(deployment, options.org)
        : [await requireTemplate(deployment, reference)];
    const plans: PlannedRollout[] = [];
    const unplanned: Diagnostic[] = [];
    for (const template of templates) {
      try {
        plans.push(await planRollout(deployment, template, wanted, settings));
      } catch (error) {
        // One template that cannot be read must not hold back a fix for the others.
        if (!all || !(error instanceof DiagnosticError) || deployment.signal.aborted) throw error;
        unplanned.push(
          ...error.diagnostics.map((it) => ({ ...it, summary: `${template.name}: ${it.summary}` })),
        );
      }
    }
    const warnings = new Map(plans.flatMap((it) => it.preview.diagnostics).map((it) => [it.summary, it]));
    throwOnErrors([...warnings.values()]);
    printDiagnostics([...warnings.values(), ...unplanned]);
    if (!dryRun) await approve(deployment, plans, options);

    const reports: RolloutReport[] = [];
    for (const plan of plans) {
      if (deployment.signal.aborted && reports.some(({ isComplete }) => !isComplete)) break;
      reports.push(dryRun ? showPreview(plan, options) : await carryOut(deployment, plan, options));
    }
    const diagnostics = [...unplanned, ...reports.flatMap((it) => it.diagnostics)];
    const counts = countResults(reports.flatMap((it) => it.workspaces));
    if (options.json)
      printJson(all ? { dryRun: !!dryRun, counts, templates: reports, diagnostics } : reports[0]);
    if (diagnostics.some(isError)) process.exitCode = 1;
  });
}

async function approve({ signal }: Deployment, plans: PlannedRollout[], options: Options): Promise<void> {
  const previews = plans.filter(({ hasWork }) => hasWork).map(({ preview }) => preview);
  if (previews.length === 0 || !mayAsk(options)) return;
  printNote(previews.map((preview) => `${rolloutPlanLines(preview).join("\n")}\n`).join("\n"));
  if (!(await confirm("Go ahead?", signal)))
    throw failure("declined", "stopped at the prompt, with nothing written");
}

function showPreview({ preview }: PlannedRollout, { json, all }: Options): RolloutReport {
  if (!json) print([...rolloutPlanLines(preview), ...(all ? [""] : [])]);
  return preview;
}

async function carryOut(deployment: Deployment, plan: PlannedRollout, options: Options) {
  const { template, version, diagnostics: shown } = plan.preview;
  const heading = visible(`${template.name}, version ${version.name}`);
  if (options.all && plan.hasWork) printNote(`Rolling out ${heading}`);
  const report = await carryOutRollout(deployment, plan);
  const [counts = "", ...reasons] = rolloutLines(report);
  if (!options.json) print(options.all ? [`${heading}: ${counts}`, ...reasons, ""] : [counts, ...reasons]);
  printDiagnostics(report.diagnostics.filter((it) => !shown.includes(it)));
  const note = report.rolledBackTo && (await leftBehind(deployment, template));
  if (note) printNote(note);
  return report;
}
