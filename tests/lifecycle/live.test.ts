// A deploy beside the people and pipelines that also activate versions.
import { expect, test } from "vitest";
import { runCli } from "../support/cli.js";
import { live, open, source, variable } from "./project.js";

const SECRET = variable("key", "sensitive = true");
const hotfix = { "main.tf": source("hotfix") };

async function rolledBack(context, attributes, ...flags) {
  const project = await open(context);
  await project.deploy({ ...attributes, versions: [live("good", { name: "good" })] });
  const bad = { ...attributes, keep_versions: 0, versions: [live("bad", { name: "bad", message: "Risky" })] };
  await project.deploy({ ...bad, keep_versions: 1 });
  const { code } = await runCli(
    project.stack.directory,
    ["rollback", project.name, ...flags],
    project.coder.env,
  );
  expect(code).toBe(0);
  return { project, bad };
}

test.for([
  ["version-held", { on_drift: "restore" }, []],
  ["drift-kept", {}, ["--no-hold"]],
] as const)(
  "%s: a rollback outlasts other changes, until the entry changes",
  async ([code, attributes, flags], context) => {
    const { project, bad } = await rolledBack(context, attributes, ...flags);
    const { output } = await project.deploy({ ...bad, description: "new" });
    expect(output).toContain(`[${code}]`);
    const active = await project.active();
    expect([active.name, (await project.template()).description]).toEqual(["good", "new"]);
    expect(project.state()).toMatchObject({ active_version_id: active.id, versions: [{ message: "Risky" }] });

    await project.deploy({ ...bad, versions: [live("bad", { name: "bad", message: "Reworded" })] });
    expect((await project.versions())[1].message).toMatch(/^Reworded\n\nThis version was rolled back/);
    await project.deploy({ ...attributes, versions: [live("fixed", { name: "fixed" })] });
    expect((await project.active()).name).toBe("fixed");
  },
);

test("a saved plan does not replace a version that went live after it", async (context) => {
  const project = await open(context);
  await project.deploy({ versions: [live("a")] });
  await project.declare({ versions: [live("b")] });
  await project.stack.plan();
  const id = await project.pushOutside(hotfix);
  project.takeWrites();
  expect((await project.stack.run("apply", "tfplan")).output).toMatch(
    /Error: .* was activated after the plan was made/,
  );
  expect([project.takeWrites(), (await project.active()).id]).toEqual([[], id]);
  expect((await project.stack.plan()).output).toContain(
    `It was made by ${(await project.client.me()).username}`,
  );
});

test("a deploy gives way to a newer version that went live during its build", async (context) => {
  const project = await open(context);
  await project.deploy({ versions: [live("a")] });
  await project.declare({ versions: [live("b")] });
  const building = project.front.inject({ kind: "hold", path: "/logs" });
  const applying = project.stack.apply();
  await building.reached;
  const id = await project.pushOutside(hotfix);
  building.release();
  expect((await applying).output).toContain("[superseded]");
  expect([(await project.active()).id, project.state().active_version_id]).toEqual([id, id]);
});

test("a named entry with a secret converges after Terraform is killed past the activation", async (context) => {
  const project = await open(context);
  const declared = (name) => ({
    versions: [live("a", { name, sensitive_tf_vars: { key: `secret-${name}` } }, SECRET)],
  });
  await project.deploy(declared("one"));
  await project.declare(declared("two"));
  const activated = project.front.inject({ kind: "hold-reply", method: "PATCH", path: /\/versions$/ });
  const run = project.stack.spawn("apply", "-auto-approve", "-lock=false");
  await activated.reached;
  run.signal("SIGKILL");
  await run.done;
  activated.release();
  await project.deploy(declared("two"));
  expect((await project.active()).name).toBe("two");
});

test("a secret that Coder has is adopted with no version, and each rotation shows its own reason", async (context) => {
  const project = await open(context);
  await project.pushOutside(
    { "main.tf": source("a", SECRET) },
    { variables: [{ name: "key", value: "first-secret" }] },
  );
  const deploy = (key) =>
    project.deploy(
      {
        allow_user_cancel_workspace_jobs: false,
        versions: [live("a", { adopt_secrets: true, sensitive_tf_vars: { key } }, SECRET)],
      },
      { import: [{ to: "codercdk_template.it", id: project.name }] },
    );
  await deploy("first-secret");
  expect(await project.versions()).toHaveLength(1);
  for (const key of ["second-secret", "third-secret", "fourth-secret"])
    expect((await deploy(key)).output).toMatch(
      /~ reason = .*changed variable key|\+ reason = .*changed variable key/,
    );
  expect(await project.versions()).toHaveLength(4);
});

test("a plan names the versions that it would archive", async (context) => {
  const project = await open(context);
  for (const name of ["v1", "v2", "v3"]) await project.deploy({ versions: [live(name, { name })] });
  const { output } = await project.deploy({ keep_versions: 0, versions: [live("v3", { name: "v3" })] });
  expect(output).toContain("applying archives 2 versions: v2, v1");
  expect((await project.stack.plan()).output).not.toContain("Warning");
});
