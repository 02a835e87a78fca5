// The checks that come before an upload, made as soon as a source is known.
import type { Snapshot } from "../core/snapshots.js";
import type { InputMap } from "./input.js";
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
