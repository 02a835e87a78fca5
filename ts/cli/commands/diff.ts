import { type Command, Option } from "commander";
import { isError } from "../../core/index.js";
import { compare } from "../../core/snapshots.js";
import { judge } from "../../core/strictness.js";
import { renderMarkdown } from "../diff-markdown.js";
import { renderDiff, summarize, verdict } from "../diff-text.js";
import { withExamples } from "../help.js";
import { SOURCE_HELP, type SourceOptions, openSource, withSourceOptions } from "../source.js";
import { counted, print, printDiagnostics, printJson, printNote } from "../terminal.js";

interface DiffOptions extends SourceOptions {
  json?: boolean;
  markdown?: boolean;
  exitCode?: boolean;
}

export function registerDiff(program: Command): void {
  const command = program
    .command("diff")
    .description("compare two templates, and say whether the second would publish a new version")
    .argument("<before>", SOURCE_HELP)
    .argument("<after>", "the same; the flags below apply to both")
    .option("--json", "print the result as JSON")
    .addOption(new Option("--markdown", "print a comment for a pull request").conflicts("json"))
    .option("--exit-code", "exit with 1 if a new version would be published")
    .action(diff);
  withExamples(withSourceOptions(command), [
    "diff release.tar.gz ./templates/docker",
    "diff coder:docker templates/docker --markdown > comment.md",
  ]);
}

async function diff(first: string, second: string, options: DiffOptions, command: Command): Promise<void> {
  if (first === "-" && second === "-") command.error("error: only one side can come from standard input");
  const before = await openSource(first, options);
  const after = await openSource(second, options);
  const { diff: result, diagnostics: doubts } = compare(before, after);

  // A change that repairs a broken template is worth showing, so the old side's errors do not fail the command.
  const oldErrors = before.contents.diagnostics.filter(isError).length;
  const diagnostics = [...after.contents.diagnostics, ...judge(doubts, options)];
  const errors = diagnostics.filter(isError).length;
  if (options.json) {
    const [from, to] = [before, after].map(({ label, contents }) => ({
      source: label,
      contentHash: contents.contentHash,
    }));
    printJson({ before: from, after: to, ...result, diagnostics });
  } else if (options.markdown) {
    print(renderMarkdown(result, { before: before.label, after: after.label }, errors));
  } else {
    print(renderDiff(result));
    printNote(errors > 0 ? summarize(result) : `${summarize(result)} ${verdict(result)}`);
  }
  if (oldErrors > 0) printNote(`${before.label} has ${counted(oldErrors, "error")}, which inspect lists.`);
  printDiagnostics(diagnostics);
  if (errors > 0 || (options.exitCode && result.publishes)) process.exitCode = 1;
}
