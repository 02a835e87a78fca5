import { type Command, Option } from "commander";
import { type Contents, type Diagnostic, type Diff, throwOnErrors } from "../../core/index.js";
import type { Action } from "../../core/plan.js";
import { compare, type Snapshot } from "../../core/snapshots.js";
import { apply } from "../../engine/apply.js";
import type { Deployment } from "../../engine/deployment.js";
import { foresee } from "../../engine/foresight.js";
import type { Prepared } from "../../engine/plan.js";
import { readVersion } from "../../engine/stored.js";
import { approve, type ChangeOptions, conclude, withAcceptOption, withChangeOptions } from "../changes.js";
import { renderDiff, summarize } from "../diff-text.js";
import { append, readPairs, TEMPLATE_HELP, truthValue, UsageError, wholeNumber } from "../flags.js";
import { withExamples } from "../help.js";
import { withDeployment } from "../login.js";
import {
  checkFlags,
  planPush,
  type ProposalOptions,
  readProposal,
  withoutAttributes,
  withValueOptions,
} from "../proposal.js";
import { withSourceOptions } from "../source.js";
import { print, printDiagnostics, printNote, visible } from "../terminal.js";
import { passed } from "../warnings.js";

interface PushOptions extends ProposalOptions, ChangeOptions {
  directory: string;
  message?: string;
  provisionerTag?: string[];
  activate: boolean;
}

export function registerPush(program: Command): void {
  const command = program
    .command("push")
    .description("publish a version, unless the template has it already; settings are left alone")
    .argument("<template>", `${TEMPLATE_HELP}; it is created if there is none`)
    .option("-d, --directory <source>", "a directory, a tar, tar.gz or zip, or - for standard input", ".")
    .option("--name <name>", "the new version's name (default: from the content hash)")
    .option("-m, --message <text>", "what changed")
    .option("--provisioner-tag <name=value>", "a tag, or - for none (default: the active version's)", append)
    .option("--activate [boolean]", "with =false, leave the active version as it is", truthValue, true)
    .option(
      "--if-active <version>",
      "fail unless this is the active version, at the start and before activating",
    )
    .option("--force", "build even if nothing changed")
    .option(
      "--build-timeout-ms <ms>",
      "when to cancel the build (default: 30 minutes)",
      wholeNumber(1, 86_400_000),
    )
    // It silences a warning that only Coder's CLI gives, and many pipelines pass it.
    .addOption(new Option("--ignore-lockfile").hideHelp())
    .action(push);
  withExamples(withSourceOptions(withChangeOptions(withAcceptOption(withValueOptions(command)))), [
    "push docker -d ./templates/docker --var image=ubuntu:24.04 -m 'Move to 24.04'",
    "push docker -d docker.tar.gz --name canary-7 --activate=false --yes",
  ]);
}

function readTags(texts: string[] = []): Record<string, string> {
  // Coder gives every job this tag, so asking for it alone asks for none.
  if (texts.length === 1 && texts[0]?.trim() === "-") return { scope: "organization" };
  return readPairs("--provisioner-tag", texts);
}

async function push(reference: string, options: PushOptions): Promise<void> {
  // An unset variable in a pipeline gives an empty name, which Coder's CLI also takes for none.
  const labels = { name: options.name || undefined, message: options.message };
  const doubts = checkFlags(undefined, options);
  if (options.ifActive === "") throw new UsageError("--if-active is empty; give a version's name or id");
  const provisionerTags = readTags(options.provisionerTag);
  const { entry: read, warnings } = await readProposal(options.directory, options);
  const early = [...passed(doubts, options), ...warnings];
  const entry = { ...read, ...labels, provisionerTags, active: options.activate };

  await withDeployment(options, async (deployment) => {
    const prepared = await planPush(deployment, reference, entry, options);
    const planned = passed([...early, ...withoutAttributes(prepared.plan.diagnostics)], options);
    const diagnostics = [...planned, ...withoutAttributes(await foresee(deployment, prepared))];
    throwOnErrors(diagnostics);
    const { contents, tfVars: given, reset } = entry;
    await publish(deployment, prepared, { contents, given, reset }, diagnostics, options);
  });
}

