// --fail-on and --silence.
import { type Command, InvalidArgumentError } from "commander";
import { checkStrictness } from "../../core/strictness.js";

function codes(text: string, earlier: string[] = []): string[] {
  const given = text.split(/[\s,]+/).filter(Boolean);
  const [unknown] = checkStrictness({ failOn: given });
  if (unknown) throw new InvalidArgumentError(`It is refused because ${unknown.summary}. ${unknown.detail}`);
  return [...earlier, ...given];
}

/** Adds the flags of `Strictness`, under a heading of their own. */
export function withWarningOptions(command: Command): Command {
  return command
    .optionsGroup("Warnings:")
    .option("--fail-on <codes>", "make errors of these warnings, or of all `warnings` (repeatable)", codes)
    .option("--silence <codes>", "do not show these warnings (repeatable)", codes);
}
