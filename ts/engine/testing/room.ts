// How many test workspaces there are at once, however many templates a run has.
import pLimit, { type LimitFunction } from "p-limit";
import { testRoom } from "../../core/testing.js";
import type { Deployment } from "../deployment.js";

const rooms = new WeakMap<Deployment["client"], Map<string, LimitFunction>>();

/** Versions with the same tags share the same provisioners, and so one room. */
export async function roomFor(
  { client }: Deployment,
  organizationId: string,
  tags: Record<string, string>,
): Promise<LimitFunction> {
  const listed = await client.provisioners(organizationId);
  const provisioners = (listed ?? []).filter(({ status }) => status !== "offline").map((it) => it.tags);
  const own = rooms.get(client) ?? new Map<string, LimitFunction>();
  rooms.set(client, own);
  const key = JSON.stringify([organizationId, Object.entries(tags).sort()]);
  if (!own.has(key)) own.set(key, pLimit(testRoom({ provisioners, tags })));
  return own.get(key)!;
}
