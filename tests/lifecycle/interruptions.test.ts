import { expect, test } from "vitest";
import type { FaultRule } from "../../ts/sandbox/index.js";
import { start } from "../support/terraform.js";
import { entry, live, open, variable } from "./project.js";

/** Applies, and presses Ctrl-C while the request that `rule` picks is on its way. */
async function interruptAt({ front, stack }, rule: FaultRule) {
  const fault = front.inject(rule);
  const run = stack.spawn("apply", "-auto-approve");
  await fault.reached;
  run.signal();
  await expect.poll(run.output, { timeout: 30_000 }).toContain("Stopping operation");
  fault.release();
  return run.done;
}

const statuses = async (project) => (await project.versions()).map(({ job }) => job.status);

test("Ctrl-C cancels a running build, and a rerun converges", async (context) => {
  const project = await open(context, { standIn: {} });
  await project.deploy({ versions: [live("a")] });
  await project.declare({ versions: [live("b", { name: "two" })] });
  const release = project.sandbox.holdBuilds();
  expect((await interruptAt(project, { kind: "hold", path: "/logs" })).output).toContain("interrupted");
  release();
  await project.deploy({ versions: [live("b", { name: "two" })] });
  expect(await statuses(project)).toEqual([
    "succeeded",
    expect.stringMatching(/canceled|failed/),
    "succeeded",
  ]);
  expect((await project.active()).name).toBe("two");
});

test("Ctrl-C while the template is being created keeps it, untainted", async (context) => {
  const project = await open(context);
  const attributes = { versions: [live("a"), entry("b")] };
  await project.declare(attributes);
  await interruptAt(project, { kind: "hold-reply", method: "POST", path: /\/templates$/ });
  const { id } = await project.template();
  await project.deploy(attributes);
  expect(project.state().id).toBe(id);
  expect((await statuses(project)).filter((status) => status === "succeeded")).toHaveLength(2);
});

test("Ctrl-C after a build has finished does not cost a second one", async (context) => {
  const project = await open(context);
  const attributes = (key: string) => ({
    versions: [live("a", { name: key, sensitive_tf_vars: { key } }, variable("key", "sensitive = true"))],
  });
  await project.deploy(attributes("first"));
  await project.declare(attributes("second"));
  await interruptAt(project, { kind: "hold", method: "PATCH", path: "/templateversions/" });
  await project.deploy(attributes("second"));
  expect((await project.versions()).map(({ name }) => name)).toEqual(["first", "second"]);
});

test("a version whose reply and lookup were both lost is found by the next run", async (context) => {
  const project = await open(context);
  await project.deploy({ versions: [live("a")] });
  await project.declare({ versions: [live("a", { triggers: { run: "2" } })] });
  project.front.inject({ kind: "lost-reply", method: "POST", path: "/templateversions" });
  project.front.inject({ kind: "proxy-page", status: 403, path: /\/versions\/./ });
  expect((await project.stack.tryApply()).code).toBe(1);
  await project.deploy({ versions: [live("a", { triggers: { run: "2" } })] });
  expect(await statuses(project)).toEqual(["succeeded", "succeeded"]);
});

test("after a lost reply, a template that someone else made is not taken for ours", async (context) => {
  const project = await open(context);
  await project.declare({ versions: [live("ours")] });
  const gate = project.front.inject({ kind: "hold", path: "/logs" });
  const applying = project.stack.tryApply();
  await gate.reached;
  await project.pushOutside({ "main.tf": "# theirs\n" });
  project.front.inject({ kind: "reset", method: "POST", path: /\/templates$/ });
  gate.release();
  expect([(await applying).code, project.state()]).toEqual([1, undefined]);
});

test("only Coder's own answer means that a template is gone", async (context) => {
  const project = await open(context);
  await project.deploy({ versions: [live("a")] });
  for (const rule of [
    { kind: "proxy-page", status: 404 },
    { kind: "proxy-page", status: 200 },
    { kind: "reply", status: 401, body: { message: "You are signed out or your session has expired." } },
    { kind: "reply", status: 404, body: { message: "Route not found." } },
    { kind: "reply", status: 307, headers: { location: `${project.front.url}/elsewhere` }, body: "" },
  ] as const) {
    const fault = project.front.inject({ ...rule, path: "/templates/", times: Infinity });
    const { code, output } = await project.stack.tryApply();
    fault.release();
    expect([code, output.includes("to add"), output.includes(project.coder.token)]).toEqual([
      1,
      false,
      false,
    ]);
  }
  expect(project.front.requests.filter(({ path }) => path.includes("elsewhere"))).toEqual([]);
  await project.expectNoChanges();
});

test("with no matching provisioner the terminal is told at once, and the job is cancelled in the end", async (context) => {
  const project = await open(context);
  await project.deploy({ versions: [live("a")] });
  await project.declare({
    build_timeout_ms: 1500,
    versions: [live("a", { provisioner_tags: { zone: "mars" } })],
  });
  // `script` gives Terraform a terminal, as cdktf does.
  const command = "terraform apply -auto-approve -no-color";
  const args =
    process.platform === "darwin" ? ["-q", "/dev/null", "sh", "-c", command] : ["-qec", command, "/dev/null"];
  const { output } = await start("script", args, project.stack.directory, project.stack.env).done;
  expect(output).toMatch(
    /coder [\w-]+: No provisioner matches the tags [^.]*zone=mars.*Error: .*not built within 1\.5 s.*zone=mars/,
  );
  expect(await statuses(project)).toEqual(["succeeded", "canceled"]);
});

test("a long build's log is shown while it runs", async (context) => {
  const project = await open(context, { standIn: {} });
  await project.declare({ versions: [live("a")] });
  const release = project.sandbox.holdBuilds();
  project.stack.env.TF_LOG_PROVIDER = "info";
  const run = project.stack.spawn("apply", "-auto-approve");
  await expect.poll(run.output, { timeout: 60_000 }).toContain(`coder ${project.name}: Setting up`);
  release();
  expect((await run.done).code).toBe(0);
});
