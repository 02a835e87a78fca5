// A source with its values, as the commands that would publish it read it.
import type { Command } from "commander";
import { mayDeclare } from "../../core/declarations.js";
import { type Diagnostic, isError } from "../../core/index.js";
import { checkTemplate } from "../../core/plan.js";
import { type Proposal, type PushOptions, withoutAttributes } from "../../engine/operations/push.js";
import { append, readPairs, UsageError } from "./values.js";
import { readSource, type SourceOptions } from "./source.js";
import { readVariablesFile } from "../variables-file.js";
import { passed } from "../../core/strictness.js";

export interface ProposalOptions extends SourceOptions, PushOptions {
  variable?: string[];
  variablesFile?: string[];
  resetVar?: string[];
  accept?: string[];
  name?: string;
}

export function withValueOptions(command: Command): Command {
  return command
    .option("--var, --variable <name=value>", "a variable's value (repeatable)", append)
    .option("--variables-file <file>", "a YAML file of `name: value` lines (repeatable)", append)
    .option("--reset-var <name>", "return a variable to its default, whoever set it (repeatable)", append);
}

/** Holds what was typed to Coder's rules, and gives the warnings. */
export function checkFlags({ name, buildTimeoutMs }: ProposalOptions): Diagnostic[] {
  const versions = [{ sources: ["directory"], name: name || undefined }];
  const diagnostics = checkTemplate({ buildTimeoutMs, versions });
  const fault = diagnostics.find(isError);
  if (fault) throw new UsageError(`${fault.summary}. ${fault.detail}`);
  return withoutAttributes(diagnostics);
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
