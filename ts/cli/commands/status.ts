import { type Command, Option } from "commander";
import { isError } from "../../core/index.js";
import { judge } from "../../core/strictness.js";
import { requireTemplate } from "../../engine/deployment.js";
import { everyTemplate, readStatus } from "../../engine/operations/status.js";
import type { TemplateStatus } from "../../report/fleet.js";
import { describeFleet } from "../fleet.js";
import { withExamples } from "../flags/help.js";
import { type LoginOptions, withDeployment, withLoginOptions } from "../flags/login.js";
import { JSON_HELP } from "../flags/values.js";
import { type PageOptions, withPageOptions, writeReport } from "../render/page.js";
import { paint, print, printDiagnostics, printJson, printNote, table, visible } from "../render/terminal.js";

interface Options extends LoginOptions, PageOptions {
  json?: boolean;
  csv?: boolean;
}

const COUNTS = ["workspaces", "current", "outdated", "failed", "cannotUpdate"] as const;
const RIGHT = { right: true };

export function registerStatus(program: Command): void {
  const command = program
    .command("status")
    .description("count the workspaces that are current, outdated, failed or unable to update")
    .argument("[templates...]", "each as name or organization/name (default: all, or those of --org)")
    .option("--json", JSON_HELP)
    .addOption(new Option("--csv", "print the counts as CSV, a row for each template").conflicts("json"))
    .action(run);
  withExamples(withLoginOptions(withPageOptions(command)), [
    "status",
    "status docker --json",
    "status --out fleet.html --names",
    "status --fail-on workspaces-failed,workspace-stuck",
  ]);
}

function run(references: string[], options: Options): Promise<void> {
  return withDeployment(options, async (deployment) => {
    const readAt = new Date().toISOString();
    const named = await Promise.all(references.map((it) => requireTemplate(deployment, it)));
    const wanted = named.length > 0 ? named : await everyTemplate(deployment, options.org);
    const status = await readStatus(deployment, [...new Map(wanted.map((it) => [it.id, it])).values()]);
    const { templates } = status;
    const diagnostics = judge(status.diagnostics, { failOn: options.failOn, silence: options.silence });
    if (options.out !== undefined) {
      const fleet = await describeFleet(deployment, status, options);
      writeReport(options.out, { session: { sources: [], fleet, coder: { readAt } }, sides: new Map() });
      printNote(`Wrote ${visible(options.out)}`);
    }
    if (options.json) printJson({ templates, diagnostics });
    else print(options.csv ? csvLines(templates) : textLines(templates));
    printDiagnostics(diagnostics);
    if (diagnostics.some(isError)) process.exitCode = 1;
  });
}

/** Coder's names hold only letters, digits and hyphens, so no cell needs quotes or can be a formula. */
function csvLines(templates: TemplateStatus[]): string[] {
  const rows = templates.map((it) => [it.name, it.organization, ...COUNTS.map((count) => it[count])]);
  return [["name", "organization", ...COUNTS], ...rows].map((row) => visible(row.join(",")));
}

function textLines(templates: TemplateStatus[]): string[] {
  if (templates.length === 0) return ["There is no template."];
  const hasOneHome = new Set(templates.map(({ organization }) => organization)).size === 1;
  const titleOf = (it: TemplateStatus) => (hasOneHome ? it.name : `${it.organization}/${it.name}`);
  const heading = ["TEMPLATE", "WORKSPACES", "CURRENT", "OUTDATED", "FAILED", "CANNOT UPDATE"];
  const rows = templates.map((it) => [titleOf(it), ...COUNTS.map((count) => String(it[count]))]);
  const inUse = templates.filter(({ workspaces }) => workspaces > 0 || templates.length === 1);
  return [
    ...table([heading, ...rows], [{}, ...COUNTS.map(() => RIGHT)]),
    ...inUse.flatMap((it) => ["", paint("bold", visible(titleOf(it))), ...detailLines(it)]),
  ];
}

function detailLines({ versions, options }: TemplateStatus): string[] {
  const rows = versions
    .filter(({ state, workspaces }) => workspaces > 0 || state !== "previous")
    .map(({ name, state, workspaces, failed }) => [name, state, String(workspaces), String(failed)]);
  const choices = Object.entries(options).map(([name, counts]) => {
    const uses = Object.entries(counts).map(([value, count]) => `${value} (${count})`);
    return visible(`${name}: ${uses.join(", ")}`);
  });
  const lines = table([["VERSION", "STATE", "WORKSPACES", "FAILED"], ...rows], [{}, {}, RIGHT, RIGHT]);
  return [...lines, ...choices].map((line) => `  ${line}`);
}
