import { expect, test } from "vitest";
import { open as openStack } from "../lifecycle/project.js";
import { open } from "../pipeline/pipeline.js";
import { main, parameter, region, resource, WHILE_RUNNING } from "../support/hcl.js";
import { createWorkspace } from "../support/workspaces.js";

const BOTH = main(region("eu", "us"), resource("disk"));
const ONE = main(region("eu"), resource("disk"));
const GATE = ["--fail-on", "workspace-stuck"];
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

/** Version v1, with two workspaces in `us` and one in `eu`, and a checkout that drops `us`. */
async function crowd() {
  const it = await open({});
  await it.seed(BOTH, { name: "v1" });
  const { id } = await it.active();
  it.sandbox.addWorkspace(id, { name: "a", values: { region: "us" }, automaticUpdates: "always" });
  it.sandbox.addWorkspace(id, { name: "b", values: { region: "us" }, owner: "bob" });
  it.sandbox.addWorkspace(id, { name: "c", values: { region: "eu" } });
  it.sandbox.addWorkspace(id, { values: { region: "us" }, isPrebuild: true });
  it.checkout(ONE);
  return { ...it, id, impact: (...flags: string[]) => it.run("impact", it.name, "-d", "t", ...flags) };
}

test("impact groups workspaces by cause, names them on request, and writes nothing", async () => {
  const it = await crowd();
  await it.client.updateSettings((await it.template()).id, { require_active_version: true });

  expect((await it.withoutWrites(it.impact)).stdout.replace(/@\w{8}/, "@DIGEST"))
    .toBe(`3 workspaces: 1 fine, 2 stuck

stuck  2  option "us" of the immutable parameter "region" is removed (main.tf:7) [option-removed:region]
          Keep the option, or make the parameter mutable.
          If the harm is meant, pass --accept option-removed:region@DIGEST
          1 of them has automatic updates.

The template requires the active version, so a workspace that cannot update cannot start.
`);
  expect((await it.impact("--names")).stdout).toMatch(
    /- alice\/a, on v1, updates automatically\n +- bob\/b, on v1\n/,
  );
  expect(JSON.parse((await it.impact("--json")).stdout)).toMatchObject({
    counts: { total: 3, fine: 1, stuck: 2, asks: 0 },
    workspaces: [
      { name: "a", owner: "alice", version: "v1", outcome: "stuck" },
      { name: "b" },
      { outcome: "fine", reasons: [] },
    ],
  });
  expect((await it.impact(...GATE)).code).toBe(1);
  expect((await it.impact(...GATE, "--accept", "option-removed:region")).code).toBe(0);
});

test("a workspace's values are read only if a risk depends on them", async () => {
  const it = await crowd();
  it.checkout(main(region("eu", "us"), resource("home")));
  expect((await it.impact()).stdout).toContain("3 workspaces: 3 lose data");
  expect(it.sandbox.requests.filter(({ path }) => path.includes("/workspacebuilds/"))).toEqual([]);
});

test("what cannot be seen is said, and fails a run only if the change has a risk", async () => {
  const it = await crowd();
  it.sandbox.addWorkspace(it.id, { values: { region: "eu" }, dormantAt: new Date().toISOString() });
  expect((await it.impact()).stdout).toContain("1 fine, 1 unknown, 2 stuck");

  await it.client.updateAcl((await it.template()).id, {
    users: { [it.sandbox.state.users.bob.id]: "admin" },
  });
  const asBob = (...flags: string[]) => it.impact("--token", it.sandbox.tokens.bob, ...flags);
  expect((await asBob()).output).toMatch(/^1 workspace: 1 stuck[^]*only their own are counted/);
  expect((await asBob("--fail-on", "workspace-asks")).code).toBe(1);

  it.sandbox.inject({
    kind: "reply",
    status: 403,
    body: { message: "Forbidden." },
    path: /\/workspaces$/,
    times: 99,
  });
  expect((await it.impact()).code).toBe(1);
  const refused = await it.withoutWrites(() => it.run("push", it.name, "-d", "t"));
  expect([refused.code, refused.stderr]).toEqual([
    1,
    expect.stringContaining("--accept option-removed:region@"),
  ]);
  it.checkout({ ...BOTH, "README.md": "News" });
  expect(await it.push()).toMatchObject({
    active: true,
    diagnostics: [{ code: "workspaces-unread", severity: "warning" }],
  });
});

