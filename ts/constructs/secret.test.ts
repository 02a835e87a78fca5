import { TerraformLocal, TerraformStack, TerraformVariable, Testing } from "cdktf";
import { Construct } from "constructs";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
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

test("a chosen name holds inside any construct, and secrets that share it are declared once", () => {
  const { stack, json } = newStack();
  const secrets = ["a", "b"].map((id) => new CoderSecret(new Construct(stack, id), "key", { name: "token" }));
  expect(secrets.map((it) => it.environmentVariable)).toEqual(["TF_VAR_token", "TF_VAR_token"]);
  expect(Object.keys(json().variable)).toEqual(["token"]);
  expect(Testing.synthHcl(stack).match(/variable "token"/g)).toHaveLength(1);

  expect(() => new CoderSecret(stack, "c", { name: "a.b" })).toThrow("not the name of a variable");
  new TerraformVariable(stack, "token", { default: "plain" });
  expect(json).toThrow('main/token has the name "token" too');
});

function synthWithSecrets(environment, providerProps = {}) {
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
  const printed = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => (vi.unstubAllEnvs(), printed.mockRestore()));
  const { app, stack } = newStack({}, providerProps);
  for (const id of ["here", "absent"]) new CoderSecret(stack, id);
  app.synth();
  const annotations = app.manifest.forStack(stack).annotations.map((it) => `${it.level} ${it.message}`);
  return { annotations, printed: printed.mock.calls.flat() };
}

test("synth prints the secrets that are unset, and fails on that only when the code is named", () => {
  const environment = { TF_VAR_here: "MARKER" };
  expect(synthWithSecrets(environment, { silence: ["secret-unset"] })).toEqual({
    annotations: [],
    printed: [],
  });
  expect(synthWithSecrets(environment, { failOn: ["warnings"] })).toEqual({
    annotations: [expect.stringMatching(/^@cdktf.warn TF_VAR_absent is not set/)],
    printed: [expect.stringMatching(/^\[main.absent\] TF_VAR_absent is not set/)],
  });
  expect(() => synthWithSecrets(environment, { failOn: ["secret-unset"] })).toThrow(
    "TF_VAR_absent is not set",
  );
});

test("under a command line, which hides TF_VAR_ from the app, synth lists them and calls none unset", () => {
  const environment = { CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS: "true" };
  expect(synthWithSecrets(environment, { failOn: ["secret-unset"] })).toEqual({
    annotations: ["here", "absent"].map((id) => expect.stringContaining(`@cdktf/info needs TF_VAR_${id}.`)),
    printed: [],
  });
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
  const { app, template, variable, directory, json } = newStack(
    {},
    { token: "", headers: { "X-Team": "platform" } },
  );
  const files = { "prod.tfvars": TFVARS, "notes.md": variable("note").stringValue };
  template({
    versions: [inline(files, { exclude: ["prod.tfvars"], sensitiveTfVars: { key: variable().stringValue } })],
  });
  app.synth();
  const [{ archive_file }] = json().resource.codercdk_template.it.versions;
  expect(readFileSync(join(directory, archive_file), "utf8")).not.toContain("MARKER");
});

test("an error about a secret does not quote it", () => {
  const attempt = () =>
    newStack().template({ versions: [{ directory: "template", sensitiveTfVars: "MARKER" }] });
  expect(attempt).toThrow(
    /^\[main\/it\] versions\.0\.sensitiveTfVars must be a plain object, but is a string$/,
  );
});
