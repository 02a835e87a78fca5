import { expect, test } from "vitest";
import { open, source, variable } from "./pipeline.js";

const files = (label, extra = "") => ({ "main.tf": source(label, extra) });
/** Only a push with --verbose reads the log of a build that goes well. */
const WHILE_BUILDING = { kind: "hold", path: "/logs" } as const;
const BEFORE_BUILDING = { kind: "hold", method: "POST", path: /templateversions$/ } as const;

test("an older push gives way to a newer one, says so, and is no target for a rollback", async () => {
  const it = await open();
  await it.seed(files("a"), { name: "v1" });
  const older = await it.pushThrough(WHILE_BUILDING, files("b"), "--verbose", "--name", "older");
  const strict = await it.pushThrough(WHILE_BUILDING, files("b2"), "--verbose", "--fail-on", "superseded");
  it.checkout(files("c"));
  await it.push("--name", "newer");
  expect(await older.finish()).toMatchObject({
    code: 0,
    active: false,
    diagnostics: [{ code: "superseded" }],
  });
  expect((await older.done).stderr).toContain("Version newer by");
  expect((await strict.finish()).code).toBe(1);
  expect((await it.active()).name).toBe("newer");
  expect((await it.json("rollback", it.name)).version.name).toBe("v1");
});

test.for([[[]], [["--name", "two"]]])(
  "two equal pushes make one build, and both succeed: %j",
  async ([flags]) => {
    const it = await open();
    const declared = variable("key", "sensitive = true");
    await it.seed(files("a", declared), {
      name: "v1",
      variables: [{ name: "key", value: "stays-in-coder" }],
    });
    const start = () => it.pushThrough(BEFORE_BUILDING, files("b", declared), ...flags);
    const results = await Promise.all([await start(), await start()].map(({ finish }) => finish()));
    const { id, name } = await it.active();
    expect(results).toMatchObject(Array(2).fill({ code: 0, active: true, version: { id, name } }));
    expect([results.filter(({ built }) => built).length, (await it.versions()).length]).toEqual([1, 2]);
  },
);

test("two equal creates both succeed, with one version", async () => {
  const it = await open();
  const start = () => it.pushThrough({ kind: "hold", method: "POST", path: /templates$/ }, files("a"));
  const results = await Promise.all([await start(), await start()].map(({ finish }) => finish()));
  expect(results).toMatchObject(Array(2).fill({ code: 0, active: true }));
  expect([results.filter(({ created }) => created).length, (await it.versions()).length]).toEqual([1, 1]);
});

test("a rerun shares the build of a killed push, and never cancels it", async () => {
  const it = await open({});
  await it.seed(files("a"));
  it.checkout(files("b"));
  const release = it.sandbox.holdBuilds();
  const start = () => it.start(["push", it.name, "-d", "t", "--name", "two", "--verbose"]);
  for (const [sign, signal] of [
    ["Setting up", "SIGKILL"],
    ["is building already", "SIGINT"],
  ] as const) {
    const run = start();
    await run.says(sign);
    run.child.kill(signal);
    await run.done;
  }
  const rerun = start();
  await rerun.says("is building already");
  release();
  expect((await rerun.done).code).toBe(0);
  expect([(await it.active()).name, (await it.versions()).length]).toEqual(["two", 2]);
});

test("--if-active holds at the start, and just before activating", async () => {
  const it = await open();
  it.checkout(files("b"));
  const refused = async (expected) => {
    const { code, stdout } = await it.withoutWrites(() =>
      it.run("push", it.name, "-d", "t", "--json", "--if-active", expected),
    );
    expect([code, JSON.parse(stdout).diagnostics[0].code]).toEqual([1, "active-changed"]);
  };
  await refused("v1");
  await it.seed(files("0"), { name: "v0" });
  await it.seed(files("a"), { name: "v1" });
  await refused("v0");
  const guarded = await it.pushThrough(WHILE_BUILDING, files("b"), "--verbose", "--if-active", "v1");
  await it.json("rollback", it.name);
  expect(await guarded.finish()).toMatchObject({ code: 1, diagnostics: [{ code: "active-changed" }] });
  expect(await it.push("--if-active", (await it.active()).id)).toMatchObject({
    active: true,
    built: false,
    previousVersion: { name: "v0" },
  });
});

test("a push whose version is pruned just before it is activated unarchives it", async () => {
  const it = await open();
  await it.seed(files("a"));
  const push = await it.pushThrough(
    { kind: "hold", method: "PATCH", path: /\/versions$/ },
    files("b"),
    "--name",
    "two",
  );
  expect((await it.json("prune", it.name, "--keep", "0")).archived).toMatchObject([{ name: "two" }]);
  expect((await push.finish()).code).toBe(0);
  expect(await it.active()).toMatchObject({ name: "two", archived: false });
});

test("a build is followed through an outage that outlasts the retries of a request", async () => {
  const it = await open();
  await it.seed(files("a"));
  const outage = {
    kind: "reply",
    status: 502,
    headers: { "retry-after": "0" },
    method: "GET",
    path: /templateversions\/[^/]+$/,
    times: 17,
  } as const;
  const { done } = await it.pushThrough(outage, files("b"), "--name", "two");
  expect([(await done).code, (await it.active()).name]).toEqual([0, "two"]);
});

test("a push goes on to activate when nobody reads its output", async () => {
  const it = await open();
  await it.seed(files("a"));
  const push = await it.pushThrough(BEFORE_BUILDING, files("b"), "--name", "two");
  push.child.stdout.destroy();
  push.child.stderr.destroy();
  await push.finish().catch(() => {});
  expect([(await push.done).code, (await it.active()).name]).toEqual([0, "two"]);
});
