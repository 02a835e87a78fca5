// The checks that come before an upload, made as soon as a source is known.
import type { Diagnostic } from "../core/diagnostics.js";
import { checkEarly, checkTest } from "../core/evaluated.js";
import type { Snapshot } from "../core/snapshots.js";
import type { Strictness } from "../core/strictness.js";
import { isSet } from "./block.js";
import type { InputMap } from "./input.js";
import { LastCheck } from "./last-check.js";
import type { Staged } from "./source.js";
import { entriesOf, hasUnknownNames } from "./variables.js";

/** A variable that is given no value is unknown, since Coder may hold one from an earlier version. */
export function snapshotOf(staged: Staged, entry: InputMap): Snapshot & { given: Record<string, string> } {
  const { contents, unknownFiles, hasUnknownValues } = staged;
  const direct = [...entriesOf(entry, "tfVars"), ...entriesOf(entry, "sensitiveTfVars")];
  const given = Object.fromEntries(
    direct.filter((pair): pair is [string, string] => pair.every((it) => typeof it === "string")),
  );
  const inFiles = hasUnknownValues || hasUnknownNames(entry) ? [] : contents.values;
  const isKnown = (name: string) =>
    Object.hasOwn(given, name) ||
    (inFiles.some((it) => it.name === name) && !direct.some(([key]) => key === name));
  const unknownValues = contents.module.variables.map(({ name }) => name).filter((name) => !isKnown(name));
  return { contents, given, unknownValues, unknownFiles };
}

/** What an entry's `test` names in the source. A value is null while it is a token. */
function namedByTest(
  entry: InputMap,
): { parameters: Record<string, string | null>; preset?: string } | undefined {
  const test = entry.get("test");
  if (!(test instanceof Map)) return undefined;
  const known = (it: unknown) => (typeof it === "string" ? it : undefined);
  const parameters = entriesOf(test, "parameters").flatMap(([name, value]) =>
    typeof name === "string" ? [[name, known(value) ?? null] as const] : [],
  );
  const preset = known(test.get("preset"));
  return parameters.length > 0 || preset ? { parameters: Object.fromEntries(parameters), preset } : undefined;
}

const lastCheck = new LastCheck();

/** Evaluating a template takes longer than all the rest of its synth, so a plan does it, unless a warning could fail. */
export function checkSource(
  staged: Staged | undefined,
  entry: InputMap,
  strictness: Strictness[],
): Diagnostic[] {
  // If the entry still has `lineEndings`, the files do not have theirs yet.
  if (!staged?.isChosen || isSet(entry, "lineEndings")) return [];
  const snapshot = snapshotOf(staged, entry);
  const isThorough = strictness.some(({ failOn = [] }) => failOn.length > 0);
  const test = namedByTest(entry);
  const question = [snapshot.given, snapshot.unknownValues, isThorough, test];
  return lastCheck.answer(staged, question, () => [
    ...checkEarly(snapshot, isThorough).map((it) => ({ ...it, attribute: staged.prop })),
    ...(test ? checkTest({ snapshot, ...test }) : []).map((it) => ({ ...it, attribute: "test" })),
  ]);
}
