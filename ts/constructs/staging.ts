// Contents that are known at synth go into the stack directory, so that it is all that a plan needs.
import { TerraformStack } from "cdktf";
import type { IConstruct } from "constructs";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Wholly ours: whatever else is in it is left from an earlier synth. */
const STAGING_FOLDER = "coder-templates";
const NAME_DIGITS = 16;

/** Archives by their paths in the stack directory. */
type Archives = () => Iterable<[path: string, archive: Uint8Array]>;

// A symbol from the global registry, so that a construct library's own copy of this package takes part.
const ARCHIVES = Symbol.for("cdktf-coder/archives");

/** By the archive's hash, so that moving a construct changes none of its attributes. */
export function stagedPath(hash: string): string {
  return `${STAGING_FOLDER}/${hash.slice(0, NAME_DIGITS)}.tar`;
}

export function offerForStaging(construct: IConstruct, archives: Archives): void {
  Object.defineProperty(construct, ARCHIVES, { value: archives });
}

export function writeStaged(stack: TerraformStack, stackDirectory: string): void {
  rmSync(join(stackDirectory, STAGING_FOLDER), { recursive: true, force: true });
  for (const construct of stack.node.findAll()) {
    const archives = (construct as { [ARCHIVES]?: Archives })[ARCHIVES];
    if (!archives || TerraformStack.of(construct) !== stack) continue;
    for (const [path, archive] of archives()) {
      mkdirSync(dirname(join(stackDirectory, path)), { recursive: true });
      writeFileSync(join(stackDirectory, path), archive);
    }
  }
}
