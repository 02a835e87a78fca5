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
  const project = new CdkProject(coder).link();
  const id = async () => (await coder.client.templateByName("default", name))?.id;
  await project.app(declare("before", name)).deploy();
  const first = await id();

  const renamed = `${declare("after", name)}`;
  const error = await project
    .app(renamed)
    .deploy()
    .catch(({ message }) => message);
  const [line] = /\.moveFromId\("[^"]*"\)/.exec(error);
  await project.app(renamed + line).deploy();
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
    await project.link().app(declare("it", coder.uniqueName())).run("node", "main.cjs");
    await project.terraform("init");
  }
  rmSync(projects[0].path("cdktf.out"), { recursive: true });
  expect((await projects[1].terraform("plan")).output).toContain("1 to add");
});
