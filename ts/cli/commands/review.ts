import { type Command, Option } from "commander";
import { JSON_HELP } from "../flags/values.js";
import { withAcceptOption } from "../flags/changes.js";
import { withExamples } from "../flags/help.js";
import { type PageOptions, sessionOfReview, withPageOptions, writeReport } from "../render/page.js";
import { type ProposalOptions, withValueOptions } from "../flags/proposal.js";
import { readReview, review } from "../review/index.js";
import { renderAnnotations } from "../render/annotations.js";
import { renderMarkdown, renderText, toJson } from "../render/review.js";
import { withSourceOptions } from "../flags/source.js";
import { print, printBytes, printJson, printNote, visible } from "../render/terminal.js";

interface ReviewOptions extends ProposalOptions, PageOptions {
  base?: string;
  markdown?: boolean;
  json?: boolean;
  annotate?: boolean;
}

export function registerReview(program: Command): void {
  const command = program
    .command("review")
    .description(
      "report what a push or a deploy would do to every template, worst first; it writes nothing to Coder",
    )
    .argument("<path>", "a directory of templates, a synthesized stack, or cdktf.out")
    .option("--base <path>", "compare with this, as it is in another checkout, and not with Coder")
    .option("--json", JSON_HELP)
    .addOption(new Option("--markdown", "print one comment for a pull request").conflicts("json"))
    .option("--annotate", "also mark the lines, for GitHub Actions")
    .action(run);
  withExamples(withSourceOptions(withAcceptOption(withValueOptions(withPageOptions(command)))), [
    "review ./templates",
    "review cdktf.out --out review.html",
    "review ./templates --base ../main/templates --markdown > comment.md",
  ]);
}

async function run(path: string, options: ReviewOptions): Promise<void> {
  const { base, json, markdown, out, annotate } = options;
  const all = await review(await readReview(path, base, options), options);
  if (out !== undefined) {
    writeReport(out, sessionOfReview(all, base ?? "Coder", options));
    printNote(`Wrote ${visible(out)}`);
  }

  if (json) printJson(toJson(all));
  else if (markdown) print(renderMarkdown(all));
  else print(renderText(all));
  // The runner reads both streams, and a report may be going to a file.
  if (annotate) printBytes(renderAnnotations(all), json || markdown ? process.stderr : process.stdout);
  if (all.some(({ status }) => status === "error")) process.exitCode = 1;
}
