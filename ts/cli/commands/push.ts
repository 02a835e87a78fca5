import { type Command, Option } from "commander";
import { type Diagnostic, failure, isError } from "../../core/index.js";
import { ownFileIn } from "../../core/own-file.js";
import type { Deployment } from "../../engine/deployment.js";
import {
  approve,
  type ChangeOptions,
  mayAsk,
  withAcceptOption,
  withChangeOptions,
} from "../flags/changes.js";
import { diffLines, summarize } from "../../report/diff.js";
import { printSummary } from "../render/summary.js";
import { append, readPairs, TEMPLATE_HELP, truthValue, UsageError, wholeNumber } from "../flags/values.js";
import { readFrontMatter } from "../../engine/front-matter.js";
import { withExamples } from "../flags/help.js";
import { withDeployment } from "../flags/login.js";
import { checkFlags, type ProposalOptions, readProposal } from "../flags/proposal.js";
import { withValueOptions } from "../flags/variables.js";
import {
  checkPush,
  InvalidTemplateName,
  type PlannedPush,
  type Proposal,
  publish,
  type Pushed,
  resultOf,
} from "../../engine/operations/push.js";
import { describePush } from "../render/push-text.js";
import { type RolloutFlags, withRolloutOptions } from "../flags/rollout.js";
import { pushAll } from "./push-all.js";
import { activationOf, Sequel } from "./sequel.js";
import { noTemplates, readRepository } from "../repository.js";
import { SOURCE_HELP, withSourceOptions } from "../flags/source.js";
import { print, printJson, printNote, styled, visible } from "../render/terminal.js";
import {
  readTest,
  requireTest,
  showTest,
  type Tested,
  type TestFlags,
  withJunit,
  withTestOptions,
} from "../flags/testing.js";
import { passed } from "../../core/strictness.js";

interface PushOptions extends ProposalOptions, ChangeOptions, TestFlags, RolloutFlags {
  directory: string;
  all?: string;
  frontMatter?: boolean;
  expectHash?: string;
  message?: string;
  provisionerTag?: string[];
  activate: boolean;
  verbose?: boolean;
}

export function registerPush(program: Command): void {
  const command = program
    .command("push")
    .description("publish a version, unless the template has it already; settings are left alone")
    .argument("[template]", `${TEMPLATE_HELP}; it is created if there is none`)
    .option("-d, --directory <source>", SOURCE_HELP, ".")
    .addOption(
      new Option(
        "--all <directory>",
        "publish each folder that holds Terraform, as the template of its name",
      ).conflicts(["directory", "ifActive", "subdirectory", "expectHash"]),
    )
    .option(
      "--front-matter",
      "give a new template its README's display_name, description and icon (--all does)",
    )
    .option("--expect-hash <hash>", "fail unless the source has this content hash")
    .option("--name <name>", "the new version's name (default: from the content hash)")
    .option("-m, --message <text>", "what changed")
    .option("--provisioner-tag <name=value>", "a tag, or - for none (default: the active version's)", append)
    .option("--activate [boolean]", "with =false, leave the active version as it is", truthValue, true)
    .option(
      "--if-active <version>",
      "fail unless this is the active version, at the start and before activating",
    )
    .addOption(
      new Option(
        "--on-drift <choice>",
        "when the source is unchanged and someone activated another version, keep that or restore this (default: keep)",
      ).choices(["keep", "restore"]),
    )
    .option("--force", "build even if nothing changed")
    .option(
      "--build-timeout-ms <ms>",
      "when to cancel the build (default: 30 minutes)",
      wholeNumber(1, 86_400_000),
    )
    .option("-v, --verbose", "show Terraform's log as it comes, and not only if the build fails")
    // It silences a warning that only Coder's CLI gives, and many pipelines pass it.
    .addOption(new Option("--ignore-lockfile").hideHelp())
    .action(push);
  withExamples(
    withSourceOptions(
      withRolloutOptions(withTestOptions(withChangeOptions(withAcceptOption(withValueOptions(command))))),
    ),
    [
      "push docker -d ./templates/docker --var image=ubuntu:24.04 -m 'Move to 24.04'",
      "push docker -d docker.tar.gz --name canary-7 --activate=false --yes",
      "push --all ./templates --test --rollout",
    ],
  );
}

function readTags(texts: string[] = [], own?: Record<string, string>): Record<string, string> {
  // Coder gives every job this tag, so asking for it alone asks for none.
  if (texts.length === 1 && texts[0]?.trim() === "-") return { scope: "organization" };
  return { ...own, ...readPairs("--provisioner-tag", texts) };
}

