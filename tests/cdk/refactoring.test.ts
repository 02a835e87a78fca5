import { mkdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { CdkProject, forThisTest } from "../support/cdk.js";
import { startCoder } from "../support/coder.js";
import { scratch } from "../support/terraform.js";

const declare = (id, name) => `new CoderProvider(stack, "coder");
  new CoderTemplate(stack, "${id}", { name: "${name}", versions: [{ files: { "main.tf": "# a" }, active: true }] })`;

test("a renamed construct fails to deploy until it has the line that the error shows, and the state can move", async () => {
  const coder = await forThisTest(startCoder());
  const name = coder.uniqueName();
  const project = new CdkProject(coder, { isWarm: true }).link();
  const id = async () => (await coder.client.templateByName("default", name))?.id;
  await project.app(declare("before", name)).synthAndApply("main");
  const first = await id();

  const renamed = `${declare("after", name)}`;
  const error = await project
    .app(renamed)
    .deploy()
    .catch(({ message }) => message);
  const [advice] = /\.moveFromId\("[^"]*"\)/.exec(error);
  const { stdout: address } = await project.terraform("state", "list", /-id=[\da-f-]+/.exec(error)[0]);
  const line = advice.replace("OLD_ADDRESS", address.trim());
  await project.app(renamed + line).synthAndApply("main");
  expect(await id()).toBe(first);

  project.app(`new cdk.LocalBackend(stack, { path: "../../../moved.tfstate" }); ${renamed}`);
  await project.deploy("--migrate-state", "--skip-provider-lock");
  expect([await id(), project.read("moved.tfstate")]).toEqual([first, expect.stringContaining(first)]);
});

test("a shared plugin cache outlives the project that filled it", async () => {
  const coder = await forThisTest(startCoder());
  const cache = `${scratch()}/cache`;
  mkdirSync(cache);
  const projects = [new CdkProject(coder), new CdkProject(coder)];
  for (const project of projects) {
    project.env.TF_PLUGIN_CACHE_DIR = cache;
    await project.link().app(declare("it", coder.uniqueName())).synth();
    await project.terraform("init");
  }
  rmSync(projects[0].path("cdktf.out"), { recursive: true });
  expect((await projects[1].terraform("plan")).output).toContain("1 to add");
});

test("a construct that moves to another stack with importFrom survives the old stack's deploy", async () => {
  const coder = await forThisTest(startCoder());
  const [name, dropped] = [coder.uniqueName(), coder.uniqueName()];
  const project = new CdkProject(coder, { isWarm: true }).link();
  const versions = '[{ files: { "main.tf": "# a" }, active: true }]';
  project.app(
    `${declare("it", name)}; new CoderTemplate(stack, "dropped", { name: "${dropped}", versions: ${versions} });`,
  );
  await project.synthAndApply("main");
  const { id } = await coder.client.templateByName("default", name);

  project.app(`new CoderProvider(stack, "coder");
    { const stack = new cdk.TerraformStack(app, "other"); ${declare("it", name)}.importFrom("default/${name}"); }`);
  expect(await project.synthAndApply("other")).toContain("1 imported");
  expect(await project.synthAndApply("main")).toContain("stays in Coder");
  expect((await coder.client.templateByName("default", name))?.id).toBe(id);
  expect(await coder.client.templateByName("default", dropped)).toBeNull();
});

test("ignoreChanges holds for edited files, and in an apply that changes something else", async () => {
  const coder = await forThisTest(startCoder());
  const name = coder.uniqueName();
  const project = new CdkProject(coder, { isWarm: true }).link();
  const deploy = (ignoreChanges, text, icon) => {
    const versions = [{ files: { "main.tf": `# ${text}` }, active: true }];
    const props = { name, description: text, icon, keepVersions: 0, versions, lifecycle: { ignoreChanges } };
    return project
      .app(`new CoderProvider(stack, "coder"); new CoderTemplate(stack, "it", ${JSON.stringify(props)});`)
      .synthAndApply("main");
  };
  await deploy([], "first", "/a.svg");
  expect(await deploy("all", "second", "/b.svg")).toContain("No changes.");
  expect(await deploy(["versions", "description"], "second", "/b.svg")).toContain("1 changed");
  const template = await coder.client.templateByName("default", name);
  expect(template).toMatchObject({ description: "first", icon: "/b.svg" });
  expect(await coder.client.versions(template.id)).toHaveLength(1);
  await project.terraform("plan", "-detailed-exitcode");
});
