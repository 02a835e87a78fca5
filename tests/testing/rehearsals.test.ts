// On a real Coder, these start live agents.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { open as openStack } from "../lifecycle/project.js";
import { open, variable } from "../pipeline/pipeline.js";
import {
  agent,
  block,
  liveAgent,
  main,
  moved,
  options,
  parameter,
  resource,
  WHILE_RUNNING,
} from "../support/hcl.js";

const [DISK, SOUND] = [resource("disk"), liveAgent("dev", "echo ready")];
const stages = ({ test }) => test.rehearsals.map(({ status }) => status).join(" ");

/** A template whose active version is v1. Whatever a push does, it leaves no workspace. */
async function template(files = main(DISK), settings = {}) {
  const it = await open();
  const id = await it.seed(files, { name: "v1" }, settings);
  const run = async (...args: string[]) => {
    const { code, stdout, stderr } = await it.run(...args, "--json");
    const left = await it.client.workspaces.ofTemplate({
      id,
      name: it.name,
      organizationId: it.coder.organizationId,
    });
    expect(left.workspaces, stderr).toEqual([]);
    return { code, stderr, ...JSON.parse(stdout), active: (await it.active()).name };
  };
  const push = (next, ...flags: string[]) => (
    it.checkout(next),
    run("push", it.name, "-d", "t", "--name=v2", "--test", ...flags)
  );
  return { ...it, id, run, push };
}

test("a sound change passes both rehearsals, and an unchanged run tests nothing", async () => {
  const it = await template(main(DISK, SOUND));
  const next = main(
    resource("home"),
    moved("terraform_data.disk", "terraform_data.home"),
    SOUND,
    liveAgent("second", "echo too"),
  );
  const pushed = await it.push(next, "-m", "As given", "--junit", "test.xml");
  expect([pushed.code, pushed.active, stages(pushed)], pushed.stderr).toEqual([0, "v2", "passed passed"]);
  expect(pushed.test.rehearsals[0].note).toMatch(/dev, second|second, dev/);
  expect((await it.active()).message).toBe("As given");
  expect(readFileSync(`${it.root}/test.xml`, "utf8")).toMatch(
    /tests="2" failures="0"[^]*name="fresh"[^]*name="upgrade"/,
  );
  expect(await it.withoutWrites(() => it.push(next))).toMatchObject({ changed: false, test: null });
});

test("a failing script is named with its log, and a rerun tests again without a build", async () => {
  const it = await template();
  const broken = main(
    DISK,
    variable("key", "sensitive = true"),
    liveAgent("dev", "echo '<b> & ${var.key}'; exit 3"),
  );
  const pushed = await it.push(broken, "--var", "key=hunter2-hunter2", "--junit", "test.xml");
  expect([pushed.code, pushed.active, stages(pushed)]).toEqual([1, "v1", "failed skipped"]);
  expect(pushed.stderr).toMatch(
    /at "start a fresh workspace": the script "Startup Script" of agent dev ended with exit code 3.*\n.*\n +<b> & \(sensitive\)/,
  );
  const junit = readFileSync(`${it.root}/test.xml`, "utf8");
  expect(junit).toMatch(/<failure type="test-failed"[^]*&lt;b&gt; &amp; \(sensitive\)/);
  expect(junit + JSON.stringify(pushed)).not.toContain("hunter2");

  for (const command of [
    ["promote", it.name, "v2", "--test"],
    ["test", it.name, "v2"],
  ])
    expect(await it.run(...command)).toMatchObject({ code: 1, active: "v1", test: { passed: false } });
  expect((await it.versions()).map(({ message }) => message)).toEqual([
    "",
    "This version has not passed its test.",
  ]);
});

test.for([
  ["renamed", resource("home"), "update"],
  ["newly tied to start_count", resource("disk", WHILE_RUNNING), "stop after the update"],
])("a disk that is %s fails, unless that is accepted", async ([, disk, stage]) => {
  const it = await template(main(DISK, SOUND));
  const pushed = await it.push(main(disk, SOUND));
  expect([pushed.code, pushed.active, stages(pushed)], pushed.stderr).toEqual([1, "v1", "passed failed"]);
  expect(pushed.stderr).toContain(`at "${stage}": it destroyed terraform_data.disk`);
  const [, id] = /--accept (\S+@\w+)/.exec(pushed.stderr)!;
  const others = ["resource-changed:terraform_data.disk", "resource-destroyed:terraform_data.disk@00000000"];
  expect(await it.push(main(disk, SOUND), ...others.map((it) => `--accept=${it}`))).toMatchObject({
    code: 1,
    active: "v1",
  });
  expect(await it.push(main(disk, SOUND), "--accept", id)).toMatchObject({
    code: 0,
    built: false,
    active: "v2",
  });
});

