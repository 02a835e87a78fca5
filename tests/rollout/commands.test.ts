// What `rollout` and `status` take and print.
import { expect, test } from "vitest";
import { main, options, parameter } from "../support/hcl.js";
import { DISK, openFleet } from "./fleet.js";

const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000).toISOString();

test("a terminal shows the plan and asks once, and only the idle are restarted", async (context) => {
  const it = await openFleet(context, [DISK], {
    standIn: { provisioners: [{}, {}, {}, {}, { kind: "gpu" }] },
  });
  const v1 = (await it.active()).id;
  for (let count = 0; count < 20; count++) it.sandbox.addWorkspace(v1, { isStopped: true, ttlMs: 60_000 });
  it.sandbox.addWorkspace(v1, { name: "idle", lastUsedAt: hoursAgo(3) });
  it.sandbox.addWorkspace(v1, { name: "busy", lastUsedAt: hoursAgo(1) });
  it.sandbox.addWorkspace(v1, { name: "asleep", isStopped: true, dormantAt: hoursAgo(1) });
  it.sandbox.addWorkspace(v1, { name: "prebuilt", isPrebuild: true });
  await it.publish("v2", DISK);
  const answer = async (text: string) => {
    const running = it.start(["rollout", it.name, "--restart-idle=2h"], { terminal: true });
    await running.says("Go ahead?");
    running.child.stdin.write(text);
    return running.done;
  };

  const declined = await it.withoutWrites(() => answer("n\n"));
  expect(declined.code).toBe(1);
  expect(declined.output).toMatch(/waves of 1, 3, 17 and at most 2 at a time\s+23 workspaces: 21 to update/);
  const { code, output } = await answer("y\n");
  expect([code, output.match(/Go ahead/g)!.length]).toEqual([0, 1]);
  expect(output).toMatch(/wave 3 of 3 +17 updated\s+23 workspaces: 21 updated, 1 waiting, 1 skipped/);
  expect(output).toMatch(
    /waiting +1 +alice\/busy: running, and not idle[^]*skipped +1 +alice\/asleep: dormant/,
  );
});

test("--all takes each template, and a short list of waves leaves the rest waiting", async (context) => {
  const it = await openFleet(context, [DISK], { standIn: {} });
  const { research } = it.sandbox.state.organizations;
  await it.seed(main(DISK), {}, { name: "other" }, research.id);
  for (const { id } of it.sandbox.state.versions.values())
    for (const owner of ["alice", "owner"] as const) it.sandbox.addWorkspace(id, { owner, isStopped: true });
  await it.publish("v2", DISK);
  await it.seed(main(DISK, "# next"), {}, { name: "other" }, research.id);
  expect((await it.json("rollout", "--all", "--waves=1")).counts).toMatchObject({ updated: 2, waiting: 2 });
  it.sandbox.inject({ kind: "reply", status: 403, body: { message: "No." }, path: "/rich-parameters" });
  expect(await it.json("rollout", "--all", "--dry-run")).toMatchObject({
    code: 1,
    templates: [{ template: { name: it.name } }],
  });
  expect((await it.json("rollout", "--all", "--org=research")).templates).toMatchObject([
    { template: { name: "other" }, counts: { updated: 1, current: 1 } },
  ]);
});

test("flags that make no sense are refused before any request", async (context) => {
  const it = await openFleet(context, [DISK], { standIn: {} });
  it.sandbox.requests.length = 0;
  for (const [flags, message] of [
    [[], "either a template or --all"],
    [["a", "--waves=1,0%"], '"0%" is not the size of a wave'],
    [["a", "--restart-idle=2"], '"2" is not a duration'],
    [["a", "--carry=size"], "--carry takes old=new"],
    [["a", "--search="], "--search is empty"],
  ] as const)
    expect(await it.run("rollout", ...flags)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  expect(it.sandbox.requests).toEqual([]);
});

test("status counts workspaces, versions and options, and shows no typed text", async (context) => {
  const form = (...regions: string[]) => [
    DISK,
    parameter("region", 'default = "eu"', options(...regions)),
    parameter(
      "tools",
      'type = "list(string)"',
      'form_type = "multi-select"',
      'default = "[]"',
      options("git", "go"),
    ),
    parameter("note", 'default = ""'),
  ];
  const it = await openFleet(context, form("eu", "us"), { standIn: {} });
  await it.workspace("alice", "stuck", { values: { region: "us", note: "private", tools: '["git","go"]' } });
  await it.workspace("bob", "behind", { values: { tools: '["git"]' } });
  await it.publish("v2", ...form("eu"));
  await it.workspace("alice", "current");
  it.sandbox.state.quota = 0;
  await it.workspace("bob", "failed", { isRunning: true });

  const status = await it.withoutWrites(() => it.json("status"));
  expect([status.code, status.templates]).toEqual([
    0,
    [
      {
        name: it.name,
        organization: "coder",
        workspaces: 4,
        current: 1,
        outdated: 2,
        failed: 1,
        cannotUpdate: 1,
        versions: [
          { name: "v2", state: "active", workspaces: 2, failed: 1 },
          { name: "v1", state: "previous", workspaces: 2, failed: 0 },
        ],
        options: { region: { eu: 3, us: 1 }, tools: { git: 2, go: 1 } },
      },
    ],
  ]);
  expect((await it.run("status", it.name, "--csv")).stdout).toBe(
    `name,organization,workspaces,current,outdated,failed,cannotUpdate\n${it.name},coder,4,1,2,1,1\n`,
  );
  const monitor = await it.run("status", "--fail-on=workspace-stuck");
  expect([monitor.code, monitor.stderr]).toEqual([
    1,
    expect.stringContaining("error: 1 workspace cannot be updated"),
  ]);
  expect(monitor.stdout).toMatch(/v1 +previous +2 +0\n +region: eu \(3\), us \(1\)/);
  expect(monitor.output + JSON.stringify(status)).not.toContain("private");
  expect((await it.run("status", "--fail-on=workspace-loses-data")).code).toBe(0);
});
