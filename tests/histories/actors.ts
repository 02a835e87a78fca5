// What publishers, on-call engineers and workspaces' owners do in a random history.
import { expect } from "vitest";
import { openResource } from "../support/resource.js";
import { createWorkspace, finishBuild, request } from "../support/workspaces.js";
import { filesOf, sourceOf } from "./sources.js";
import type { Actor, Ending, Trouble, World } from "./world.js";

const HARM = ["workspace-stuck", "workspace-loses-data", "workspace-may-lose-data"];
const stacks = new WeakMap<World, ReturnType<typeof openResource>["stored"]>();

function as(world: World, username: "alice" | "bob") {
  const { coder } = world.pipeline;
  return { ...coder, connection: { ...coder.connection, token: world.state.users[username].token } };
}

export const edit: Actor = async (world) => {
  const { source } = world;
  const disk = world.pick(["a", "b", "c"].filter((it) => it !== source.disk));
  const change = world.pick([
    { edit: world.below(3) },
    { edit: world.below(3), isBroken: false },
    { isBroken: !source.isBroken },
    { disk, movedFrom: undefined },
    { disk, movedFrom: source.disk },
    { regions: source.regions.length > 1 ? ["eu"] : ["eu", "us"] },
  ]);
  world.source = { ...source, ...change };
  if (JSON.stringify(world.source) !== JSON.stringify(source)) world.settled.clear();
  world.log.push(`edit ${JSON.stringify(world.source)}`);
};

export const newWorkspace: Actor = async (world) => {
  const region = world.pick(sourceOf(world.active).regions);
  const { first } = await createWorkspace(as(world, world.pick(["alice", "bob"] as const)), world.active.id, {
    region,
  });
  world.log.push(`a workspace in ${region} on ${world.active.name}: ${first.job.status}`);
};

/** An owner starts, stops, updates or deletes a workspace. */
export const useWorkspace: Actor = async (world) => {
  const workspace = world.pick([undefined, ...world.workspaces]);
  if (!workspace) return newWorkspace(world);
  const transition = world.pick(["start", "start", "stop", "delete"]);
  const version = world.pick([undefined, world.active, world.active]);
  const owner = as(world, workspace.owner.username as "alice" | "bob");
  const wanted = { transition, template_version_id: version?.id };
  const { status, body } = await request(owner, "POST", `/workspaces/${workspace.id}/builds`, wanted);
  const result = status === 201 ? (await finishBuild(owner, body)).job.status : "refused";
  world.log.push(`${transition} ${workspace.name} on ${version?.name ?? "its version"}: ${result}`);
};

function someVersion(world: World) {
  const isUsable = ({ templateId, archived, job }) =>
    templateId && !archived && !job.error && !job.canceledAt;
  return world.pick([...world.state.versions.values()].filter(isUsable));
}

export const activateByHand: Actor = async (world) => {
  const version = someVersion(world);
  await world.pipeline.client.activate(world.template.id, version.id);
  world.log.push(`by hand, activate ${version.name}`);
};

type Publish = (accept: string[], trouble?: Trouble) => Promise<Ending>;

async function publish(world: World, who: "push" | "deploy", run: Publish): Promise<void> {
  const [before, wasSettled] = [world.active, world.settled.has(who)];
  const accept = world.below(3) === 0 ? world.newHarm(world.source) : [];
  const duringBuild: Trouble = {
    rule: { kind: "hold", method: "POST", path: /templateversions$/ },
    meanwhile: () => newWorkspace(world),
  };
  let trouble = world.below(6) === 0 ? duringBuild : world.someTrouble();
  let ending = await world.checked(() => run(accept, trouble), accept);
  if (trouble && ending.status !== "succeeded") {
    trouble = undefined;
    ending = await world.checked(() => run(accept), accept);
  }
  world.expectNoTestWorkspace();
  if (wasSettled) expect(world.active.name, "an unchanged source undid a choice").toBe(before.name);
  if (world.active !== before && ending.status === "succeeded") world.settled.add(who).add("push");

  const isPlain = world.workspaces.every(({ builds: [{ job }] }) => !job.error);
  if (ending.status === "failed" && isPlain && world.newHarm(world.source).every((id) => accept.includes(id)))
    expect(
      ending.codes.filter((code) => HARM.includes(code)),
      "harmless work was blocked",
    ).toEqual([]);
}

export const push: Actor = (world) => {
  const flags = world.pick([[], [], ["--test"]]);
  world.pipeline.checkout(filesOf(world.source));
  return publish(world, "push", (accept, trouble) =>
    world.command(
      ["push", world.pipeline.name, "-d", "t", ...flags, ...accept.map((id) => `--accept=${id}`)],
      trouble,
    ),
  );
};

export const stage: Actor = async (world) => {
  const before = world.active;
  world.pipeline.checkout(filesOf({ ...world.source, edit: 10 + world.below(3) }));
  const { status } = await world.command(["push", world.pipeline.name, "-d", "t", "--activate=false"]);
  expect([status, world.active.name]).toEqual(["succeeded", before.name]);
};

/** A killed apply stores nothing, as when Terraform is killed. */
function applyStack(world: World, accept: string[], trouble?: Trouble): Promise<Ending> {
  const versions = [{ files: filesOf(world.source), active: true, accept }];
  const attributes = { description: `Disk ${world.source.disk}`, keep_versions: 3, versions };
  let isOver = false;
  const work = async (url: string) => {
    const stack = openResource({ url, token: world.pipeline.coder.token }, world.pipeline.name);
    stack.stored = stacks.get(world) ?? stack.stored;
    try {
      return (await stack.deploy(attributes)).codes;
    } finally {
      if (!isOver) stacks.set(world, stack.stored);
    }
  };
  return world.inProcess(`deploy ${accept.join(" ")}`, work, trouble).finally(() => (isOver = true));
}

export async function createTemplate(world: World): Promise<void> {
  expect((await applyStack(world, [])).status).toBe("succeeded");
  world.settled.add("deploy").add("push");
}

export const deploy: Actor = (world) =>
  publish(world, "deploy", (accept, trouble) => applyStack(world, accept, trouble));

export const rollback: Actor = async (world) => {
  const before = world.active;
  const { status } = await world.checked(() =>
    world.command(["rollback", world.pipeline.name], world.someTrouble()),
  );
  if (status === "succeeded") expect(world.active.name).not.toBe(before.name);
};

export const promote: Actor = (world) => {
  const version = someVersion(world);
  // To `push`, a staged version that is promoted is where the source went.
  if (/not been active|not passed/.test(version.message) || /not been active/.test(world.active.message))
    world.settled.delete("push");
  const accept = world.below(3) === 0 ? world.newHarm(sourceOf(version)) : [];
  const args = ["promote", world.pipeline.name, version.name, ...accept.map((id) => `--accept=${id}`)];
  return world.checked(() => world.command(args, world.someTrouble()), accept);
};

export const prune: Actor = (world) =>
  world.checked(() => world.command(["prune", world.pipeline.name, "--keep", "1"], world.someTrouble()));

const editAnd =
  (publisher: Actor): Actor =>
  async (world) => {
    await edit(world);
    await publisher(world);
  };

/** Those that come up more often are listed more often. */
export const EVERYONE: Actor[] = [
  editAnd(push),
  editAnd(push),
  editAnd(deploy),
  editAnd(deploy),
  push,
  push,
  deploy,
  deploy,
  stage,
  rollback,
  rollback,
  promote,
  activateByHand,
  activateByHand,
  prune,
  newWorkspace,
  useWorkspace,
  useWorkspace,
  useWorkspace,
];
