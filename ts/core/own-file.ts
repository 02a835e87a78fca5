// The name of a template's own file, which the core leaves out of every source. It is not part of the public API.
import type { Contents, Diagnostic } from "../../pkg/core.js";

export const OWN_FILE = ".cdktf-coder.yaml";
export const OWN_FILE_NAMES: readonly string[] = [OWN_FILE, ".cdktf-coder.yml"];

/** Its name, if the source of these contents has one. */
export function ownFileIn({ excluded }: Pick<Contents, "excluded">): string | undefined {
  return excluded.find(({ path }) => OWN_FILE_NAMES.includes(path))?.path;
}

/** For the constructs and the provider, which take all of that from their own configuration. */
export function ownFileIgnored(contents: Pick<Contents, "excluded">): Diagnostic[] {
  const file = ownFileIn(contents);
  if (!file) return [];
  const detail =
    "Only the cdktf-coder command line reads it. Give its acceptances, test, tags, organization and rollout " +
    "where the template is declared.";
  return [
    {
      severity: "warning",
      code: "own-file-ignored",
      summary: `${file} is not read`,
      detail,
      location: { file },
    },
  ];
}
