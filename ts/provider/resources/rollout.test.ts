import { expect, onTestFinished, test } from "vitest";
import { startStandIn } from "../../../tests/support/coder.js";
import { block, main, resource, WHILE_RUNNING } from "../../../tests/support/hcl.js";
import { openResource, openRollout } from "../../../tests/support/resource.js";
import { createWorkspace } from "../../../tests/support/workspaces.js";
import { UNKNOWN } from "../protocol/index.js";

const CANNOT_START = resource(
  "machine",
  WHILE_RUNNING,
  block('provisioner "local-exec"', 'command = "exit 1"'),
);

/** A template with two stopped workspaces of alice's. */
async function open() {
  const coder = await startStandIn();
  onTestFinished(() => coder.close());
  const { sandbox } = coder;
  const template = openResource(coder, "docker");
  /** Gives the attributes that feed a rollout. */
  const publish = async (...blocks) => {
    await template.deploy({ versions: [{ files: main(resource("disk"), ...blocks), active: true }] });
    return { template_id: template.stored.state.id, version_id: template.stored.state.active_version_id };
  };
  const first = await publish();
  const alice = { ...coder, connection: { ...coder.connection, token: sandbox.tokens.alice } };
  for (const name of ["one", "two"])
    await (await createWorkspace(alice, first.version_id, {}, name)).build("stop");
  const rollout = openRollout({ ...coder, token: sandbox.tokens.owner });
  return { coder, sandbox, first, publish, rollout };
}

test("it runs when the version or an option changes, stores only counts, and else asks Coder nothing", async () => {
  const { sandbox, publish, rollout } = await open();
  const fed = await publish("# second");
  await rollout.deploy(fed);
  expect(rollout.stored).toMatchObject({ state: { updated: 2, current: 0, complete: true }, private: "" });
  expect(JSON.stringify(rollout.stored)).not.toMatch(/alice|"one"/);

  sandbox.requests.length = 0;
  expect([(await rollout.plan(fed)).changes, sandbox.requests]).toEqual([false, []]);
  expect((await rollout.plan({ ...fed, version_id: UNKNOWN })).planned.updated).toBe(UNKNOWN);
  await rollout.deploy({ ...fed, restart_idle: "2h" });
  expect(rollout.stored.state).toMatchObject({ updated: 0, current: 2 });
});

test("its plan says what it would do to whom, which can be silenced but fails nothing", async () => {
  const { first, rollout } = await open();
  const summary = async (options) => (await rollout.plan({ ...first, ...options })).summary;
  expect(await summary({ fail_on: ["warnings"] })).toMatch(/up to 2 workspaces[^]*running wait/);
  expect(await summary({ restart_idle: "2h" })).toContain("idle for 2h");
  expect(await summary({ restart_running: true })).toContain("interrupts their owners");
  expect(await summary({ silence: ["plan-summary"] })).toBeUndefined();
  await rollout.deploy(first);
  expect([await summary({}), await summary({ version_id: UNKNOWN })]).toEqual([
    undefined,
    expect.any(String),
  ]);
});

test("a halt fails the apply and taints nothing, and the next plan runs it again, also for the earlier version", async () => {
  const { first, publish, rollout } = await open();
  const failed = { diagnostics: [{ code: "rollout-failed" }] };
  await expect(rollout.deploy(await publish(CANNOT_START))).rejects.toMatchObject(failed);
  expect(rollout.stored.state).toBeNull();

  await rollout.deploy(await publish());
  await expect(rollout.deploy(await publish(CANNOT_START, "# again"))).rejects.toMatchObject(failed);
  expect(rollout.stored.state).toMatchObject({ restored: 1, complete: false });
  expect(await publish()).toEqual(first);
  expect((await rollout.deploy(first)).changes).toBe(true);
  expect((await rollout.plan(first)).changes).toBe(false);
});

test("when its time is up the apply succeeds, and the next one takes the rest", async () => {
  const { publish, rollout } = await open();
  const config = { ...(await publish("# second")), timeout: "1s", bake: "1100ms" };
  expect(await rollout.apply(await rollout.plan(config))).toMatchObject([{ code: "rollout-halted" }]);
  expect(rollout.stored.state).toMatchObject({ updated: 1, waiting: 1, complete: false });
  await rollout.deploy(config);
  expect(rollout.stored.state).toMatchObject({ updated: 1, current: 1, complete: true });
});

test("a template admin is refused at plan, and a plan for a version that is no longer active at apply", async () => {
  const { coder, sandbox, publish, rollout } = await open();
  const fed = await publish("# second");
  await expect(openRollout(coder).plan({ ...fed, version_id: UNKNOWN })).rejects.toMatchObject({
    diagnostics: [{ code: "rollout-forbidden" }],
  });
  const plan = await rollout.plan(fed);
  await publish("# third");
  sandbox.requests.length = 0;
  await expect(rollout.apply(plan)).rejects.toMatchObject({ diagnostics: [{ code: "plan-stale" }] });
  expect(sandbox.writes).toEqual([]);
});