test("push, promote and rollback stop at new harm only, unless it is accepted", async ({
  onTestFinished,
}) => {
  const it = await open();
  await it.seed(BOTH, { name: "v1" });
  onTestFinished((await createWorkspace(it.coder, (await it.active()).id, { region: "us" })).remove);
  it.checkout(ONE);

  const stopped = await it.withoutWrites(() => it.run("push", it.name, "-d", "t"));
  expect([stopped.code, stopped.stderr]).toEqual([
    1,
    expect.stringMatching(/error: 1 workspace would be unable to update[^]*--accept option-removed:region/),
  ]);
  const staged = await it.push("--name", "v2", "--activate=false", ...GATE);
  expect(staged.diagnostics).toMatchObject([{ code: "workspace-stuck", severity: "warning" }]);
  expect((await it.run("promote", it.name, "v2")).code).toBe(1);
  const accept = /--accept (\S+)/.exec(stopped.stderr)[1];
  const promoted = await it.json("promote", it.name, "v2", "--accept", accept, "--silence", "warnings");
  expect(codes(promoted)).toEqual(["risk-accepted"]);

  it.checkout({ ...ONE, "README.md": "News" });
  expect(codes(await it.push("--name", "v3", "--fail-on", "warnings"))).toEqual(["workspaces-behind"]);
  expect((await it.json("impact", it.name)).counts.stuck).toBe(1);

  it.checkout(main(region("eu", "asia"), resource("disk")));
  await it.push("--name", "v4");
  onTestFinished((await createWorkspace(it.coder, (await it.active()).id, { region: "asia" })).remove);
  expect((await it.run("rollback", it.name)).code).toBe(1);
  expect(codes(await it.json("rollback", it.name, "--accept", "option-removed:region"))).toEqual([
    "risk-accepted",
    "workspaces-behind",
  ]);

  expect((await it.json("versions", it.name)).versions.map(({ workspaces }) => workspaces)).toEqual([
    1, 0, 0, 1,
  ]);
  expect(await it.json("prune", it.name, "--keep=0", "--dry-run")).toMatchObject({
    archived: [{ name: "v2" }],
    inUse: [{ name: "v4" }, { name: "v1" }],
  });
});

test("a gate is checked again after the build, and a rollback never lands on what it stopped", async () => {
  const it = await open({});
  for (const name of ["v1", "v2"]) await it.seed({ ...BOTH, name }, { name });
  const push = await it.pushThrough({ kind: "hold", method: "POST", path: "/templateversions" }, ONE);
  const leave = it.sandbox.addWorkspace((await it.active()).id, { values: { region: "us" } });
  expect(await push.finish()).toMatchObject({ code: 1, diagnostics: [{ code: "workspace-stuck" }] });
  expect((await it.active()).name).toBe("v2");

  leave();
  it.checkout({ ...BOTH, name: "v3" });
  await it.push();
  expect((await it.json("rollback", it.name)).version.name).toBe("v2");
});

test("a Terraform plan stops at harm, warns of the rest, and accept lets it through without a build", async (context) => {
  const project = await openStack(context);
  const declare = (files, entry = {}, rest = {}) =>
    project.declare({ versions: [{ files, active: true, ...entry }], ...rest });
  await project.deploy({ versions: [{ files: BOTH, active: true }] });
  context.onTestFinished(
    (await createWorkspace(project.coder, (await project.active()).id, { region: "us" })).remove,
  );

  await declare(
    main(
      region("eu"),
      resource("disk"),
      parameter("team"),
      resource("a", WHILE_RUNNING, "input = var.absent"),
    ),
  );
  const warned = await project.stack.plan();
  expect(warned.code).toBe(1);
  for (const text of ["1 workspace could not be updated", "without an answer", "var.absent is not declared"])
    expect(warned.output).toContain(text);

  await declare(ONE);
  const refused = await project.stack.plan();
  expect(refused.code).toBe(1);
  await declare(ONE, { accept: [/option-removed:region@\w+/.exec(refused.output)[0]] });
  await project.stack.apply();
  await declare(ONE);
  await project.stack.apply();
  expect(await project.versions()).toHaveLength(2);

  project.front.requests.length = 0;
  await project.expectNoChanges();
  expect(project.front.requests.filter(({ path }) => /workspace|authcheck/.test(path))).toEqual([]);
});
