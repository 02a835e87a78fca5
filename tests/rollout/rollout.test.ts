// On a real Coder, these start live agents.
import { expect, test } from "vitest";
import { liveAgent, moved, options, parameter, resource } from "../support/hcl.js";
import { CANNOT_START, DISK, openFleet, SOUND, statesOf } from "./fleet.js";

const FLOWS = [
  ["dynamic", { use_classic_parameter_flow: false }],
  ["classic", { use_classic_parameter_flow: true }],
] as const;
const REGION = parameter("region", 'default = "eu"', options("eu", "us"));
const image = (...values: string[]) =>
  parameter("image", `default = "${values[0]}"`, "mutable = true", options(...values));

test.for(FLOWS)(
  "%s: a good version reaches the stopped, a bad one halts at the first, and a rollback repairs",
  async ([, settings], context) => {
    const it = await openFleet(context, [DISK, SOUND, REGION], { settings });
    const first = await it.workspace("alice", "first", { values: { region: "us" } });
    const second = await it.workspace("bob", "second", { values: { region: "us" } });
    const busy = await it.workspace("alice", "busy", { isRunning: true });

    await it.publish("v2", DISK, SOUND, REGION);
    const good = await it.rollout();
    expect([good.code, good.results], good.stderr).toEqual([
      0,
      { first: "updated", second: "updated", busy: "waiting" },
    ]);
    expect(good.stderr).toMatch(
      /wave 1 of 2 +1 started on v2, healthy, stopped again\nwave 2 of 2 +1 updated/,
    );
    expect(await second.history()).toBe("start v1, stop v1, stop v2");
    expect(await statesOf(first, second, busy)).toEqual(["stopped v2", "stopped v2", "running v1"]);
    expect((await it.rollout()).counts).toMatchObject({ updated: 0, current: 2, waiting: 1 });

    // It also drops the immutable parameter, which going back would reset.
    const v3 = await it.publish("v3", DISK, SOUND, CANNOT_START);
    const bad = await it.rollout();
    expect([bad.code, bad.halted, bad.results], bad.stderr).toEqual([
      1,
      true,
      { first: "restored", second: "waiting", busy: "waiting" },
    ]);
    expect(bad.stderr).toMatch(
      /so the rollout halted\n.*first.*its start build failed; it was put back\n.*builds\/7/,
    );
    expect(await statesOf(first, second)).toEqual(["stopped v2", "stopped v2"]);

    expect((await second.build("start", v3)).status).toBe("failed");
    expect((await it.json("status", it.name)).templates).toMatchObject([
      { workspaces: 3, current: 0, outdated: 2, failed: 1, cannotUpdate: 0 },
    ]);
    const back = await it.json("rollback", it.name);
    expect(back.code, back.stderr).toBe(0);
    const repair = await it.rollout("--restart-running");
    expect([repair.code, repair.results], repair.stderr).toEqual([
      0,
      { first: "current", second: "updated", busy: "updated" },
    ]);
    expect(await statesOf(first, second, busy)).toEqual(["stopped v2", "running v2", "running v2"]);
    for (const workspace of [first, second])
      expect([await workspace.values(), await workspace.disksMade()]).toEqual([{ region: "us" }, 1]);
  },
);

