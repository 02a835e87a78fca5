import { TerraformLocal, TerraformStack, TerraformVariable } from "cdktf";
import { Construct } from "constructs";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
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

const VARIABLES = SENSITIVE["template/variables.tf"];
const TFVARS = 'zone = "eu"\nkey = "MARKER"\n';
const given = (props) => ({ directory: "template", ...props });
const inline = (files, props = {}) => ({ files: { "main.tf": VARIABLES, ...files }, ...props });

test.for([
  ["a literal", () => given({ sensitiveTfVars: { key: "MARKER" } }), /"key" would be written.*CoderSecret/s],
  ["a literal in tfVars", () => given({ tfVars: { key: "MARKER" } }), /sensitive variable "key"/],
  [
    "a variable's default",
    ({ stack }) =>
      given({
        sensitiveTfVars: { key: new TerraformVariable(stack, "k", { default: "MARKER" }).stringValue },
      }),
    /"key" would be written/,
  ],
  [
    "a local",
    ({ stack }) => given({ sensitiveTfVars: { key: new TerraformLocal(stack, "k", "MARKER").asString } }),
    /"key" would be written/,
  ],
  [
    "a tfvars file",
    () => inline({ "terraform.tfvars": TFVARS }),
    /"key" would be copied.*terraform\.tfvars:2/s,
  ],
  [
    "a tfvars file that another overrides",
    () => inline({ "terraform.tfvars": TFVARS, "z.auto.tfvars": 'key = ""\n' }),
    /"key" would be copied/,
  ],
  [
    "a tfvars file beside a token",
    ({ variable }) => inline({ "terraform.tfvars": TFVARS, "notes.md": variable().stringValue }),
    /"key" would be copied/,
  ],
  [
    "a tfvars file that holds a token",
    ({ variable }) => inline({ "terraform.tfvars": `${TFVARS}size = ${variable().numberValue}\n` }),
    /"key" would be copied/,
  ],
  [
    "a tfvars file, with a token in its declaration's file",
    ({ variable }) =>
      inline({ "terraform.tfvars": TFVARS, "main.tf": `${VARIABLES}# ${variable().stringValue}` }),
    /"key" would be copied/,
  ],
  [
    "a tfvars file, with a token for an option",
    ({ variable }) => inline({ "terraform.tfvars": TFVARS }, { exclude: variable().listValue }),
    /"key" would be copied/,
  ],
  [
    "an uploaded tfvars file beside a token",
    ({ variable }) => inline({ "prod.tfvars": TFVARS, "notes.md": variable().stringValue }),
    /prod\.tfvars/,
  ],
])("a secret in %s stops synth before it is written", ([, version, message]) => {
  const project = newStack(SENSITIVE);
  const synth = () => (project.template({ versions: [version(project)] }), project.app.synth());
  expect(synth).toThrow(
    expect.objectContaining({
      message: expect.toSatisfy((text) => message.test(text) && !text.includes("MARKER")),
    }),
  );
  expect(existsSync(join(project.directory, "cdk.tf.json"))).toBe(false);
});

test.for([
  [{ token: "MARKER" }, /^\S+ token would be written.*CODER_SESSION_TOKEN/s],
  [{ headers: { "CF-Access-Client-Secret": "MARKER" } }, /header CF-Access-Client-Secret would be written/],
  [{ url: "https://me:MARKER@coder.example.com" }, /password in url would be written/],
])("the provider refuses the credential in %j", ([props, message]) => {
  expect(() => newStack({}, props)).toThrow(message);
});

test("what is no secret passes: a plain header, a variable with no default, a file that is left out", () => {
  const { app, template, variable } = newStack({}, { token: "", headers: { "X-Team": "platform" } });
  const files = { "prod.tfvars": TFVARS, "notes.md": variable("note").stringValue };
  template({
    versions: [inline(files, { exclude: ["prod.tfvars"], sensitiveTfVars: { key: variable().stringValue } })],
  });
  app.synth();
  expect(readFileSync(join(app.outdir, "stacks/main/coder-templates/it.0.tar"), "utf8")).not.toContain(
    "MARKER",
  );
});

test("an error about a secret does not quote it", () => {
  const attempt = () =>
    newStack().template({ versions: [{ directory: "template", sensitiveTfVars: "MARKER" }] });
  expect(attempt).toThrow(
    /^\[main\/it\] versions\.0\.sensitiveTfVars must be a plain object, but is a string$/,
  );
});
