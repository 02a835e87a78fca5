// A source with its values, as the commands that would publish it read it.
import type { Command } from "commander";
import { mayDeclare } from "../../core/declarations.js";
import { type Contents, type Diagnostic, isError } from "../../core/index.js";
import { checkTemplate } from "../../core/plan.js";
import { type Deployment, findTemplate } from "../../engine/deployment.js";
import { viewOf } from "../../engine/observation.js";
import { type DesiredVersion, prepare, type Prepared, PUSH } from "../../engine/plan.js";
import type { Settings } from "../../engine/settings.js";
import { append, readPairs, UsageError } from "./values.js";
import { readSource, type SourceOptions } from "./source.js";
import { readVariablesFile } from "../variables-file.js";
import { passed } from "./warnings.js";

export interface ProposalOptions extends SourceOptions {
  variable?: string[];
  variablesFile?: string[];
  resetVar?: string[];
  accept?: string[];
  name?: string;
  ifActive?: string;
  force?: boolean;
  buildTimeoutMs?: number;
}

export interface Proposal {
  entry: DesiredVersion & { contents: Contents };
  warnings: Diagnostic[];
  /** For a template that does not exist yet. */
  settings?: Settings;
  notes?: string[];
}

export function withValueOptions(command: Command): Command {
  return command
    .option("--var, --variable <name=value>", "a variable's value (repeatable)", append)
    .option("--variables-file <file>", "a YAML file of `name: value` lines (repeatable)", append)
    .option("--reset-var <name>", "return a variable to its default, whoever set it (repeatable)", append);
}

/** Holds what was typed to Coder's rules, and gives the warnings. */
export function checkFlags(
  template: string | undefined,
  { name, buildTimeoutMs }: ProposalOptions,
): Diagnostic[] {
  const versions = [{ sources: ["directory"], name: name || undefined }];
  const diagnostics = checkTemplate({ name: template, buildTimeoutMs, versions });
  const fault = diagnostics.find(isError);
  if (fault) throw new UsageError(`${fault.summary}. ${fault.detail}`);
  return withoutAttributes(diagnostics);
}

/** The core's attributes are those of its request, which mean nothing here. */
export function withoutAttributes(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.map((it) => ({ ...it, attribute: undefined }));
}

/** Throws if the source or the values have an error. */
export async function readProposal(
  source: string,
  options: ProposalOptions,
  isName?: (name: string) => boolean,
): Promise<Proposal> {
  const files = (options.variablesFile ?? []).filter(Boolean).map(readVariablesFile);
  const { contents } = await readSource(source, options);
  isName ??= (name) => mayDeclare(contents.module, name);
  const given = [...files.map(({ values }) => values), readPairs("--variable", options.variable, isName)];
  const tfVars = Object.fromEntries(given.flatMap((values) => Object.entries(values)));
  const reset = options.resetVar ?? [];
  const twice = reset.find((name) => Object.hasOwn(tfVars, name));
  if (twice) throw new UsageError(`--reset-var names "${twice}", which is also given a value`);
  return {
    entry: { contents, tfVars, reset, accept: options.accept, active: true },
    warnings: passed([...contents.diagnostics, ...files.flatMap(({ warnings }) => warnings)], options),
  };
}

export async function planPush(
  deployment: Deployment,
  reference: string,
  { entry, settings }: Proposal,
  options: ProposalOptions,
): Promise<Prepared> {
  const { force = false, buildTimeoutMs, ifActive, failOn, silence } = options;
  const template = await findTemplate(deployment, reference);
  const slash = reference.indexOf("/");
  const name = template?.name ?? reference.slice(slash + 1);
  if (!template) checkFlags(name, options);
  const organization = template || slash < 0 ? undefined : reference.slice(0, slash);
  return prepare(
    deployment,
    {
      settings: { ...(!template && settings), name },
      versions: [entry],
      policy: { ...PUSH, rebuilds: force },
      organization,
      buildTimeoutMs,
      ifActive,
      strictness: [{ failOn, silence }],
    },
    { template: template ? viewOf(template) : undefined, applying: true },
  );
}