async function push(reference: string | undefined, options: PushOptions): Promise<void> {
  // An unset variable in a pipeline gives an empty name, which Coder's CLI also takes for none.
  const labels = { name: options.name || undefined, message: options.message };
  const doubts = checkFlags(options);
  if (options.ifActive === "") throw new UsageError("--if-active is empty; give a version's name or id");
  const sequel = new Sequel(options);
  if (options.rollout && !options.activate)
    throw new UsageError("a version that is not activated cannot be rolled out");
  const early = passed(doubts, options);
  const complete = ({ entry, warnings, ...rest }: Proposal): Proposal => ({
    ...rest,
    entry: {
      ...entry,
      ...labels,
      provisionerTags: readTags(options.provisionerTag, entry.provisionerTags),
      active: options.activate,
      test: readTest(options, rest.ownFile),
    },
    warnings: [...early, ...warnings],
    ...((options.frontMatter || options.all !== undefined) && readFrontMatter(entry.contents)),
  });

  if (options.all !== undefined && reference === undefined) {
    const members = (await readRepository(options.all, options)).map((it) => ({
      ...it,
      proposal: it.proposal && complete(it.proposal),
    }));
    if (members.length === 0) throw noTemplates(options.all);
    // One that cannot be read may be the one that asks for a test.
    if (members.every(({ proposal }) => proposal))
      requireTest(
        options,
        members.map(({ ownFile }) => ownFile),
      );
    return withJunit(options, (tested) =>
      withDeployment(options, (deployment) =>
        pushAll({ ...deployment, showsLog: !!options.verbose }, members, options, sequel, tested),
      ),
    );
  }
  if (options.all !== undefined || reference === undefined)
    throw new UsageError("give either a template or --all");
  const proposal = await readProposal(options.directory, options);
  requireTest(options, [proposal.ownFile]);
  await pushOne(reference, complete(proposal), options, sequel);
}

async function pushOne(
  reference: string,
  proposal: Proposal,
  options: PushOptions,
  sequel: Sequel,
): Promise<void> {
  const { contentHash } = proposal.entry.contents;
  if (options.expectHash !== undefined && options.expectHash.trim().toLowerCase() !== contentHash)
    throw failure(
      "hash-mismatch",
      `the source's content hash is ${contentHash}, which is not the expected one`,
      "Nothing was written.",
    );

  await withJunit(options, (tested) =>
    withDeployment(options, (deployment) =>
      checkAndPublish({ ...deployment, showsLog: !!options.verbose }, reference, proposal, {
        options,
        sequel,
        tested,
      }),
    ),
  );
}

async function checkAndPublish(
  deployment: Deployment,
  reference: string,
  proposal: Proposal,
  { options, sequel, tested }: { options: PushOptions; sequel: Sequel; tested: Tested[] },
): Promise<void> {
  const planned = await checkPush(deployment, reference, proposal, options).catch(asUsageError);
  showPlanned(planned, options);
  let pushed = resultOf(planned);
  if (planned.diagnostics.some(isError)) return fail(pushed, planned.diagnostics, options);

  await sequel.check(deployment, planned.prepared.template, planned.ownFile);
  const steps = [...planned.prepared.plan.steps, ...sequel.steps];
  if (steps.length > 0 && !options.dryRun && mayAsk(options))
    printSummary({ templates: [pushed.reviewed] }, sequel.reportOptions);
  const isApproved = await approve(deployment, steps, options);
  if (isApproved) pushed = await publish(deployment, planned);

  const { result, reviewed, error } = pushed;
  if (result.test) {
    tested.push({ template: result.template.name, report: result.test });
    showTest(result.test);
  }
  if (error) {
    fail(pushed, error.diagnostics, options);
    if (result.created) printNote("The template was created all the same, and is live.");
    return;
  }
  const { verdict, risks, impact } = printSummary({ templates: [reviewed] }, sequel.reportOptions)
    .templates[0]!;
  await sequel.conclude(deployment, isApproved ? activationOf(pushed, planned) : undefined, {
    steps: pushed.steps,
    sentence: describePush(pushed, planned, options.dryRun),
    result: { ...result, verdict, risks, impact },
  });
}

function fail({ result, reviewed }: Pushed, diagnostics: readonly Diagnostic[], { json }: PushOptions): void {
  if (json) printJson({ ...(result.test && result), diagnostics });
  printSummary({ templates: [reviewed] });
  process.exitCode = 1;
}

function asUsageError(error: unknown): never {
  const fault = error instanceof InvalidTemplateName && error.diagnostics[0];
  throw fault ? new UsageError(`${fault.summary}. ${fault.detail}`) : error;
}

function showPlanned({ prepared, entry, diff, notes }: PlannedPush, { json }: PushOptions): void {
  const stream = json ? process.stderr : process.stdout;
  if (diff) print(styled(diffLines(diff), stream), stream);
  if (diff && diff.files.length + diff.variables.length > 0) printNote(summarize(diff));
  const ownFile = ownFileIn(entry.contents);
  for (const { path, reason } of prepared.plan.steps.length > 0 ? entry.contents.excluded : [])
    if (path !== ownFile) printNote(`Left out ${visible(path)}: ${reason}`);
  notes.forEach((note) => printNote(note));
}
