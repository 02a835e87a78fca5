import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { toAttributes } from "../../ts/provider/resources/attributes.js";
import { ADDRESS, live, open, source, variable } from "./project.js";

const importing = (id: string) => ({ import: [{ to: ADDRESS, id }] });

test("importing what Coder's CLI pushed uploads and builds nothing", async (context) => {
  const project = await open(context);
  const declared = variable("size", 'default = "small"') + variable("zones", "type = list(string)");
  project.stack.writeFiles({
    "t/main.tf": source("a", declared),
    "t/build/Dockerfile": "FROM scratch\n",
    "t/terraform.tfvars": 'zones = ["a&b", "c"]\n',
  });
  // As the CLI packs and sends it: real times and owners, a link kept as a link, and Go's JSON.
  symlinkSync("nowhere", join(project.stack.directory, "link"));
  const tar = execFileSync("tar", ["-c", "link", "-C", "t", "build", "main.tf"], {
    cwd: project.stack.directory,
  });
  const variables = [{ name: "zones", value: '["a\\u0026b","c"]' }];
  const id = await project.pushOutside(tar, { name: "brave_turing1", message: "By hand", variables });

  const version = { directory: "t", active: true, triggers: { build: "1" } };
  const kept = { allow_user_cancel_workspace_jobs: false };
  await project.deploy({ ...kept, versions: [version] }, importing(`default/${project.name}`));
  expect(await project.versions()).toMatchObject([{ id, name: "brave_turing1", message: "By hand" }]);
  expect(project.state().versions[0].id).toBe(id);

  await project.deploy({ versions: [{ ...version, triggers: { build: "2" } }] });
  expect(await project.versions()).toHaveLength(2);
});

test("importing by id with matching settings and no versions writes nothing", async (context) => {
  const project = await open(context);
  await project.pushOutside({ "main.tf": source("a") });
  const { id } = await project.template();
  project.takeWrites();
  await project.deploy({ display_name: "", allow_user_cancel_workspace_jobs: false }, importing(id));
  expect(project.takeWrites()).toEqual([]);
});

test("an import that would reset settings is refused, with the lines that keep them", async (context) => {
  const project = await open(context);
  await project.pushOutside({ "main.tf": source("a") });
  const settings = { description: 'Costs "${5}"', icon: "/icon/docker.svg", default_ttl_ms: 28_800_000 };
  const { id } = await project.client.updateSettings((await project.template()).id, settings);
  project.takeWrites();
  await project.declare({}, importing(id));
  const { code, stdout } = await project.stack.tryApply("-json");
  const { diagnostic } = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .find((it) => it.diagnostic);
  expect([code, diagnostic.summary]).toEqual([1, expect.stringContaining("would reset description, icon")]);

  const lines = diagnostic.detail.split("\n").filter((line) => line.startsWith("  "));
  const props = JSON.stringify(runInNewContext(`({ ${lines.join("")} })`)).replaceAll("${", () => "$${");
  await project.deploy({ display_name: "", ...toAttributes(JSON.parse(props)) }, importing(id));
  expect([project.takeWrites(), await project.template()]).toMatchObject([[], settings]);
});

test("importing a template that does not exist says so", async (context) => {
  const project = await open(context);
  await project.declare({}, importing("default/no-such-template"));
  expect((await project.stack.plan()).output).toContain('there is no template "default/no-such-template"');
});

test("creating over a name that exists gives the import to write, before any upload", async (context) => {
  const project = await open(context);
  await project.pushOutside({ "main.tf": source("theirs") });
  project.takeWrites();
  await project.declare({ versions: [live("ours")] });
  const { code, output } = await project.stack.tryApply();
  expect([code, project.takeWrites()]).toEqual([1, []]);
  expect(output.slice(output.indexOf("Error:"))).toContain(`importFrom("coder/${project.name}")`);
});

test("a replacement is not stopped by its own name", async (context) => {
  const project = await open(context);
  await project.deploy({ versions: [live("a", { name: "one" })] });
  const { id } = project.state();
  await project.stack.apply(`-replace=${ADDRESS}`);
  expect(project.state().id).not.toBe(id);
  await project.expectNoChanges();
});
