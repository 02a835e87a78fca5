// The templates of a random history, and what each would do to a workspace. This is worked out from the
// stand-in's state alone, so it shares nothing with the rules that it checks.
import type { Version, Workspace } from "../../ts/sandbox/state.js";
import { block, main, moved, region, resource, WHILE_RUNNING } from "../support/hcl.js";

export interface Source {
  disk: string;
  /** The disk's earlier name, if a `moved` block gives it. */
  movedFrom?: string;
  regions: string[];
  /** It builds, but no workspace starts on it. */
  isBroken: boolean;
  edit: number;
}

export const FIRST: Source = { disk: "a", regions: ["eu", "us"], isBroken: false, edit: 0 };

export function filesOf(source: Source) {
  const { disk, movedFrom, regions, isBroken } = source;
  const failing = block('provisioner "local-exec"', 'command = "exit 1"');
  return main(
    `# source ${JSON.stringify(source)}\n`,
    region(...regions),
    resource(`disk_${disk}`),
    movedFrom ? moved(`terraform_data.disk_${movedFrom}`, `terraform_data.disk_${disk}`) : "",
    isBroken ? resource("machine", WHILE_RUNNING, failing) : "",
  );
}

export function sourceOf(version: Version): Source {
  return JSON.parse(/# source (.*)/.exec(version.job.file.bytes.toString())![1]);
}

/** What an update would do to the workspace, as the ids that accept it. */
export function harmOf(workspace: Workspace, { disk, movedFrom, regions }: Source): string[] {
  const kept = [disk, movedFrom].map((name) => `terraform_data.disk_${name}`);
  const lost = [...workspace.resources.keys()].filter((it) => it.includes(".disk_") && !kept.includes(it));
  const isStuck = !regions.includes(workspace.builds[0].values.region);
  return [...lost.map((it) => `resource-destroyed:${it}`), ...(isStuck ? ["option-removed:region"] : [])];
}
