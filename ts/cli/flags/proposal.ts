// A source with its values, as the commands that would publish it read it.
import { join } from "node:path";
import { type Contents, type Diagnostic, isError } from "../../core/index.js";
import { ownFileIn } from "../../core/own-file.js";
import { checkTemplate } from "../../core/plan.js";
import { noteSecrets } from "../../core/secrets.js";
import { passed } from "../../core/strictness.js";
import { withoutAttributes } from "../../engine/operations/diagnostics.js";
import type { Proposal, PushOptions } from "../../engine/operations/push.js";
import { acceptancesOf, type OwnFile } from "../../engine/own-file.js";
import { readOwnFile } from "../own-file/read.js";
import type { LoginOptions } from "./login.js";
import { isDirectory, readSource, type SourceOptions } from "./source.js";
import { UsageError } from "./values.js";
import { GivenValues, type OwnValues, type ValueOptions } from "./variables.js";

export interface ProposalOptions extends SourceOptions, ValueOptions, PushOptions {
  accept?: string[];
  name?: string;
}

/** Holds what was typed to Coder's rules, and gives the warnings. */
export function checkFlags({ name, buildTimeoutMs }: ProposalOptions): Diagnostic[] {
  const versions = [{ sources: ["directory"], name: name || undefined }];
  const diagnostics = checkTemplate({ buildTimeoutMs, versions });
  const fault = diagnostics.find(isError);
  if (fault) throw new UsageError(`${fault.summary}. ${fault.detail}`);
  return withoutAttributes(diagnostics);
}

/** Throws if the source, its own file or the values have an error. */
export async function readProposal(source: string, options: ProposalOptions): Promise<Proposal> {
  const given = new GivenValues(options);
  const { contents } = await readSource(source, options);
  const values = given.shareAmong([contents])[0]!;
  noteSecrets([{ contents, given: values.tfVars }]);
  const ownFile = isDirectory(source) ? ownFileOf(source, options) : undefined;
  return proposalOf({ contents, ownFile }, values, options);
}

export function ownFileOf(directory: string, options: SourceOptions): OwnFile | undefined {
  return readOwnFile(join(directory, options.subdirectory ?? ""), options);
}

function ignored(contents: Contents): Diagnostic[] {
  const name = ownFileIn(contents);
  if (name === undefined) return [];
  const detail = "It is read only from a folder. Unpack the archive, or give its choices as flags.";
  return [
    { severity: "warning", code: "own-file-ignored", summary: `the archive's ${name} is not read`, detail },
  ];
}

/** `--org` is the deployment's organization, so the file's counts only without it. */
export function organizationOf(file: OwnFile | undefined, { org }: LoginOptions): string | undefined {
  return org ? undefined : file?.organization;
}

/** Throws if the contents or the values have an error. */
export function proposalOf(
  { contents, ownFile }: { contents: Contents; ownFile?: OwnFile },
  values: OwnValues,
  options: ProposalOptions,
): Proposal {
  return {
    entry: { ...entryOf(contents, values, ownFile), accept: acceptancesOf(ownFile, options.accept) },
    ownFile,
    organization: organizationOf(ownFile, options),
    warnings: passed(
      [...contents.diagnostics, ...values.diagnostics, ...(ownFile ? [] : ignored(contents))],
      options,
    ),
  };
}

/** The version that a push with no further flags would publish. */
export function entryOf(contents: Contents, { tfVars, reset }: OwnValues, file?: OwnFile): Proposal["entry"] {
  const { test, provisionerTags = {} } = file ?? {};
  return { contents, tfVars, reset, accept: acceptancesOf(file), test, provisionerTags, active: true };
}
