// Comparing when a side may be a version in Coder, which keeps every variable's value but no tfvars file.
// It is not part of the public API.
import type { Contents, Diagnostic, Diff, StoredVariable } from "../../pkg/core.js";
import { diff } from "./diff.js";

export interface Side {
  contents: Contents;
  /** Values that it carries apart from its tfvars files. */
  values?: Record<string, string>;
  /** Set for a version in Coder. */
  stored?: StoredVariable[];
}

function valuesOf(variables: StoredVariable[]): Record<string, string> {
  return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
}

/** A version in Coder. Its values are those that are not mere defaults, with a placeholder for each secret. */
export function storedSide(contents: Contents, stored: StoredVariable[]): Required<Side> {
  const given = stored.filter(({ value, defaultValue, sensitive }) => sensitive || value !== defaultValue);
  return { contents, stored, values: valuesOf(given) };
}

function sets({ contents, values = {} }: Side, name: string): boolean {
  return Object.hasOwn(values, name) || contents.values.some((value) => value.name === name);
}

/** The two sides in like terms, so that only what a push would change differs. */
function alike(version: Side, local: Side, inherits: boolean): [Side, Side] {
  const stored = version.stored ?? [];
  const setLocally = valuesOf(stored.filter(({ name }) => sets(local, name)));
  const inherited = Object.entries(version.values ?? {}).filter(([name]) => inherits && !sets(local, name));
  return [
    { ...version, values: { ...version.values, ...setLocally } },
    {
      contents: { ...local.contents, valueFiles: [] },
      values: { ...Object.fromEntries(inherited), ...local.values },
    },
  ];
}

export function diffSides(before: Side, after: Side): Diff {
  if (before.stored && !after.stored) [before, after] = alike(before, after, true);
  else if (after.stored && !before.stored) [after, before] = alike(after, before, false);
  return diff(before.contents, after.contents, { beforeValues: before.values, afterValues: after.values });
}

/** A warning for each secret about which {@link diffSides} can only guess. */
export function uncomparedSecrets(before: Side, after: Side): Diagnostic[] {
  const [version, other] = before.stored ? [before, after] : [after, before];
  return (version.stored ?? [])
    .filter(({ name, sensitive }) => sensitive && sets(other, name))
    .map(({ name }) => ({
      severity: "warning",
      code: "secret-not-compared",
      summary: `secret "${name}" cannot be compared, because Coder does not reveal it`,
      detail: other.stored
        ? "It may differ between the two versions."
        : "It counts as changed. Give it only when it changes: Coder carries it over to new versions.",
    }));
}