test.for(FLOWS)(
  "%s: answers and carries go to those who need them, and harm is skipped",
  async ([, settings], context) => {
    const size = (name: string) => parameter(name, 'default = "10"', "mutable = true");
    const it = await openFleet(context, [DISK, image("new", "other", "old"), size("size")], { settings });
    const plain = await it.workspace("alice", "plain", { values: { image: "other" } });
    const old = await it.workspace("bob", "old", { values: { image: "old" } });
    const big = await it.workspace("bob", "big", { values: { size: "50" } });

    await it.publish("v2", DISK, image("new", "other"), size("room"));
    const bare = await it.rollout();
    expect([bare.code, bare.results], bare.stderr).toEqual([
      0,
      { plain: "updated", old: "skipped", big: "skipped" },
    ]);
    expect(bare.reasons.old[0]).toMatch(/"old" .* is removed. Use --answer image=VALUE$/);
    expect(bare.reasons.big[0]).toContain("Use --carry size=room");
    expect((await it.rollout("--answer", "image=new", "--carry", "size=room")).counts.updated).toBe(2);
    expect(await Promise.all([plain, old, big].map((it) => it.values()))).toEqual([
      { image: "other", room: "10" },
      { image: "new", room: "10" },
      { image: "new", room: "50" },
    ]);

    await it.publish("v3", resource("home"), image("new", "other"), size("room"));
    const refused = await it.rollout();
    expect([refused.code, refused.counts.skipped, await old.disksMade()]).toEqual([0, 3, 1]);
    const [, acceptance] = /--accept (\S+)/.exec(refused.reasons.old[0])!;
    const accepted = await it.rollout("--accept", acceptance, "--search", "name:old");
    expect([accepted.results, await old.disksMade(), await big.disksMade()]).toEqual([
      { old: "updated" },
      2,
      1,
    ]);
  },
);

test("a script that fails puts a running workspace back, and rolls the template back on request", async (context) => {
  const it = await openFleet(context, [DISK, SOUND]);
  const busy = await it.workspace("alice", "busy", { isRunning: true });
  await it.publish("v2", DISK, liveAgent("dev", "echo private; exit 3"));
  const report = await it.rollout("--restart-running", "--rollback-on-failure");
  expect([report.code, report.results, report.rolledBackTo?.name], report.stderr).toEqual([
    1,
    { busy: "restored" },
    "v1",
  ]);
  expect(report.reasons.busy).toEqual(['the script "Startup Script" of agent dev ended with exit code 3']);
  expect(report.stderr).not.toContain("private");
  expect([await busy.state(), (await it.active()).name]).toEqual(["running v1", "v1"]);
});

test("a workspace that cannot go back is stopped, and halts later runs too", async (context) => {
  const it = await openFleet(context, [DISK]);
  const [first, second] = [await it.workspace("alice", "first"), await it.workspace("bob", "second")];
  await it.publish("v2", resource("home"), moved("terraform_data.disk", "terraform_data.home"), CANNOT_START);
  const report = await it.rollout();
  expect(report.reasons.first[1], report.stderr).toMatch(/not put back, since on the way back/);
  for (const { code, results } of [report, await it.rollout()])
    expect([code, results]).toEqual([1, { first: "failed", second: "waiting" }]);
  expect([...(await statesOf(first, second)), await first.disksMade()]).toEqual([
    "stopped v2",
    "stopped v1",
    1,
  ]);
});

test("after a kill, a rerun stops the trial whatever it searches for, and finishes the restart with no flag", async (context) => {
  const it = await openFleet(context, [DISK, SOUND]);
  const first = await it.workspace("alice", "first");
  const busy = await it.workspace("bob", "busy", { isRunning: true });
  await it.publish("v2", DISK, SOUND);
  await it.killRollout(2);
  const rerun = await it.rollout("--search=status:stopped");
  expect([rerun.code, await statesOf(first, busy)], rerun.stderr).toEqual([0, ["stopped v2", "running v1"]]);
  await it.killRollout(1, "--restart-running");
  const both = await Promise.all([it.rollout(), it.rollout()]);
  expect(both.map(({ code }) => code)).toEqual([0, 0]);
  expect(await busy.history()).toBe("start v1, stop v2, start v2");
});

test("a template admin is refused before any write, and may look", async (context) => {
  const it = await openFleet(context, [DISK]);
  const first = await it.workspace("alice", "first");
  await it.publish("v2", DISK);
  const refused = await it.run("rollout", it.name);
  expect([refused.code, refused.stderr]).toEqual([
    1,
    expect.stringContaining("may not build other people's"),
  ]);
  const { code, stdout } = await it.run("rollout", it.name, "--dry-run");
  expect([code, stdout]).toEqual([0, expect.stringMatching(/in waves of 1 .*\n1 workspace: 1 to update/)]);
  expect(await first.history()).toBe("start v1, stop v1");
});
