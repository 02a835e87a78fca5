import { TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { expect, test } from "vitest";
import { newStack } from "../../tests/support/synth.js";
import { CoderProvider, CoderSecret } from "./index.js";

const SENSITIVE = {
  "template/variables.tf": 'variable "key" {\n  sensitive = true\n}\nvariable "zone" {}\n',
};

test("a CoderSecret is an ephemeral variable, and draws no warning", () => {
  const { stack, template, json, warnings } = newStack(SENSITIVE);
  const key = new CoderSecret(stack, "key", { description: "Costs ${5}" });
  new CoderProvider(stack, "eu", { alias: "eu", token: key, headers: { "X-Gate": `Bearer ${key}` } });
  template({ versions: [{ directory: "template", sensitiveTfVars: { key } }] });
  expect(json()).toMatchObject({
    variable: { key: { type: "string", description: "Costs ${5}", ephemeral: true, sensitive: true } },
    provider: { codercdk: [{}, { token: "${var.key}", headers: { "X-Gate": "Bearer ${var.key}" } }] },
    resource: { codercdk_template: { it: { versions: [{ sensitive_tf_vars: { key: "${var.key}" } }] } } },
  });
  expect(warnings()).toEqual([]);
});

test("it names the environment variable that Terraform reads", () => {
  const { stack, json } = newStack();
  const { environmentVariable } = new CoderSecret(new Construct(stack, "team"), "key");
  expect(Object.keys(json().variable).map((name) => `TF_VAR_${name}`)).toEqual([environmentVariable]);
});

test("it does not cross into another stack, which would store it", () => {
  const { app, stack } = newStack();
  new CoderProvider(new TerraformStack(app, "other"), "coder", { token: new CoderSecret(stack, "key") });
  expect(() => app.synth()).toThrow("Declare a CoderSecret in each stack");
});

test("a literal secret, a literal token and a secret in a tfvars file each draw one warning, by name", () => {
  const files = { ...SENSITIVE, "template/terraform.tfvars": 'zone = "eu"\nkey = "MARKER"\n' };
  const { app, template, warnings } = newStack(files, { token: "MARKER" });
  template({ versions: [{ directory: "template", sensitiveTfVars: { key: "MARKER" } }] });
  app.synth();
  expect(warnings()).toEqual([
    expect.stringMatching(/^token is written to the synth output.*CODER_SESSION_TOKEN/s),
    expect.stringMatching(/^the secret "key" is written to the synth output.*CoderSecret/s),
    expect.stringMatching(/^the secret "key" is copied to the synth output.*terraform\.tfvars:2/s),
  ]);
  expect(warnings().join()).not.toContain("MARKER");
});

test("an error about a secret does not quote it", () => {
  const attempt = () =>
    newStack().template({ versions: [{ directory: "template", sensitiveTfVars: "MARKER" }] });
  expect(attempt).toThrow(
    /^\[main\/it\] versions\.0\.sensitiveTfVars must be a plain object, but is a string$/,
  );
});
