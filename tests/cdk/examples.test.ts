// The examples have fixed names, and some need Docker, so they go to a stand-in even when a real Coder is
// given. tests/package deploys minimal and cdktn, tests/pipeline has the pipeline, and canary.test.ts
// the canary.
import { expect, test } from "vitest";
import { CdkProject, forThisTest } from "../support/cdk.js";
import { startStandIn } from "../support/coder.js";
import { activeVersion } from "../support/stored.js";
import { cleanEnvironment, ROOT, scratch, start, succeeded } from "../support/terraform.js";

async function example(name: string, binary?: string) {
  const coder = await forThisTest(startStandIn());
  return { coder, project: new CdkProject(coder, { binary, isWarm: true }).link().copyExample(name) };
}

test("the demo deploys docker, shows an edit, publishes and rolls it out, and leaves the user's Coder alone", async () => {
  const own = await forThisTest(startStandIn());
  const env = { ...cleanEnvironment(scratch()), ...own.env, CODER_ORGANIZATION: "elsewhere" };
  const { output } = succeeded(
    await start(process.execPath, ["--import=tsx", "scripts/demo.ts"], ROOT, env).done,
  );
  expect(output).toMatch(/1 added.*cdktf diff.*~ "prepare\.sh".*changed prepare\.sh.*0 added, 1 changed/);
  expect(output).toMatch(
    /these versions [\da-f]{12} [\da-f]{12} \(active\) .*4 workspaces: 3 fine, 1 asks .*option "sh" .* - bob\/dev.*4 workspaces: 3 updated, .*1 waiting/,
  );
  expect(own.sandbox.requests).toEqual([]);
});

test("environments renders a template for each stack", async () => {
  const { coder, project } = await example("environments");
  await project.deploy("staging", "production");
  const staging = `${(await activeVersion(coder, "shell-staging")).files["main.tf"]}`;
  const production = `${(await activeVersion(coder, "shell-production")).files["main.tf"]}`;
  expect(staging).toContain("buildpack-deps:testing-scm");
  expect(staging).not.toContain("16 GB");
  expect(production).toContain("16 GB");
  expect(production).toContain('"CODER_AGENT_TOKEN=${coder_agent.shell.token}"');
});

test("shared-modules uploads the module with each template", async () => {
  const { coder, project } = await example("shared-modules", "tofu");
  await project.deploy();
  for (const name of ["go", "python"]) {
    expect((await activeVersion(coder, name)).files).toEqual({
      "main.tf": Buffer.from(project.read(`templates/${name}/main.tf`).replace("../../", "./_shared/")),
      "_shared/modules/workspace/main.tf": Buffer.from(project.read("modules/workspace/main.tf")),
    });
  }
});

test("archive publishes the zip of archive_file", async () => {
  const { coder, project } = await example("archive");
  await project.synthAndApply("templates");
  const { files } = await activeVersion(coder, "zipped");
  expect(Object.keys(files)).toEqual(["main.tf", "welcome.txt"]);
  expect(`${files["welcome.txt"]}`).toBe(project.read("template/welcome.txt"));
  await project.terraform("plan", "-detailed-exitcode");
});

test("unit-tests passes its own tests with no Coder, fails them on a misspelt variable, and deploys", async () => {
  const { coder, project } = await example("unit-tests");
  const runTests = () =>
    project.run("node_modules/.bin/tsx", "--test", "--test-reporter=tap", "devbox.test.ts");
  expect((await runTests()).stdout).toMatch(/# pass 6\n# fail 0/);
  expect(coder.sandbox.requests).toEqual([]);

  project.env.TF_VAR_registry_token = "not-a-real-token";
  await project.synthAndApply("templates");
  expect((await activeVersion(coder, "devbox-platform")).values).toMatchObject({ cpu: "8" });
  const { groups } = await coder.client.acl(
    (await coder.client.templateByName("default", "devbox-platform")).id,
  );
  expect(groups).toMatchObject([{ name: "platform", role: "use" }]);

  project.edit("devbox.ts", "{ packages, ", "{ pakages: packages, ");
  await expect(runTests()).rejects.toThrow('variable "pakages" is not declared');
});

test("policy gives every stack's templates an autostop, and refuses one that is too long", async () => {
  const { coder, project } = await example("policy");
  await project.synthAndApply("web", "data");
  const hours = (await coder.client.templates()).map((it) => [it.name, it.default_ttl_ms / 3_600_000]);
  expect(Object.fromEntries(hours)).toEqual({ frontend: 8, notebook: 2 });

  project.edit("main.ts", '"2h"', '"3d"');
  await expect(project.synth()).rejects.toThrow("[data/notebook] Workspaces must stop within 12 hours");
});
