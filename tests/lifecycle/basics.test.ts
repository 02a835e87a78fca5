import { expect, test } from "vitest";
import { needFeatures } from "../support/coder.js";
import { ADDRESS, BROKEN, entry, live, open, source, variable } from "./project.js";

test.for(["terraform", "tofu"])(
  "%s creates, updates, follows drift and destroys",
  async (binary, context) => {
    const project = await open(context, { binary });
    const { client, stack } = project;
    const declared = variable("size", 'default = "small"');
    const versions = [
      entry("next", { name: "canary", message: "Try it", tf_vars: { size: "large" } }, declared),
      live("now", {}, declared),
    ];
    await project.deploy({ description: "First", versions });
    const {
      id,
      active_version_id,
      versions: [canary, stable],
    } = project.state();
    expect(await project.template()).toMatchObject({ id, display_name: project.name, active_version_id });
    expect(stable).toMatchObject({ id: active_version_id, name: stable.content_hash.slice(0, 12) });
    expect(await client.version(canary.id)).toMatchObject({
      name: "canary",
      message: "Try it\n\nThis version was staged, and has not been active.",
    });
    expect([await project.values(canary.id), await project.values()]).toEqual([
      { size: "large" },
      { size: "small" },
    ]);

    await client.updateSettings(id, { description: "Edited" });
    await client.updateVersion(canary.id, { name: "renamed" });
    await client.activate(id, canary.id);
    expect((await stack.plan()).output).toMatch(/"Edited" -> "First".*\[drift-kept\]/);
    const { output } = await project.deploy({ description: "First", on_drift: "restore", versions });
    expect(output).toContain("was activated outside Terraform");
    expect(await project.template()).toMatchObject({ description: "First", active_version_id });
    expect((await project.versions()).map(({ name }) => name)).toEqual([stable.name, "canary"]);

    await client.deleteTemplate(id);
    await project.deploy({ versions });
    expect(project.state().id).not.toBe(id);

    await stack.apply("-destroy");
    expect(await project.template()).toBeNull();
  },
);

test("a template can be renamed in place", async (context) => {
  const project = await open(context);
  await project.deploy({ versions: [live("a")] });
  const { id } = project.state();
  const name = project.coder.uniqueName();
  await project.deploy({ name, versions: [live("a")] });
  expect(await project.client.template(id)).toMatchObject({ name, display_name: name });
});

test("settings-only mode leaves a pipeline's version alone", async (context) => {
  const project = await open(context);
  await project.deploy({ versions: [live("ours")] });
  await project.deploy({});
  const pushed = await project.pushOutside({ "main.tf": source("theirs") });
  await project.expectNoChanges();

  await project.declare({ default_ttl_ms: 7_200_000 });
  await project.stack.plan();
  const later = await project.pushOutside({ "main.tf": source("pushed between plan and apply") });
  await project.stack.apply("tfplan");
  expect(await project.template()).toMatchObject({ default_ttl_ms: 7_200_000, active_version_id: later });
  expect((await project.versions()).map(({ id }) => id).slice(1)).toEqual([pushed, later]);
  await project.expectNoChanges();
});

test("a failed build shows Coder's log and leaves the live template as it was", async (context) => {
  const project = await open(context);
  await project.declare({ versions: [live("a", {}, BROKEN)] });
  expect((await project.stack.tryApply()).output).toMatch(/Error: .*failed.*Coder's log:.*absent\.txt/);
  expect(await project.template()).toBeNull();

  await project.deploy({ versions: [live("a")] });
  const before = await project.template();
  await project.declare({ description: "New", versions: [live("b", { name: "two" }, BROKEN)] });
  expect((await project.stack.tryApply()).code).toBe(1);
  expect(await project.template()).toMatchObject({
    description: "",
    active_version_id: before.active_version_id,
  });

  await project.deploy({ description: "New", versions: [live("b", { name: "two" })] });
  expect((await project.active()).name).toBe("two");
});

test("a create that fails once the template exists warns, and the next apply finishes it", async (context) => {
  const project = await open(context);
  await project.declare({ versions: [live("a"), entry("b", { name: "canary" }, BROKEN)] });
  expect((await project.stack.apply()).output).toMatch(/Warning: .*failed.*unfinished/);
  const { id, versions } = project.state();
  expect(versions[1].id).toBeNull();
  expect((await project.stack.plan()).output).toContain("0 to add, 1 to change, 0 to destroy");
  await project.deploy({ versions: [live("a"), entry("b", { name: "canary" })] });
  expect(project.state().id).toBe(id);
});

test("whatever is unknown at plan time is settled in the same apply", async (context) => {
  const project = await open(context);
  const later = (key: string) => `\${terraform_data.later.output.${key}}`;
  const deploy = (label: string) => {
    project.stack.writeFiles({ "dir/main.tf": source("directory") });
    const input = {
      label,
      text: source(label, variable("x")),
      directory: "dir",
      weeks: 1,
      yes: true,
      url: project.coder.url,
    };
    return project.deploy(
      {
        description: later("label"),
        auto_stop_requirement: { weeks: later("weeks") },
        versions: [
          {
            files: { "main.tf": later("text") },
            active: later("yes"),
            tf_vars: { x: later("label") },
            name: later("label"),
          },
          { directory: later("directory"), message: later("label") },
          entry("known"),
        ],
      },
      { resource: { terraform_data: { later: { input } } } },
    );
  };
  await deploy("one");
  await deploy("two");
  expect([(await project.active()).name, await project.values()]).toEqual(["two", { x: "two" }]);
  expect(await project.versions()).toHaveLength(4);
});

test("the deployment's address may be unknown at plan time", async (context) => {
  const project = await open(context);
  await project.deploy(
    { versions: [live("a")] },
    {
      provider: { codercdk: { url: "${terraform_data.url.output}" } },
      resource: { terraform_data: { url: { input: project.coder.url } } },
    },
  );
  expect(await project.versions()).toHaveLength(1);
});

test("a template is looked up by id or by name", async (context) => {
  const project = await open(context);
  const lookups = { by_id: { id: `\${${ADDRESS}.id}` }, by_name: { name: `\${upper(${ADDRESS}.name)}` } };
  await project.deploy(
    { icon: "/icon/go.svg", versions: [live("a", { name: "one" })] },
    { data: { codercdk_template: lookups } },
  );
  for (const lookup of Object.keys(lookups)) {
    const { id, active_version_id } = project.state();
    expect(project.stack.attributes(lookup)).toMatchObject({
      id,
      active_version_id,
      icon: "/icon/go.svg",
      active_version_name: "one",
    });
  }
  await project.configure({ data: { codercdk_template: { absent: { name: "no-such-template" } } } });
  expect((await project.stack.plan()).output).toContain('there is no template "default/no-such-template"');
});

test("a lookup gives the ACL with ids and names", async (context) => {
  const project = await open(context);
  needFeatures(context, project.coder, "template_rbac");
  await project.pushOutside({ "main.tf": source("a") });
  await project.configure({ data: { codercdk_template: { it: { name: project.name } } } });
  await project.stack.apply();
  expect(project.state().acl).toEqual({
    users: [],
    groups: [{ id: project.coder.organizationId, name: "Everyone", role: "use" }],
  });
});
