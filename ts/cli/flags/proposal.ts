// A source with its values, as the commands that would publish it read it.
import { type Contents, type Diagnostic, isError } from "../../core/index.js";
import { checkTemplate } from "../../core/plan.js";
import { passed } from "../../core/strictness.js";
import { type Proposal, type PushOptions, withoutAttributes } from "../../engine/operations/push.js";
import { readSource, type SourceOptions } from "./source.js";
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

/** Throws if the source or the values have an error. */
export async function readProposal(source: string, options: ProposalOptions): Promise<Proposal> {
  const given = new GivenValues(options);
  const { contents } = await readSource(source, options);
  return proposalOf(contents, given.shareAmong([contents])[0]!, options);
}

/** Throws if the contents or the values have an error. */
export function proposalOf(
  contents: Contents,
  { tfVars, reset, diagnostics }: OwnValues,
  options: ProposalOptions,
): Proposal {
  return {
    entry: { contents, tfVars, reset, accept: options.accept, active: true },
    warnings: passed([...contents.diagnostics, ...diagnostics], options),
  };
}
