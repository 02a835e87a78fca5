import { unzipSync } from "fflate";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { CdkProject, forThisTest } from "../support/cdk.js";
import { startCoder } from "../support/coder.js";
import { activeVersion } from "../support/stored.js";

const TEMPLATE = `variable "key" {\n  sensitive = true\n}
resource "terraform_data" "it" {
  lifecycle {
    precondition {
      condition     = can(regex("^<.*-marker>$", var.key))
      error_message = "The key did not arrive."
    }
  }
}\n`;

/** The project's files that hold the text. A saved plan is a zip, and is searched inside. */
function filesWith(project: CdkProject, text: string): string[] {
  const entries = readdirSync(project.directory, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile() && !entry.parentPath.includes("node_modules"))
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => {
      const parts = path.endsWith("/plan")
        ? Object.values(unzipSync(readFileSync(path)))
        : [readFileSync(path)];
      return Buffer.concat(parts).includes(text);
    })
    .map((path) => relative(project.directory, path))
    .sort();
}

test("a CoderSecret and the session token are written nowhere", async () => {
  const coder = await forThisTest(startCoder());
  const name = coder.uniqueName();
  const project = new CdkProject(coder).link().write({ "template/main.tf": TEMPLATE }).app(`
    new CoderProvider(stack, "coder");
    new CoderTemplate(stack, "it", {
      name: "${name}",
      description: "plain-text",
      versions: [
        { directory: "template", active: true, sensitiveTfVars: { key: "<" + new CoderSecret(stack, "key") + ">" } },
      ],
    });`);
  Object.assign(project.env, {
    TF_VAR_key: "first-marker",
    TF_LOG: "trace",
    TF_LOG_PATH: project.path("terraform.log"),
  });

  const first = await project.deploy();
  const before = await activeVersion(coder, name);

  project.env.TF_VAR_key = "second-marker";
  const diff = await project.cdk("diff");
  const second = await project.terraform("apply", "plan");
  expect((await activeVersion(coder, name)).id).not.toBe(before.id);

  for (const secret of ["first-marker", "second-marker", coder.token])
    expect(filesWith(project, secret)).toEqual([]);
  // The search does find what is there, and the log was written.
  expect(filesWith(project, "plain-text")).toEqual(
    expect.arrayContaining([
      "cdktf.out/stacks/main/cdk.tf.json",
      "cdktf.out/stacks/main/plan",
      "terraform.main.tfstate",
    ]),
  );
  expect(project.read("terraform.log")).toContain("ApplyResourceChange");
  for (const { output } of [first, diff, second]) {
    expect(output).not.toContain("-marker");
    expect(output).not.toContain(coder.token);
  }
});
