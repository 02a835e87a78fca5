import { basename, dirname, join } from "node:path";
import type { Command } from "commander";
import { type Diagnostic, DiagnosticError, failure, isError, throwOnErrors } from "../../core/index.js";
import { type Deployment, findTemplate, requireTemplate, type Template } from "../../engine/deployment.js";
import { errorsOf } from "../../engine/operations/diagnostics.js";
import {
  carryOutRollout,
  type PlannedRollout,
  planRollout,
  type RolloutReport,
} from "../../engine/operations/rollout.js";
import { everyTemplate, leftBehind } from "../../engine/operations/status.js";
import type { OwnFile } from "../../engine/own-file.js";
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
import { organizationOf } from "../flags/proposal.js";
import {
  readRollout,
  type RolloutFlags,
  rolloutStrictness,
  withOwnRollout,
  withRolloutOptions,
} from "../flags/rollout.js";
import { TEMPLATE_HELP, UsageError } from "../flags/values.js";
import { findOwnFile, foldersWithOwnFile, type FolderOptions, withFolderOption } from "../own-file/find.js";
import { readOwnFile } from "../own-file/read.js";
import { rolloutLines, rolloutPlanLines } from "../render/rollout.js";
import { print, printDiagnostics, printJson, printNote, visible } from "../render/terminal.js";
import { noTemplates, templateFolders } from "../repository.js";

interface Options extends LoginOptions, ChangeOptions, RolloutFlags, FolderOptions {
  all?: boolean | string;
}

interface Target {
  template: Template;
  ownFile?: OwnFile;
}

export function registerRollout(program: Command): void {
  const command = program
    .command("rollout")
    .description("move workspaces to their template's active version, as far as that is safe")
    .argument("[template]", TEMPLATE_HELP)
    .option(
      "--all [directory]",
      "the templates of a directory, as push --all has them; or else all that the token's user can see, or with --org those of one organization",
    )
    .action(run);
  withAcceptOption(withChangeOptions(withFolderOption(command)));
  withExamples(withLoginOptions(withRolloutOptions(command, { isOptional: false })), [
    "rollout docker --dry-run",
    "rollout docker --restart-idle 2h --answer image=ubuntu24 --bake 10m",
    "rollout --all ./templates --json",
  ]);
}

function run(reference: string | undefined, options: Options): Promise<void> {
  if ((reference === undefined) === !options.all) throw new UsageError("give either a template or --all");
  const wanted = readRollout({ ...options, rollout: true })!;
  const { all, dryRun } = options;
  const ownFile = reference === undefined ? undefined : findOwnFile(reference, options);
  return withDeployment(options, async (deployment) => {
    const { targets, unplanned } =
      reference === undefined
        ? await everyTarget(deployment, options)
        : {
            targets: [
              {
                template: await requireTemplate(deployment, reference, organizationOf(ownFile, options)),
                ownFile,
              },
            ],
            unplanned: [] as Diagnostic[],
          };
    const plans: PlannedRollout[] = [];
    for (const { template, ownFile } of targets) {
      const settings = {
        dryRun,
        strictness: rolloutStrictness(options, ownFile),
        isOneOfSeveral: !!all,
        ownAccept: ownFile?.rollout?.accept,
      };
      try {
        plans.push(await planRollout(deployment, template, withOwnRollout(wanted, ownFile), settings));
      } catch (error) {
        // One template that cannot be read must not hold back a fix for the others.
        if (!all || !(error instanceof DiagnosticError) || deployment.signal.aborted) throw error;
        unplanned.push(...about(template.name, error));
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

function about(name: string, error: unknown): Diagnostic[] {
  return errorsOf(error).map((it) => ({ ...it, summary: `${name}: ${it.summary}` }));
}

/** A template whose own file cannot be read is left out, since that file may narrow its rollout. */
async function everyTarget(deployment: Deployment, options: Options) {
  const named = typeof options.all === "string" ? options.all : undefined;
  const folders =
    named === undefined
      ? foldersWithOwnFile(options.directory)
      : templateFolders(named).map((name) => join(named, name));
  if (named !== undefined && folders.length === 0) throw noTemplates(named);
  if (named === undefined && folders.length > 0)
    printNote(visible(`Using the own files in ${dirname(folders[0]!)}`));

  const targets = new Map<string, Target>();
  if (named === undefined)
    for (const template of await everyTemplate(deployment, options.org))
      targets.set(template.id, { template });
  const unplanned: Diagnostic[] = [];
  for (const folder of folders) {
    const name = basename(folder);
    try {
      const ownFile = readOwnFile(folder);
      const find = named === undefined ? findTemplate : requireTemplate;
      const template = await find(deployment, name, organizationOf(ownFile, options));
      if (template) targets.set(template.id, { template, ownFile });
    } catch (error) {
      if (deployment.signal.aborted) throw error;
      unplanned.push(...about(name, error));
      for (const [id, { template }] of targets)
        if (template.name.toLowerCase() === name.toLowerCase()) targets.delete(id);
    }
  }
  return { targets: [...targets.values()], unplanned };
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
