// A template that is written in the CDK.
import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { readArchive } from "../../ts/core/index.js";
import { open } from "../pipeline/pipeline.js";
import { CdkProject, type Library } from "../support/cdk.js";
import { activeVersion } from "../support/stored.js";
import { createWorkspace } from "../support/workspaces.js";

test("the example is published with its asset, passes its test, and has its risks read", async ({
  onTestFinished,
}) => {
  const it = await open();
  const project = new CdkProject(it.coder, { isWarm: true })
    .link()
    .copyExample("in-the-cdk")
    .edit("main.ts", 'name: "typed"', `name: "${it.name}"`);
  expect((await project.deploy()).output).not.toContain("unfinished");
  const { id, files, message } = await activeVersion(it.coder, it.name);
  expect([Object.keys(files), message]).toEqual([
    [expect.stringMatching(/^assets\/.*motd\.txt$/), "main.tf.json"],
    "",
  ]);
  expect(`${files["main.tf.json"]}`).not.toMatch(/backend|metadata/);
  expect(readdirSync(project.path("cdktf.out/stacks"))).toEqual(["templates"]);

  const workspace = await createWorkspace(it.coder, id);
  onTestFinished(workspace.remove);
  expect(workspace.first.status).toBe("running");
  await project.edit("main.ts", '"home"', '"disk"').synth();
  await expect(project.terraform("plan")).rejects.toThrow("1 workspace would lose data");
});

async function synthesize(library: Library, more = "") {
  const project = new CdkProject({ env: {} }, { library })
    .link()
    .write({ "files/.hidden": "a", "files/b": "b" });
  utimesSync(project.path("files/b"), 0, Math.random() * 1e9);
  project.app(`const inner = new cdk.TerraformStack(app, "inner");
new CoderProvider(stack, "coder");
new CoderTemplate(stack, "it", { name: "it", versions: [{ stack: inner, active: true }] });
const assets = ["DIRECTORY", "ARCHIVE"].map((type) => new cdk.TerraformAsset(inner, type, { path: __dirname + "/files", type: cdk.AssetType[type] }));
new cdk.TerraformOutput(inner, "paths", { value: assets.map((it) => it.path) });
${more}`);
  project.env.TMPDIR = project.env.HOME;
  await project.synth();
  const staging = project.path("cdktf.out/stacks/main/coder-templates");
  return readArchive(readFileSync(`${staging}/${readdirSync(staging)[0]}`));
}

test("its hash does not depend on the folder or the time", async () => {
  const [first, second] = [await synthesize("cdktn"), await synthesize("cdktn")];
  expect(first.files.map(({ path }) => path.replace(/.*\//, ""))).toEqual([
    "archive.zip",
    ".hidden",
    "b",
    "main.tf.json",
  ]);
  expect(first.contentHash).toBe(second.contentHash);
});

test("a value from another stack is refused", async () => {
  const more = 'new cdk.TerraformOutput(inner, "a", { value: new cdk.DataResource(stack, "a", {}).id });';
  await expect(synthesize("cdktn", more)).rejects.toThrow("shares a value with another stack");
});
