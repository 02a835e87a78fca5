// Nothing is left behind.
import pLimit from "p-limit";
import { expect, test } from "vitest";
import { pack, readFiles } from "../../ts/core/index.js";
import { newName } from "../../ts/engine/testing/names.js";
import { open } from "../pipeline/pipeline.js";
import { block, liveAgent, main, parameter, resource } from "../support/hcl.js";
import { createWorkspace } from "../support/workspaces.js";

const files = (label: string) => main(resource("disk", `input = "${label}"`), liveAgent("dev", "echo ready"));
const QUICKLY = { timeout: 60_000, interval: 10 };
const READS_BUILD = { kind: "hold", method: "GET", path: /\/workspacebuilds\/[^/]+$/ } as const;

async function template(standIn?: object, active = files("a")) {
  const it = await open(standIn);
  const id = await it.seed(active, { name: "v1" });
  const workspaces = async () =>
    (
      await it.client.workspaces.ofTemplate({ id, name: it.name, organizationId: it.coder.organizationId })
    ).workspaces
      .map(({ name }) => name)
      .sort();
  return { ...it, workspaces };
}

test.for(["500", "lost-reply"] as const)(
  "with a %s for each request in turn, no workspace remains",
  async (kind) => {
    const staged = { name: "v2", message: "This version was staged, and has not been active." };
    const archive = pack(readFiles(files("b")));
    const attempt = async (nth: number) => {
      const it = await template({});
      const [fileId, { id: templateId }] = [await it.client.upload(archive), await it.template()];
      const { id } = await it.client.createVersion(it.coder.organizationId, {
        ...staged,
        fileId,
        templateId,
      });
      await expect.poll(async () => (await it.client.version(id))!.job.status, QUICKLY).toBe("succeeded");
      const fault = it.sandbox.inject({ kind, nth });
      const { code, stderr } = await it.run("promote", it.name, "v2", "--test");
      fault.release();
      expect(await it.workspaces(), `request ${nth}: ${stderr}`).toEqual([]);
      if (code === 0) expect(stderr).toMatch(/fresh: passed[^]*upgrade: passed/);
      return fault;
    };
    const limit = pLimit(6);
    let faulted = 0;
    for (let first = 1; faulted === first - 1; first += 12) {
      const results = await limit.map(
        Array.from({ length: 12 }, (_, at) => first + at),
        attempt,
      );
      faulted += results.filter(({ hits }) => hits > 0).length;
    }
    expect(faulted).toBeGreaterThan(30);
  },
);

test.for([
  ["SIGINT", READS_BUILD],
  ["SIGHUP", READS_BUILD],
  ["a lost reply to its create", { kind: "lost-reply", method: "POST", path: "/users/me/workspaces" }],
] as const)("after %s, the workspace is deleted", async ([cause, rule]) => {
  const it = await template();
  const push = await it.pushThrough(rule, files("b"), "--test");
  if (cause === "SIGINT" || cause === "SIGHUP") {
    push.child.kill(cause);
    await push.says("Delete the test workspace");
  }
  expect((await push.finish()).code).toBe(1);
  expect([await it.workspaces(), (await it.active()).name]).toEqual([[], "v1"]);
});

test("after a kill, the next run deletes its leftover, and no other workspace", async ({
  onTestFinished,
}) => {
  const it = await template(undefined, main(resource("disk")));
  const next = main(resource("disk", 'input = "b"'));
  const soon = Date.now() + 600_000;
  // One of a test that is running here, one from another machine, and a look-alike.
  const others = [newName(soon), newName(soon, "other", 1), "cdktf-test-000000000000000000000"];
  for (const name of others)
    onTestFinished((await createWorkspace(it.coder, (await it.active()).id, {}, name)).remove);
  await createWorkspace(it.coder, (await it.active()).id, {}, newName(Date.now() - 3_600_000, "other", 1));

  const killed = await it.pushThrough(
    { kind: "hold-reply", method: "POST", path: "/users/me/workspaces" },
    next,
    "--test",
  );
  killed.child.kill("SIGKILL");
  await killed.done;
  expect((await it.workspaces()).length).toBeGreaterThan(others.length);

  it.checkout(next);
  expect(await it.push("--test", "--no-upgrade")).toMatchObject({ built: false, active: true });
  expect(await it.workspaces()).toEqual(others.sort());
});

test("someone else's workspace is never deleted, whatever its name", async () => {
  const it = await template({});
  const name = newName(0, "other", 1);
  it.sandbox.addWorkspace((await it.active()).id, { name });
  await it.json("test", it.name, "--token", it.sandbox.tokens.owner);
  expect(await it.workspaces()).toEqual([name]);
});

test("a delete that fails is an error with the command to run, and orphans nothing", async () => {
  const it = await template({});
  const refusal = { kind: "reply", status: 400, body: { message: "No." }, times: 9 } as const;
  it.sandbox.inject({ ...refusal, method: "POST", path: /builds$/ });
  const { code, stderr } = await it.run("test", it.name);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`coder delete ${(await it.workspaces())[0]}`)]);
  expect(it.sandbox.requests.filter(({ body }) => body.includes("orphan"))).toEqual([]);
});

test("a workspace that could not be deleted is never made", async () => {
  const guarded = main(resource("disk", block("lifecycle", "prevent_destroy = true")));
  const it = await template(undefined, guarded);
  const refused = await it.withoutWrites(() => it.run("test", it.name, "--json"));
  expect([refused.code, JSON.parse(refused.stdout).diagnostics]).toMatchObject([
    1,
    [{ code: "test-impossible" }],
  ]);
  it.checkout(main(resource("disk")));
  expect((await it.push("--test")).test.rehearsals).toMatchObject([
    { status: "passed" },
    { status: "skipped", workspace: null },
  ]);
  expect(await it.workspaces()).toEqual([]);
});

test("no prebuild is claimed", async () => {
  const preset = ['name = "Big"', 'parameters = { size = "l" }', block("prebuilds", "instances = 1")];
  const form = [parameter("size", 'default = "s"'), block('data "coder_workspace_preset" "big"', ...preset)];
  const it = await template({}, main(...form));
  it.sandbox.addWorkspace((await it.active()).id, {
    name: "prebuilt",
    isPrebuild: true,
    values: { size: "l" },
  });
  expect((await it.run("test", it.name, "--preset=Big")).stderr).toContain(
    'claim a prebuild of the preset "Big"',
  );
  it.checkout(main(...form, resource("disk")));
  expect((await it.push("--test", "--preset=Big")).stderr).toContain("upgrade: passed");
  expect(await it.workspaces()).toEqual(["prebuilt"]);
});

test("--keep-failed keeps it, with an autostop, until the next test", async () => {
  const it = await template({}, main(liveAgent("dev", "exit 1")));
  const { stderr } = await it.run("test", it.name, "--keep-failed");
  const [{ name, ttlMs }] = it.sandbox.state.workspaces;
  expect([stderr, ttlMs]).toEqual([expect.stringContaining(`coder ssh ${name}`), 45 * 60_000]);
  await it.run("test", it.name);
  expect(await it.workspaces()).toEqual([]);
});

test("a quota is explained, and a script that never ends is named", async () => {
  const it = await template({}, main(liveAgent("dev", "echo waiting; sleep infinity")));
  expect((await it.run("test", it.name, "--test-timeout-ms=2000")).stderr).toMatch(
    /still running "Startup Script"[^]*waiting/,
  );
  it.sandbox.state.quota = 0;
  expect((await it.run("test", it.name)).stderr).toContain("no quota left");
  expect(await it.workspaces()).toEqual([]);
});
