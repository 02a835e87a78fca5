// What a deploy refuses by default, and that a refused or failed one changes nothing live.
import { expect, onTestFinished, test } from "vitest";
import { startStandIn } from "../support/coder.js";
import { block, main, resource, WHILE_RUNNING } from "../support/hcl.js";
import { openResource } from "../support/resource.js";

const [DISK, HOME] = [resource("disk"), resource("home")];
const FAILING = resource("machine", WHILE_RUNNING, block('provisioner "local-exec"', 'command = "exit 1"'));
const DAY_MS = 86_400_000;
const live = (blocks: string, rest = {}) => [{ files: main(blocks), active: true, ...rest }];

async function deployed() {
  const coder = await startStandIn();
  onTestFinished(() => coder.close());
  const stack = openResource(coder, "docker");
  await stack.deploy({ versions: live(DISK) });
  const template = () => coder.client.templateByName(coder.organizationId, "docker");
  const { active_version_id: first } = await template();
  return { ...coder, stack, template, first };
}

const SETTINGS = {
  deprecation_message: "Gone",
  require_active_version: true,
  use_classic_parameter_flow: true,
};

test("settings stay as they were when their version fails its test", async () => {
  const it = await deployed();
  const before = await it.template();
  await expect(
    it.stack.deploy({ ...SETTINGS, versions: live(DISK + FAILING, { test: {} }) }),
  ).rejects.toThrow("test");
  expect(await it.template()).toEqual({ ...before, updated_at: expect.any(String) });
});

test("settings stay as they were when a workspace appears after the plan", async () => {
  const it = await deployed();
  const before = await it.template();
  const plan = await it.stack.plan({ ...SETTINGS, versions: live(HOME) });
  it.sandbox.addWorkspace(it.first);
  await expect(it.stack.apply(plan)).rejects.toThrow("1 workspace would lose data");
  expect(await it.template()).toMatchObject({
    active_version_id: it.first,
    ...Object.fromEntries(Object.keys(SETTINGS).map((name) => [name, before[name]])),
  });
});

test.for([/templates\/[^/]+$/, /\/versions$/])(
  "an edit that deprecates converges after a lost reply to %s",
  async (path) => {
    const it = await deployed();
    const declared = { deprecation_message: "Gone", versions: live(`${DISK}# News\n`, { test: {} }) };
    const fault = it.sandbox.inject({ kind: "lost-reply", method: "PATCH", path });
    await it.stack.deploy(declared).catch(() => {});
    await it.stack.deploy(declared);
    expect([fault.hits, (await it.stack.plan(declared)).changes]).toEqual([1, false]);
    expect(await it.template()).toMatchObject({ deprecation_message: "Gone" });
    expect((await it.template()).active_version_id).not.toBe(it.first);
  },
);

test("a staged entry's harm is a warning until it is made active", async () => {
  const it = await deployed();
  it.sandbox.addWorkspace(it.first);
  const staged = await it.stack.deploy({ versions: [...live(DISK), { files: main(HOME) }] });
  expect(staged.summaries).toEqual([expect.stringContaining("once the staged version is activated")]);
  await expect(it.stack.plan({ versions: [{ files: main(DISK) }, ...live(HOME)] })).rejects.toThrow(
    "would lose data",
  );
});

test.for([
  ["time_til_dormant_ms", { lastUsedAt: new Date(Date.now() - 10 * DAY_MS).toISOString() }],
  ["time_til_dormant_autodelete_ms", { dormantAt: new Date(Date.now() - 10 * DAY_MS).toISOString() }],
] as const)("a %s that a workspace has passed needs an acceptance", async ([setting, age]) => {
  const it = await deployed();
  // A new time restarts the clocks of the dormant ones, so each step has a workspace of its own.
  const addWorkspace = () => it.sandbox.addWorkspace(it.first, age);
  addWorkspace();
  const declared = (days: number, accept?) => ({ [setting]: days * DAY_MS, accept, versions: live(DISK) });
  expect((await it.stack.deploy(declared(30))).codes).toEqual(["dormancy-shortened"]);
  addWorkspace();
  const { message } = await it.stack.plan(declared(7)).catch((error) => error);
  const accept = /dormancy-shortened:\w+@\w+/.exec(message);
  expect((await it.stack.deploy(declared(7, [...accept]))).codes).toEqual(["risk-accepted"]);
  addWorkspace();
  await expect(it.stack.plan(declared(2, [...accept]))).rejects.toThrow("dormancy-shortened");
});
