// The name of a template's own file, which the core leaves out of every source. It is not part of the public API.
import type { Contents } from "../../pkg/core.js";

export const OWN_FILE = ".cdktf-coder.yaml";
export const OWN_FILE_NAMES: readonly string[] = [OWN_FILE, ".cdktf-coder.yml"];

/** Its name, if the source of these contents has one. */
export function ownFileIn({ excluded }: Pick<Contents, "excluded">): string | undefined {
  return excluded.find(({ path }) => OWN_FILE_NAMES.includes(path))?.path;
}
