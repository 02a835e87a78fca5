import { DataResource, Lazy, TerraformOutput, TerraformStack, Token } from "cdktf";
import { expect, test } from "vitest";
import { MAIN_TF, newStack } from "../../tests/support/synth.js";
import { CoderSecret } from "./index.js";

const declare = (variables) =>
  Object.entries(variables)
    .map(([name, body]) => `variable "${name}" {\n  ${body}\n}\n`)
    .join("");

test("addVersion gives what the prop does, and leaves the logical id open", () => {
  const entries = [
    { directory: "template", active: true, whenBuilt: { name: "v-1", message: "First" } },
    { directory: "template", name: "canary", test: { cover: "in-use" } },
  ];
  const { template, json, stack } = newStack();
  template({ versions: entries }, "listed");
  const added = template({ versions: entries.slice(0, 1) }, "added");
  const version = added.addVersion(entries[1]);
  added.overrideLogicalId("renamed");
  new TerraformOutput(stack, "version", { value: version });

  const { resource, output } = json();
  expect(resource.codercdk_template.renamed).toEqual(resource.codercdk_template.listed);
  expect(resource.codercdk_template.renamed.versions).toMatchObject([
    { when_built: { name: "v-1", message: "First" } },
    { test: { cover: "in-use" } },
  ]);
  expect(Object.keys(output.version.value)).toEqual(["contentHash", "id", "manifest", "name"]);
  expect(output.version.value.id).toBe("${codercdk_template.renamed.versions[1].id}");
  expect(added.versions).toHaveLength(2);
});

test("addVersion checks at once", () => {
  const { template, variable } = newStack();
  const entry = { directory: "template", active: true };
  expect(() => template({}, "a").addVersion({ ...entry, tfVars: { typo: 1 } })).toThrow(
    '"typo" is not declared',
  );
  expect(() => template({ versions: [entry] }, "b").addVersion(entry)).toThrow("both active");
  expect(() => template({ versions: variable().value }, "c").addVersion(entry)).toThrow(
    "versions is a token",
  );
});

test("contents has each value in its declared type, from wherever it comes", () => {
  const main = declare({
    cpu: "type = number",
    as_text: "type = string",
    untyped: "",
    on: "type = bool\n  default = true",
    ports: "type = list(number)",
    disk: 'type = object({ size = number, kind = optional(string, "ssd") })',
    zone: 'default = "us"',
    unset: "",
    lazy: "type = number",
  });
  const files = { "main.tf": main, "terraform.tfvars": 'zone = "eu"\ncpu = 1\n' };
  const lazy = Lazy.numberValue({ produce: () => 7 });
  const tfVars = { cpu: 4, as_text: 4, untyped: 4, ports: ["80", 443], disk: { size: 10 }, lazy };
  expect(newStack().template({}).addVersion({ files, tfVars }).contents.values).toEqual({
    cpu: 4,
    as_text: "4",
    untyped: "4",
    on: true,
    ports: [80, 443],
    disk: { size: 10, kind: "ssd" },
    zone: "eu",
    lazy: 7,
  });
});

test("contents has the files that are uploaded, and no secret", () => {
  const logo = Uint8Array.of(0, 255);
  const { template, stack } = newStack({
    "template/secrets.tf": declare({
      key: 'sensitive = true\n  default = "MARKER-key"',
      token: "sensitive = true",
    }),
    "template/run.sh": "login MARKER-key\n",
    "template/logo.png": logo,
    "template/notes.md": "",
  });
  const sensitiveTfVars = { token: new CoderSecret(stack, "token") };
  const it = template({ versions: [{ directory: "template", exclude: ["*.md"], sensitiveTfVars }] });
  expect(it.version(0).contents).toEqual({
    files: {
      "logo.png": logo,
      "main.tf": MAIN_TF,
      "run.sh": "login (sensitive)\n",
      "secrets.tf": expect.not.stringContaining("MARKER"),
    },
    values: {},
  });
});

test("in contents a token reads as in the synth output, and nothing that one may change is claimed", () => {
  const { template, variable } = newStack();
  const token = variable().stringValue;
  const main = declare({ image: 'default = "a"', size: 'default = "s"', late: `default = "${token}"` });
  const it = template({});
  const read = (entry) => it.addVersion({ files: { "main.tf": main }, ...entry }).contents;
  expect(read({ tfVars: { image: `x-${token}` } })).toEqual({
    files: { "main.tf": main.replace(token, "${var.v}") },
    values: { image: "x-${var.v}", size: "s" },
  });
  expect(read({ tfVars: Token.asAnyMap(token) }).values).toEqual({});
  expect(() => read({ files: undefined, directory: token })).toThrow("only Terraform knows the contents");
  expect(() => read({ subdirectory: token })).toThrow("only Terraform knows the contents");
});

test("reading the contents of a stack does not freeze it", () => {
  const { app, template } = newStack();
  const stack = new TerraformStack(app, "workspace");
  const version = template({}).addVersion({ stack });
  const resources = () =>
    Object.keys(JSON.parse(version.contents.files["main.tf.json"]).resource.terraform_data);
  new DataResource(stack, "home", {});
  expect(resources()).toEqual(["home"]);
  new DataResource(stack, "machine", {});
  expect(resources()).toEqual(["home", "machine"]);
});
