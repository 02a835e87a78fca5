// Compares two states of a template, with their remote modules.
import { compare, type Snapshot } from "../../core/snapshots.js";
import type { Deployment } from "../deployment.js";

/** A snapshot, and how it gets its remote modules. */
export interface Comparand {
  snapshot: Snapshot;
  withModules(): Promise<Snapshot>;
}

export type Compared = ReturnType<typeof compare> & { before: Snapshot; after: Snapshot };

/** A version in Coder, with the releases that it was built with. */
export async function withBuiltModules<T extends Snapshot>(
  { client, modules }: Pick<Deployment, "client" | "modules">,
  snapshot: T,
  versionId: string,
): Promise<T> {
  const version = snapshot.contents.module.moduleCalls.length > 0 && (await client.version(versionId));
  return version ? modules.attach(snapshot, { client, version }) : snapshot;
}

/** Where there is no change to judge, no module is fetched. */
export async function compareWithModules(
  old: Comparand,
  next: Comparand,
  filter: Parameters<typeof compare>[2],
): Promise<Compared> {
  if (old.snapshot.contents.contentHash === next.snapshot.contents.contentHash) {
    const plain = compare(old.snapshot, next.snapshot, filter);
    if (!plain.diff.publishes) return { ...plain, before: old.snapshot, after: next.snapshot };
  }
  const [before, after] = await Promise.all([old.withModules(), next.withModules()]);
  return { ...compare(before, after, filter), before, after };
}
