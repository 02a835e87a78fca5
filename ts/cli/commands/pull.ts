import type { Command } from "commander";
import type { Diagnostic } from "../../core/index.js";
import { openVersion } from "../../engine/stored.js";
import { templateJson } from "../flags/changes.js";
import { JSON_HELP, TEMPLATE_HELP, UsageError } from "../flags/values.js";
import { withExamples } from "../flags/help.js";
import { type LoginOptions, withDeployment, withLoginOptions } from "../flags/login.js";
import {
  counted,
  print,
  printDiagnostics,
  printJson,
  printNote,
  shellWord,
  visible,
} from "../render/terminal.js";
import { isGitData, readBack, writeTree } from "../output/tree.js";
import { passed } from "../../core/strictness.js";

interface PullOptions extends LoginOptions {
  version?: string;
  force?: boolean;
  json?: boolean;
}

export function registerPull(program: Command): void {
  const command = program
    .command("pull")
    .description("write a version's files to a folder")
    .argument("<template>", TEMPLATE_HELP)
    .argument("[directory]", "where to write them (default: the template's name)")
    .option("--version <version>", "a version's name or id, or latest (default: the active one)")
    .option("--force", "overwrite files that are there")
    .option("--json", JSON_HELP)
    .action(pull);
  withExamples(withLoginOptions(command), [
    "pull docker",
    "pull docker ./templates/docker --version v1.4 --force",
  ]);
}

async function pull(name: string, given: string | undefined, options: PullOptions): Promise<void> {
  if (given === "") throw new UsageError("the directory is empty; write . for the current one");
  const reference = options.version ? `${name}@${options.version}` : name;
  const { template, version, snapshot } = await withDeployment(options, (it) => openVersion(it, reference));
  const { contents } = snapshot;
  const directory = given ?? template.name;
  const files = contents.files.filter((file) => !isGitData(file));
  const excluded = [
    ...contents.excluded,
    ...contents.files
      .filter(isGitData)
      .map(({ path }) => ({ path, reason: "Git's own data is never written" })),
  ];
  const again = readBack(contents);
  const { include = [], maxArchiveBytes = null } = again.options;
  const doubts: Diagnostic[] = [];
  if (again.contents?.contentHash !== contents.contentHash) {
    doubts.push({
      severity: "warning",
      code: "not-reproducible",
      summary: `a push of these files would differ from version ${version.name}`,
      detail: `\`cdktf-coder diff coder:${template.name} DIRECTORY\` shows how.`,
    });
  }
  const diagnostics = passed(doubts, options);
  writeTree(directory, files, !!options.force);
  for (const { path, reason } of excluded) printNote(`Left out ${visible(path)}: ${reason}`);
  printDiagnostics(diagnostics);

  if (options.json) {
    return printJson({
      template: templateJson(template),
      version: { id: version.id, name: version.name, contentHash: contents.contentHash },
      directory,
      files: files.map(({ path, bytes, executable }) => ({ path, size: bytes.length, executable })),
      excluded,
      include,
      maxArchiveBytes,
      diagnostics,
    });
  }
  const flags = include.map((pattern) => `--include ${shellWord(pattern)}`);
  if (maxArchiveBytes) flags.push(`--max-archive-bytes ${maxArchiveBytes}`);
  const lines = [
    `Wrote ${counted(files.length, "file")} of ${template.name}, version ${version.name}, to ${directory}`,
  ];
  if (flags.length > 0) lines.push(`To push them all again, pass: ${flags.join(" ")}`);
  print(lines.map(visible));
}
