// Rollouts that are cut off, that meet each other, and that meet the workspaces' owners.
import { expect, test, type TestContext } from "vitest";
import { agent, liveAgent, resource, WHILE_RUNNING } from "../support/hcl.js";
import { BUILD, CANNOT_START, DISK, openFleet, SOUND, statesOf } from "./fleet.js";

/** v2 is active. Its rollout makes 3 builds of `first`, 1 of `second`, and with a restart 2 of `busy`. */
async function fleet(context: TestContext, next = [DISK, SOUND], buildMs = 0) {
  const it = await openFleet(context, [DISK, SOUND], { standIn: { buildMs } });
  const first = await it.workspace("alice", "first");
  const second = await it.workspace("bob", "second");
  const busy = await it.workspace("admin", "busy", { isRunning: true });
  const v1 = (await it.active()).id;
  const v2 = await it.publish("v2", ...next);
  const stored = ({ id }) => it.sandbox.state.workspaceOf.get(id)!;
  return { ...it, first, second, busy, v1, v2, stored, states: () => statesOf(first, second, busy) };
}

const DONE = ["stopped v2", "stopped v2", "running v2"];

test.for([1, 2, 3, 4, 5, 6])("after a kill during build %i, a rerun converges", async (nth, context) => {
  const it = await fleet(context);
  const fault = it.sandbox.inject({ kind: "hold", ...BUILD, nth });
  const killed = it.start(["rollout", it.name, "--restart-running"]);
  await fault.reached;
  killed.child.kill("SIGKILL");
  await killed.done;
  const release = it.sandbox.holdBuilds();
  fault.release();
  // The rerun finds the build under way.
  const reading = it.sandbox.inject({ kind: "hold-reply", method: "GET", path: "/workspacebuilds/" });
  const rerun = it.rollout("--restart-running");
  await reading.reached;
  release();
  reading.release();
  expect([(await rerun).code, await it.states()]).toEqual([0, DONE]);
});

test("a killed trial of a bad version is put back by the rerun, unless its owner has used it", async (context) => {
  const it = await fleet(context, [DISK, liveAgent("dev", "exit 1")]);
  await it.killRollout(2);
  expect((await it.rollout()).results).toEqual({ first: "restored", second: "waiting", busy: "waiting" });
  expect(await it.states()).toEqual(["stopped v1", "stopped v1", "running v1"]);
  await it.killRollout(2);
  it.stored(it.first).lastUsedAt = new Date().toISOString();
  await it.rollout();
  expect(await it.first.state()).toBe("running v2");
});

test.for(["lost-reply", "reset", "500"] as const)(
  "every second build meets a %s, and none is made twice",
  async (kind, context) => {
    const it = await fleet(context);
    for (const nth of [1, 3, 5, 7]) it.sandbox.inject({ kind, ...BUILD, nth });
    expect([(await it.rollout("--restart-running")).code, await it.states()]).toEqual([0, DONE]);
    expect([it.first, it.second, it.busy].map((one) => it.stored(one).builds.length)).toEqual([5, 3, 3]);
  },
);

test("a Coder that fails every build halts it, and a refusal of the old version spares no trial", async (context) => {
  const it = await fleet(context, [DISK, SOUND, CANNOT_START]);
  const outage = it.sandbox.inject({ kind: "500", ...BUILD, times: Infinity });
  expect(await it.rollout()).toMatchObject({ code: 1, results: { first: "failed", second: "waiting" } });
  outage.release();
  it.sandbox.inject({ kind: "reply", status: 400, body: { message: "No." }, ...BUILD });
  expect((await it.rollout()).results).toMatchObject({ first: "restored", second: "waiting" });
});

test("Ctrl-C during a trial puts the workspace back before the command ends", async (context) => {
  const it = await fleet(context, [DISK, liveAgent("dev", "sleep infinity")]);
  const waiting = it.sandbox.inject({ kind: "hold-reply", path: "/timings" });
  const running = it.start(["rollout", it.name]);
  await waiting.reached;
  running.child.kill("SIGINT");
  const { code, stderr } = await running.done;
  expect([code, await it.states()], stderr).toEqual([1, ["stopped v1", "stopped v1", "running v1"]]);
  expect(stderr).toContain("was interrupted");
});

