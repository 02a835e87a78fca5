import type { IConstruct } from "constructs";
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** Where relative paths start: the folder of cdktf.json, as for `TerraformAsset`, or else the working directory. */
export function projectDirectory(scope: IConstruct): string {
  const configured: unknown = scope.node.tryGetContext("cdktfJsonPath");
  if (typeof configured === "string") return dirname(resolve(configured));
  for (let folder = process.cwd(); ; folder = dirname(folder)) {
    if (existsSync(join(folder, "cdktf.json"))) return folder;
    if (folder === dirname(folder)) return process.cwd();
  }
}
