import { type Command, Option } from "commander";
import type { Deployment } from "../../engine/deployment.js";
import {
  reportOf,
  type Review,
  reviewWithBase,
  reviewWithCoder,
} from "../../engine/operations/review/index.js";
import { attachModules } from "../../engine/operations/review/sides.js";
import { commentOf } from "../../report/markdown.js";
import { withAcceptOption } from "../flags/changes.js";
import { withExamples } from "../flags/help.js";
import { withDeployment } from "../flags/login.js";
import type { ProposalOptions } from "../flags/proposal.js";
import { modulesFor, withSourceOptions } from "../flags/source.js";
import { JSON_HELP } from "../flags/values.js";
import { withValueOptions } from "../flags/variables.js";
import { renderAnnotations } from "../render/annotations.js";
import { type PageOptions, showReview, withPageOptions, writeReport } from "../render/page.js";
import { gitHubRepository } from "../render/github.js";
import { reviewLines } from "../render/summary.js";
import { print, printBytes, printDiagnostics, printJson, printNote, visible } from "../render/terminal.js";
import { readSubjects } from "../subjects.js";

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
  const { subjects, bases } = await readSubjects(path, base, options);
  const modules = modulesFor(options);
  const forPage = async (review: Review, deployment?: Deployment) => {
    const shown = out === undefined ? [] : review.templates.filter(({ status }) => status !== "unchanged");
    await attachModules(shown, deployment?.modules ?? modules, deployment);
    return review;
  };
  // A stack may come from a pull request, so the token never goes to an address that it names.
  const { templates, diagnostics } = await (bases
    ? forPage(await reviewWithBase(subjects, bases, modules, options))
    : withDeployment(options, async (deployment) =>
        forPage(await reviewWithCoder(deployment, subjects, options), deployment),
      ));

  const reported = () =>
    reportOf({ templates, diagnostics }, { names: options.names, repository: gitHubRepository() });
  if (out !== undefined) {
    // The rest of the review is worth having even where there can be no page.
    const refusals = writeReport(out, showReview(templates, reported(), base ?? "Coder", options));
    if (refusals.length === 0) printNote(`Wrote ${visible(out)}`);
    diagnostics.push(...refusals);
  }
  const report = reported();
  if (json) printJson(report);
  else print(markdown ? [commentOf(report, { command: "review" })] : reviewLines(report));
  printDiagnostics(diagnostics);
  // The runner reads both streams, and a report may be going to a file.
  if (annotate) printBytes(renderAnnotations(templates), json || markdown ? process.stderr : process.stdout);
  if (report.level === "blocked") process.exitCode = 1;
}