test("two rollouts at once end as one would", async (context) => {
  const it = await fleet(context, undefined, 100);
  const both = await Promise.all([1, 2].map(() => it.rollout("--restart-running")));
  expect([both.map(({ code }) => code), await it.states()]).toEqual([[0, 0], DONE]);
});

test("a workspace that its owner starts during the run is left to them", async (context) => {
  const it = await fleet(context);
  const fault = it.sandbox.inject({ kind: "hold-reply", ...BUILD });
  const running = it.rollout("--restart-running");
  await fault.reached;
  await it.second.build("start");
  await it.first.build("start");
  fault.release();
  expect((await running).results).toEqual({ first: "waiting", second: "waiting", busy: "updated" });
  expect(await it.states()).toEqual(["running v1", "running v1", "running v2"]);
});

test.for([1, 4])("a start that slips in before build %i is made good", async (nth, context) => {
  const it = await fleet(context);
  const fault = it.sandbox.inject({ kind: "hold", ...BUILD, nth });
  const running = it.rollout();
  await fault.reached;
  const workspace = nth === 1 ? it.first : it.second;
  await workspace.build("start");
  fault.release();
  expect([(await running).code, await workspace.state()]).toEqual([0, expect.stringMatching(/^running/)]);
});

test("an owner's failure during a bake halts it, and so does another active version", async (context) => {
  const it = await fleet(context);
  const baking = it.start(["rollout", it.name, "--bake=1m"]);
  await baking.says("Watching for 1m");
  it.sandbox.state.quota = 0;
  await it.busy.build("start", it.v2);
  const { code, output } = await baking.done;
  expect([code, await it.second.state()]).toEqual([1, "stopped v1"]);
  expect(output).toContain("owner/busy: its start build failed in its owner's hands");

  it.sandbox.state.quota = Infinity;
  await it.publish("v3", DISK, SOUND);
  const fault = it.sandbox.inject({ kind: "hold-reply", ...BUILD });
  const running = it.rollout();
  await fault.reached;
  await it.client.activate(it.id, it.v1);
  fault.release();
  expect(await running).toMatchObject({ code: 0, halted: true, diagnostics: [{ code: "rollout-halted" }] });
  expect(await it.second.state()).toBe("stopped v1");
});

test("when its time is up, the rest wait and nothing has failed", async (context) => {
  const it = await fleet(context);
  const report = await it.rollout("--bake=1m", "--rollout-timeout=1s");
  expect([report.code, report.isComplete, report.results.second]).toEqual([0, false, "waiting"]);
});

test("failures are allowed up to a number, and one that a workspace had before is not counted", async (context) => {
  const it = await fleet(context, [DISK, SOUND, CANNOT_START]);
  expect(await it.rollout("--max-failures=1", "--restart-running")).toMatchObject({
    halted: true,
    results: { first: "restored", second: "restored", busy: "waiting" },
  });
  await it.first.build("start", it.v2);
  await it.publish("v3", DISK, SOUND, CANNOT_START);
  expect(await it.rollout("--search=name:first")).toMatchObject({
    code: 1,
    halted: false,
    results: { first: "failed" },
  });
});

test("an agent that never connects, and a build that never ends, halt it", async (context) => {
  const machine = resource("machine", WHILE_RUNNING, "input = coder_agent.dev.id");
  const it = await fleet(context, [DISK, agent("dev", "connection_timeout = 0.2"), machine]);
  expect((await it.rollout()).reasons.first).toEqual(["agent dev has not connected"]);
  it.sandbox.holdBuilds();
  const late = await it.rollout("--workspace-timeout=1s");
  expect([late.code, late.results.second, late.reasons.first[0]]).toEqual([
    1,
    "waiting",
    expect.stringContaining("has not ended"),
  ]);
});
