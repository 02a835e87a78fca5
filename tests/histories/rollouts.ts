// Rollouts in a random history, and the owners who act meanwhile. The rules are checked against the
// stand-in's own records, where each build says who made it.
import { expect } from "vitest";
import type { Build, Workspace } from "../../ts/sandbox/state.js";
import { parameter } from "../support/hcl.js";
import { createWorkspace } from "../support/workspaces.js";
import { edit, useWorkspace } from "./actors.js";
import { filesOf, harmOf, sourceOf } from "./sources.js";
import type { Actor, Trouble, World } from "./world.js";

const BUILD = { method: "POST", path: /workspaces\/.*\/builds$/ };

/** No gate stands in its way. Some versions have an immutable parameter, which the others drop. */
export const publishByHand: Actor = async (world) => {
  await edit(world);
  const colour = world.pick([
    "",
    parameter("colour", 'default = "grey"'),
    parameter("colour", 'default = "grey"'),
  ]);
  await world.pipeline.seed({ ...filesOf(world.source), "colour.tf": colour });
  world.log.push(`by hand, publish ${world.active.name}${colour && " with a colour"}`);
};

export const stoppedWorkspace: Actor = async (world) => {
  const { coder } = world.pipeline;
  const { token } = world.state.users[world.pick(["alice", "bob"] as const)];
  const values = { region: world.pick(sourceOf(world.active).regions), colour: world.pick(["red", "blue"]) };
  const made = await createWorkspace(
    { ...coder, connection: { ...coder.connection, token } },
    world.active.id,
    values,
  );
  await made.build("stop");
  world.log.push(`a stopped workspace ${made.name} on ${world.active.name}`);
};

function someTrouble(world: World): Trouble | undefined {
  const build = { ...BUILD, nth: 1 + world.below(5) };
  const meanwhile = () => useWorkspace(world);
  return world.pick<Trouble | undefined>([
    undefined,
    { rule: { kind: "lost-reply", ...build } },
    { rule: { kind: "hold-reply", ...build }, kills: true },
    { rule: { kind: "hold-reply", ...build }, kills: true },
    { rule: { kind: "hold", nth: 10 + world.below(40) }, kills: true },
    { rule: { kind: "hold", ...build }, meanwhile },
    { rule: { kind: "hold-reply", ...build }, meanwhile },
    { rule: { kind: "hold", nth: 10 + world.below(40) }, meanwhile },
  ]);
}

const describe = ({ name, builds }: Workspace) =>
  `${name}: ${builds
    .map(
      (it) => `${it.initiator.username} ${it.transition} ${it.version.name}${it.job.error ? " failed" : ""}`,
    )
    .reverse()
    .join(", ")}`;

function expectNothingLost(workspace: Workspace, made: Build[], accept: string[]): void {
  for (const build of made) {
    const deleted = build.changes.filter(
      ({ action, address }) => action === "delete" && address.includes(".disk_"),
    );
    const lost = deleted.filter(({ address }) => !accept.includes(`resource-destroyed:${address}`));
    expect(lost, `a disk was lost in ${describe(workspace)}`).toEqual([]);
    for (const [name, value] of Object.entries(build.values)) {
      const earlier = workspace.builds.find((it) => it.number < build.number && name in it.values);
      expect(value, `${name} was lost in ${describe(workspace)}`).toBe(earlier?.values[name] ?? value);
    }
  }
}

/** One rollout or two at once, and a rerun with no flag if any was cut off. */
export const rollout: Actor = async (world) => {
  const { owner: admin } = world.state.users;
  const source = sourceOf(world.active);
  const before = new Map(world.workspaces.map((it) => [it, it.builds[0]]));
  const mayRestart = world.below(3) === 0;
  const accept = world.below(4) === 0 ? world.workspaces.flatMap((it) => harmOf(it, source)) : [];
  const flags = [
    ...accept.map((id) => `--accept=${id}`),
    ...(mayRestart ? ["--restart-running"] : []),
    ...world.pick([[], ["--parallel=3", "--waves=2,100%"], ["--max-failures=1"]]),
  ];
  const run = (given: string[], trouble?: Trouble) =>
    world.command(["rollout", world.pipeline.name, ...given], trouble, admin.token);
  const troubles = world.below(5) === 0 ? [undefined, undefined] : [someTrouble(world)];
  const endings = await Promise.all(troubles.map((trouble) => run(flags, trouble)));
  const isCutOff = endings.some(({ status }) => status === "killed");
  const { status } = isCutOff ? await run([]) : endings[0];

  for (const [workspace, latestBefore] of before) {
    const since = workspace.builds.filter(({ number }) => number > latestBefore.number);
    const made = since.filter(({ initiator }) => initiator === admin);
    const [latest] = workspace.builds;
    const asked = workspace.builds.find(({ initiator }) => initiator === workspace.owner)!;
    if (asked.transition === "delete") {
      // A build that crosses its owner's delete makes a new disk, which the rollout must delete again.
      expectNothingLost(
        workspace,
        made.filter(({ number }) => number < asked.number),
        accept,
      );
      if (!asked.job.error)
        expect([...workspace.resources.keys()], `left over: ${describe(workspace)}`).toEqual([]);
      continue;
    }
    expectNothingLost(workspace, made, accept);
    expect(latest.transition, `not as its owner asked: ${describe(workspace)}`).toBe(asked.transition);
    const wasRunning = latestBefore.transition === "start" && !latestBefore.job.error;
    if (wasRunning && !mayRestart && made.length === since.length)
      expect(made, `a running workspace was touched: ${describe(workspace)}`).toEqual([]);
    const couldGo =
      latest.transition === "stop" && !latest.job.error && harmOf(workspace, source).length === 0;
    if (couldGo && status === "succeeded" && troubles.length === 1 && made.length === since.length)
      expect(latest.version.name, `left behind: ${describe(workspace)}`).toBe(world.active.name);
  }
};

const publishAndRollOut: Actor = async (world) => {
  await publishByHand(world);
  await rollout(world);
};

export const AROUND_ROLLOUTS: Actor[] = [
  publishAndRollOut,
  publishAndRollOut,
  publishAndRollOut,
  publishByHand,
  rollout,
  stoppedWorkspace,
  stoppedWorkspace,
  useWorkspace,
  useWorkspace,
];
