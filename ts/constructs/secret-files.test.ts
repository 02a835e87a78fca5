// A file that would upload a secret stops the synth, from whichever kind of source it comes.
import { AssetType, TerraformAsset, TerraformStack } from "cdktf";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAIN_TF, newStack } from "../../tests/support/synth.js";

const ENVIRONMENT = { "files/.env": "A=hunter2\n", "files/motd.txt": "Hello\n" };

function withAsset(type: AssetType, props = {}) {
  const it = newStack(ENVIRONMENT);
  const inner = new TerraformStack(it.app, "inner");
  new TerraformAsset(inner, "files", { path: join(it.root, "files"), type });
  it.template({ versions: [{ stack: inner, active: true, ...props }] });
  return () => it.app.synth();
}

test.for([
  [AssetType.DIRECTORY, ".env"],
  [AssetType.ARCHIVE, "archive.zip"],
] as const)("a .env in a stack's asset of type %i is refused, unless %s is named", ([type, name]) => {
  expect(withAsset(type)).toThrow(/would upload the value of "A"/);
  expect(withAsset(type, { include: [name] })).not.toThrow();
  expect(withAsset(type, { exclude: [name] })).not.toThrow();
});

test("so is a tfvars file that is not read as values", () => {
  const it = newStack({
    "template/main.tf": `${MAIN_TF}variable "key" {\n  sensitive = true\n}\n`,
    "template/prod.tfvars": 'key = "hunter2"\n',
  });
  expect(() => it.template({ versions: [{ directory: "template", active: true }] })).toThrow(
    /"prod.tfvars" would upload the value of "key"/,
  );
});
