// All that can be known of a test before there is a workspace.
import type { LimitFunction } from "p-limit";
import { failure } from "../../core/index.js";
import { type BuiltVersion, planTest, type TestCase, type WorkspaceInUse } from "../../core/testing.js";
import type { Deployment } from "../deployment.js";
import { isSomeones } from "../gate/impact.js";
import { Updates } from "../gate/updates.js";
import { Observation } from "../observation.js";
import { isClassicFlow } from "../settings.js";
import { listWorkspaces, ruleOf } from "../workspaces/listing.js";
import { sweep } from "./removal.js";
import { roomFor } from "./room.js";
import type { TestSubject } from "./subject.js";

export type NamedVersion = BuiltVersion & { name: string };

export interface PreparedTest {
  cases: TestCase[];
  tested: BuiltVersion;
  /** The active one, and the oldest in use, as far as the test needs them. */
  earlier: NamedVersion[];
  isClassic: boolean;
  /** Those whose options it covers. */
  workspaces: WorkspaceInUse[];
  /** Every workspace waits for its turn here. */
  inRoom: LimitFunction;
}

/** Throws if there can be no test. */
export async function prepare(deployment: Deployment, subject: TestSubject): Promise<PreparedTest> {
  const { template, versionId, from, cover, upgrade = true } = subject;
  const swept = await sweep(deployment);
  if (template.deprecated) {
    const summary = "the template is deprecated, so Coder makes no workspace of it";
    throw failure("test-impossible", summary, "End the deprecation, or publish without a test.");
  }

  const observation = new Observation(deployment, template.id);
  const [workspaces] = await Promise.all([
    cover === "in-use" ? workspacesInUse(deployment, subject) : [],
    requireAccounts(deployment, versionId),
    observation.loadHistory(),
  ]);
  const inUse = new Set(workspaces.map((it) => it.versionId));
  const oldestId = observation.versions.find(({ id }) => id !== versionId && inUse.has(id))?.id;
  const updates = new Updates(deployment, observation);
  const versionOf = (id: string) => observation.versions.find((it) => it.id === id);
  const read = async (id: string): Promise<NamedVersion> => {
    const [listed, snapshot] = await Promise.all([
      listedBy(deployment, id, id === template.active_version_id),
      updates.snapshot(id),
    ]);
    return { id, name: versionOf(id)?.name ?? id, snapshot, ...listed };
  };
  const [tested, active, oldest, inRoom] = await Promise.all([
    read(versionId),
    from && (upgrade || cover === "in-use") ? read(from) : undefined,
    oldestId && oldestId !== from && upgrade ? read(oldestId) : undefined,
    roomFor(deployment, template.organization_id, versionOf(versionId)?.job.tags ?? {}),
  ]);

  const isClassic = isClassicFlow(template.use_classic_parameter_flow);
  const cases = planTest({
    tested,
    active,
    oldest,
    workspaces,
    isClassic,
    cover,
    presets: [subject.preset ?? []].flat().filter(Boolean),
    given: subject.parameters ?? {},
    rehearsesUpdates: upgrade,
  });
  cases[0]!.diagnostics.unshift(...swept);
  return {
    cases,
    tested,
    earlier: [active, oldest].filter((it) => it !== undefined),
    isClassic,
    workspaces,
    inRoom,
  };
}

/** Coder would build with an empty token, which proves nothing. */
async function requireAccounts({ client }: Deployment, versionId: string): Promise<void> {
  const accounts = await client.workspaces.externalAuth(versionId);
  const unlinked = accounts.find(({ authenticated, optional }) => !authenticated && !optional);
  if (!unlinked) return;
  const summary = `the version needs the external account "${unlinked.id}", which the token's user has not linked`;
  throw failure(
    "test-impossible",
    summary,
    `Sign in to Coder as that user, and open ${unlinked.authenticate_url}`,
  );
}

/** Throws unless all are seen, since a test of some would pass for a test of all. */
async function workspacesInUse(deployment: Deployment, { template, fleet }: TestSubject) {
  const { id, name, organization_id: organizationId } = template;
  const { workspaces = [], gaps } = await listWorkspaces(deployment, { id, name, organizationId });
  const [gap] = gaps;
  if (gap)
    throw failure("test-impossible", "the options in use cannot be known", `${gap.summary}\n${gap.detail}`);
  const builds = workspaces.filter(isSomeones).map((it) => it.latest_build);
  return Promise.all(
    builds.map(async (build) => ({
      versionId: build.template_version_id,
      values: await fleet.valuesOf(build),
    })),
  );
}

/** What Coder lists of a version. */
async function listedBy(
  { client }: Deployment,
  id: string,
  isActive: boolean,
): Promise<Omit<BuiltVersion, "id" | "snapshot">> {
  const [parameters, presets, features] = await Promise.all([
    client.workspaces.parameters(id),
    client.workspaces.presets(id),
    client.features(),
  ]);
  const makesPrebuilds = isActive && features.has("workspace_prebuilds");
  return {
    rules: parameters.map(ruleOf),
    defaults: Object.fromEntries(
      parameters.filter((it) => !it.required).map((it) => [it.name, it.default_value]),
    ),
    presets: presets.map((it) => ({
      name: it.Name,
      values: Object.fromEntries(it.Parameters?.map(({ Name, Value }) => [Name, Value]) ?? []),
      hasPrebuilds: makesPrebuilds && typeof it.DesiredPrebuildInstances === "number",
    })),
  };
}
