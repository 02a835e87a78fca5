import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { type Command, Option } from "commander";
import { type Diagnostic, DiagnosticError, isError } from "../../core/index.js";
import { noteSecrets } from "../../core/secrets.js";
import { emptySnapshot } from "../../core/snapshots.js";
import { compareWithModules } from "../../engine/operations/compare.js";
import { reportOf } from "../../engine/operations/review/report.js";
import { conclude } from "../../engine/operations/review/reviewed.js";
import { acceptancesOf } from "../../engine/own-file.js";
import { diffLines, summarize } from "../../report/diff.js";
import { commentOf } from "../../report/markdown.js";
import { reportOfPair } from "../../report/pair.js";
import { gitHubRepository } from "../render/github.js";
import { howToAccept } from "../render/summary.js";
import { append, readParameters } from "../flags/values.js";
import { withAcceptOption } from "../flags/changes.js";
import { withExamples } from "../flags/help.js";
import { ownFileOf } from "../flags/proposal.js";
import { isOfListedHarm, riskLines } from "../render/risk-text.js";
import {
  SOURCE_HELP,
  type OpenedSource,
  type SourceOptions,
  modulesFor,
  readSource,
  withModules,
  withSourceOptions,
} from "../flags/source.js";
import { counted, print, printDiagnostics, printJson, printNote, styled } from "../render/terminal.js";

interface DiffOptions extends SourceOptions {
  json?: boolean;
  markdown?: boolean;
  exitCode?: boolean;
  accept?: string[];
  parameter?: string[];
  classicParameterFlow?: boolean;
}

export function registerDiff(program: Command): void {
  const command = program
    .command("diff")
    .description(
      "compare two templates, and say whether the second would publish a new version, and whom it could hurt",
    )
    .argument("<before>", SOURCE_HELP)
    .argument(
      "<after>",
      "the same, and a folder's .cdktf-coder.yaml may accept risks; the flags below apply to both",
    )
    .option("--json", "print the result as JSON")
    .addOption(new Option("--markdown", "print a comment for a pull request").conflicts("json"))
    .option("--exit-code", "exit with 1 if a new version would be published")
    .option(
      "--parameter <name=value>",
      "show the risks of one workspace, which has this value (repeatable)",
      append,
    )
    .option(
      "--classic-parameter-flow",
      "judge values as Coder does with classic parameters, and not with dynamic ones",
    )
    .action(diff);
  withExamples(withSourceOptions(withAcceptOption(command)), [
    "diff release.tar.gz ./templates/docker",
    "diff coder:docker templates/docker --markdown > comment.md",
  ]);
}

/** A template that does not exist yet has nothing, so that the change which adds it can be reviewed. */
async function openBefore(
  text: string,
  options: DiffOptions,
): Promise<{ before: OpenedSource; missing: Diagnostic[] }> {
  try {
    return { before: await readSource(text, options), missing: [] };
  } catch (error) {
    const [problem] = error instanceof DiagnosticError ? error.diagnostics : [];
    if (problem?.code !== "template-not-found" || text.includes("@")) throw error;
    const detail = `Everything counts as new. ${problem.detail}`;
    return {
      before: { label: text, ...emptySnapshot() },
      missing: [{ ...problem, severity: "warning", detail }],
    };
  }
}

function folderOf(source: string): string | undefined {
  return statSync(source, { throwIfNoEntry: false })?.isDirectory() ? source : undefined;
}

async function diff(first: string, second: string, options: DiffOptions, command: Command): Promise<void> {
  if (first === "-" && second === "-") command.error("error: only one side can come from standard input");
  const parameters = options.parameter && readParameters(options.parameter);
  const { before, missing } = await openBefore(first, options);
  const after = await readSource(second, options);
  noteSecrets([before, after]);
  const directory = folderOf(second);
  const ownFile = directory === undefined ? undefined : ownFileOf(directory, options);
  const modules = modulesFor(options);
  const side = (snapshot: OpenedSource) => ({
    snapshot,
    withModules: () => withModules(snapshot, modules, options),
  });
  const { classicParameterFlow } = options;
  const compared = await compareWithModules(side(before), side(after), { parameters, classicParameterFlow });
  const { diff: result } = compared;

  const name = (before.origin ?? after.origin)?.templateName ?? basename(resolve(second));
  const accept = acceptancesOf(ownFile, options.accept);
  const pair = reportOfPair(compared, { ...options, name, accept, warnings: missing });
  const accepted = pair.risks.filter((it) => it.accepted).map(({ id }) => id);

  // A change that repairs a broken template is worth showing, so the old side's errors do not fail the command.
  const oldErrors = before.contents.diagnostics.filter(isError).length;
  const diagnostics = pair.diagnostics.filter((it) => isError(it) || !isOfListedHarm(it));
  const errors = diagnostics.filter(isError).length;
  if (options.json) {
    const [from, to] = [before, after].map(({ label, contents }) => ({
      source: label,
      contentHash: contents.contentHash || null,
    }));
    const { verdict, level, risks } = pair;
    printJson({ before: from, after: to, verdict, level, ...result, risks, diagnostics });
  } else if (options.markdown) {
    const reviewed = conclude(
      { name, directory, ownFile },
      {
        isNew: missing.length > 0,
        diff: result,
        outcome: pair.outcome,
        accepted,
        notes: [`Compared ${before.label} with ${after.label}`],
        diagnostics: pair.diagnostics,
        sides: compared,
        baseDirectory: folderOf(first),
      },
    );
    const report = reportOf({ templates: [reviewed] }, { repository: gitHubRepository() });
    print([commentOf(report, { command: "diff", howToAccept })]);
  } else {
    print(styled(diffLines(result)));
    if (result.risks.length > 0)
      print(styled([{ text: "" }, { text: "Risks", style: "bold" }, ...riskLines(result.risks, accepted)]));
    printNote([summarize(result), ...pair.notes].join(" "));
  }
  if (oldErrors > 0) printNote(`${before.label} has ${counted(oldErrors, "error")}, which inspect lists.`);
  printDiagnostics(diagnostics);
  if (errors > 0 || (options.exitCode && result.publishes)) process.exitCode = 1;
}