test("values come from the preset and the flags, and a missing one fails before any workspace", async () => {
  const it = await template();
  const preset = block(
    'data "coder_workspace_preset" "p"',
    'name = "Big"',
    'parameters = { size = "l", team = "1" }',
  );
  const check = block('provisioner "local-exec"', 'command = "exit ${data.coder_parameter.team.value}"');
  const next = main(
    DISK,
    parameter("size", options("s", "l")),
    parameter("team"),
    preset,
    resource("check", check),
  );

  const missing = await it.push(next);
  expect(missing.test.rehearsals[0]).toMatchObject({
    workspace: null,
    diagnostics: [{ code: "test-parameters", summary: "the test needs a value for size, team" }],
  });
  expect((await it.push(next, "--preset", "Huge")).stderr).toContain("Its presets: Big.");
  expect((await it.push(next, "--preset", "Big", "--parameter", "size=xl")).stderr).toMatch(
    /Coder refused it[^]*size[^]*--parameter/,
  );
  expect((await it.push(next, "--preset", "Big")).stderr).toMatch(/its build failed[^]*local-exec/);
  const pushed = await it.push(next, "--preset", "Big", "--parameter", "team=0");
  expect([pushed.active, stages(pushed), pushed.test.rehearsals[0].note], pushed.stderr).toEqual([
    "v2",
    "passed passed",
    "It built, and has no agent to wait for.",
  ]);
});

test("each preset is tested", async () => {
  const it = await template();
  const preset = (name: string, code: number) =>
    block(`data "coder_workspace_preset" "${name}"`, `name = "${name}"`, `parameters = { code = "${code}" }`);
  const check = block('provisioner "local-exec"', 'command = "exit ${data.coder_parameter.code.value}"');
  const next = main(DISK, parameter("code"), preset("A", 1), preset("B", 0), resource("check", check));
  const pushed = await it.push(next, "--preset=A", "--preset=B");
  expect([pushed.active, stages(pushed)]).toEqual(["v1", "failed skipped passed passed"]);
  expect(pushed.stderr).toMatch(/Test fresh \(A\): failed[^]*Test fresh \(B\): passed/);
});

test("an agent that never connects is waited for until the time is up", async () => {
  const it = await template();
  const next = main(
    DISK,
    agent("dev", "connection_timeout = 1"),
    resource("machine", WHILE_RUNNING, "input = coder_agent.dev.id"),
  );
  const { code, stderr } = await it.push(next, "--test-timeout-ms", it.sandbox ? "3000" : "20000");
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/late to connect[^]*ran out of time.*agent dev has not connected/),
  ]);
});

test("a deprecated template and an account that is not linked make no workspace", async () => {
  const it = await template();
  await it.client.updateSettings(it.id, { deprecation_message: "Gone" });
  // Without a licence, Coder deprecates nothing.
  if ((await it.template()).deprecated)
    expect((await it.run("test", it.name)).stderr).toContain("is deprecated");
  await it.client.updateSettings(it.id, { deprecation_message: "" });
  const { code, stderr } = await it.push(
    main(DISK, block('data "coder_external_auth" "it"', 'id = "forge"')),
  );
  // A real Coder builds it only if it has such a provider.
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/external account "forge"[^]*external-auth\/forge|"forge" is not configured/),
  ]);
});

test("a broken active version does not hold back its repair", async () => {
  const it = await template(main(resource("disk", block('provisioner "local-exec"', 'command = "exit 1"'))));
  const pushed = await it.push(main(DISK));
  expect([pushed.active, stages(pushed), pushed.diagnostics.map(({ code }) => code)]).toEqual([
    "v2",
    "passed skipped",
    ["upgrade-untested"],
  ]);
});

test("a staged version is tested once, and --no-upgrade leaves the update out", async () => {
  const it = await template();
  const stage = () => it.push(main(resource("home")), "--activate=false", "--no-upgrade");
  expect(stages(await stage())).toBe("passed skipped");
  expect(await stage()).toMatchObject({ changed: false, active: "v1" });
  expect((await it.versions())[1].message).toBe("This version was staged, and has not been active.");
});

test("a new template is live before its test, and says so until it passes", async () => {
  const it = await open();
  it.checkout(main(resource("disk", block('provisioner "local-exec"', 'command = "exit 1"'))));
  const push = () => it.run("push", it.name, "-d", "t", "--test");
  expect(await push()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/live before its first version is tested[^]*created all the same/),
  });
  expect(await push()).toMatchObject({ code: 1, stderr: expect.stringContaining("the test failed") });
  expect(await it.versions()).toHaveLength(1);
});

test("in Terraform, a create only warns, an update fails, and changing only the test builds nothing", async (context) => {
  const project = await openStack(context);
  const declare = (files, test) => project.declare({ versions: [{ files, active: true, test }] });
  const required = main(DISK, parameter("team"));

  await declare(required, {});
  expect((await project.stack.apply()).output).toMatch(/Warning: .*the test needs a value for team/);
  expect((await project.stack.tryApply()).code).toBe(1);
  await declare(required, { parameters: { team: "a" } });
  await project.stack.apply();
  await project.expectNoChanges();

  await declare(required, { parameters: { team: "b" } });
  project.takeWrites();
  await project.stack.apply();
  expect(project.takeWrites()).toEqual([]);

  await declare(main(resource("home"), parameter("team")), { parameters: { team: "b" } });
  expect((await project.stack.tryApply()).output).toContain("it destroyed terraform_data.disk");
  await declare(main(resource("home"), parameter("team")), { parameters: { team: "b" }, upgrade: false });
  await project.stack.apply();
  await project.expectNoChanges();
  expect((await project.versions()).map(({ message }) => message)).toEqual(["", ""]);
});