async function publish(
  deployment: Deployment,
  prepared: Prepared,
  source: Snapshot,
  diagnostics: Diagnostic[],
  options: PushOptions,
): Promise<void> {
  const { plan, template, observation, organization, desired } = prepared;
  const live = observation.versions.find(({ id }) => id === template?.activeVersionId);
  const before = live && plan.steps.length > 0 ? await readVersion(observation, live) : null;
  const diff = before && compare(before, source).diff;
  if (diff) showDiff(diff, options);
  if (plan.steps.length > 0) showLeftOut(source.contents);
  printDiagnostics(diagnostics);

  const applied = (await approve(deployment, plan.steps, options))
    ? await apply(deployment, prepared)
    : undefined;
  if (applied?.error) throw applied.error;

  const isNews = ({ summary }: Diagnostic) => !diagnostics.some((it) => it.summary === summary);
  const late = withoutAttributes(applied?.diagnostics ?? []).filter(isNews);
  printDiagnostics(late);

  const planned = (applied?.plan ?? plan).versions[0]!;
  const id = applied?.versionIds[0] ?? planned.id ?? null;
  const steps = applied?.done ?? plan.steps;
  const has = (kind: Action["kind"]) => steps.some(({ action }) => action.kind === kind);
  const result: Outcome = {
    template: {
      id: applied?.templateId ?? template?.id ?? null,
      name: desired.settings.name!,
      organizationId: organization.id,
    },
    version: { id, name: planned.name, contentHash: source.contents.contentHash },
    previousVersion: applied?.activated?.previous ?? (live ? { id: live.id, name: live.name } : null),
    created: has("create"),
    built: has("build"),
    active: applied
      ? id === applied.activeId
      : has("create") || has("activate") || id === template?.activeVersionId,
  };
  const sentence = describe(result, steps.length > 0, organization.name, options);
  const changes = diff && { files: diff.files, variables: diff.variables };
  conclude(steps, options, sentence, { ...result, diff: changes, diagnostics: [...diagnostics, ...late] });
}

/** An id is null in a dry run, for what would be made. */
interface Outcome {
  template: { id: string | null; name: string; organizationId: string };
  version: { id: string | null; name: string; contentHash: string };
  previousVersion: { id: string; name: string } | null;
  created: boolean;
  built: boolean;
  active: boolean;
}

function showDiff(diff: Diff, { json }: PushOptions): void {
  print(renderDiff(diff), json ? process.stderr : process.stdout);
  if (diff.files.length + diff.variables.length > 0) printNote(summarize(diff));
}

function showLeftOut({ excluded }: Contents): void {
  for (const { path, reason } of excluded) printNote(`Left out ${visible(path)}: ${reason}`);
}

function describe(
  outcome: Outcome,
  changed: boolean,
  organization: string,
  { dryRun, activate }: PushOptions,
): string {
  const { template, version, created, built, active } = outcome;
  const subject = `version ${version.name} of ${template.name}`;
  const did = (past: string, plain: string) => (dryRun ? `Would ${plain}` : past);
  if (!changed) return `No changes: ${subject} is the same, and is ${active ? "active" : "not active"}.`;
  if (created)
    return `${did("Created", "create")} ${template.name} in organization ${organization}, with version ${version.name} active.`;
  if (!active && activate)
    return `${did("Left", "leave")} the active version as it is: ${subject} is not active.`;
  if (!active) return `${did("Staged", "stage")} ${subject}, without activating it.`;
  return built
    ? `${did("Published and activated", "publish and activate")} ${subject}.`
    : `${did("Activated", "activate")} ${subject}, which was built earlier.`;
}
