import { Lazy, TerraformStack } from "cdktf";
import * as cdktn from "cdktn";
import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { MAIN_TF, newStack } from "../../tests/support/synth.js";
import { CoderProvider, CoderSecret, CoderTemplate, DataCoderTemplate } from "./index.js";

const only = (version) => ({ versions: [version] });
const withFile = (path, contents = "") => only({ files: { "main.tf": MAIN_TF, [path]: contents } });
const entry = (props) => ({ directory: "template", ...props });
const token = () => Lazy.stringValue({ produce: () => "later" });

test.for([
  ["no source", only({}), /versions\.0 has no source.*Give exactly one of/s],
  ["several sources", only(entry({ archiveFile: token() })), /versions\.0 has directory and archiveFile/],
  ["bad base64", only({ archiveBase64: "not base64!" }), /base64.*at versions\.0\.archiveBase64/s],
  [
    "a missing directory",
    only({ directory: "absent" }),
    /"absent": no such file.*versions\.0\.directory.*Looked for/s,
  ],
  ["a missing archive", only({ archiveFile: "absent.zip" }), /"absent\.zip".*at versions\.0\.archiveFile/s],
  ["a directory as an archive", only({ archiveFile: "template" }), /Give it as `directory`/],
  ["an empty path", only({ directory: "" }), /`directory` is empty/],
  ["another format", only({ archiveFile: "template/main.tf" }), /at versions\.0\.archiveFile.*tar.*zip/s],
  ["too much", withFile("blob.bin", randomBytes(1 << 20)), /versions\.0\.files.*blob\.bin.*maxArchiveBytes/s],
  ["an absolute path", withFile("/etc/motd"), /\/etc\/motd.*versions\.0\.files/s],
  ["a path that leaves the root", withFile("../x"), /\.\.\/x.*versions\.0\.files/s],
  ["such a path with a token for contents", withFile("../x", token()), /\.\.\/x.*versions\.0\.files/s],
  ["no root .tf", only({ files: { "a/main.tf": MAIN_TF } }), /\.tf.*versions\.0\.files/s],
  [
    "no .tf among contents that are tokens",
    only({ files: { "README.md": token() } }),
    /\.tf.*versions\.0\.files/s,
  ],
  ["a syntax error", withFile("broken.tf", "a = = 1"), /versions\.0\.files, broken\.tf:1:5/],
  [
    "a syntax error beside a token",
    only({ files: { "main.tf": "a = = 1", "notes.md": token() } }),
    /versions\.0\.files, main\.tf:1:5/,
  ],
  ["a value for no variable", only(entry({ tfVars: { typo: 1 } })), /variable "typo" is not declared/],
  ["a token for no variable", only(entry({ tfVars: { typo: token() } })), /variable "typo" is not declared/],
  [
    "a value of the wrong type",
    only({ files: { "main.tf": 'variable "cpu" {\n  type = number\n}\n' }, tfVars: { cpu: "four" } }),
    /"cpu".*number/s,
  ],
  [
    "an element of the wrong type",
    only({
      files: { "main.tf": 'variable "ports" {\n  type = list(number)\n}\n' },
      tfVars: { ports: [1, "x"] },
    }),
    /an element or attribute of "ports"/,
  ],
  [
    "an empty value for a required variable",
    only({ files: { "main.tf": 'variable "zone" {}' }, tfVars: { zone: "" } }),
    /required variable "zone" has no value/,
  ],
  ["a way to cover that there is not", only(entry({ test: { cover: "all" } })), /one of in-use, presets/],
  [
    "a build's name that Coder refuses",
    only(entry({ whenBuilt: { name: "a/b" } })),
    /whenBuilt\.name cannot be/,
  ],
  ["two names", only(entry({ name: "a", whenBuilt: { name: "b" } })), /whenBuilt\.name are both given/],
  ["a choice that there is not", { deletionPolicy: "keep" }, /one of delete, abandon, prevent/],
  ["a missing subdirectory", only(entry({ subdirectory: "x" })), /versions\.0\.subdirectory/],
  [
    "repeated names",
    { versions: [entry({ name: "a" }), entry({ name: "a" })] },
    /both named "a".*versions\.1\.name/s,
  ],
  [
    "two active",
    { versions: [entry({ active: true }), entry({ active: true })] },
    /both active.*versions\.1\.active/s,
  ],
  ["an empty list", { versions: [] }, /empty list.*leave the list out/s],
  ["no name", { name: undefined }, /name is missing/],
  ["a name that Coder refuses", { name: "my_template" }, /name cannot be "my_template".*single hyphens/s],
  ["a version's name likewise", only(entry({ name: "v 1" })), /versions\.0\.name cannot be "v 1"/],
  ["a long description", { description: "x".repeat(129) }, /description.*at most 128/s],
  ["a negative time", { defaultTtlMs: -1 }, /defaultTtlMs cannot be -1/],
  ["a time that is no number", { defaultTtlMs: NaN }, /defaultTtlMs must be a number, but is NaN/],
  [
    "an upload limit past Coder's",
    { maxArchiveBytes: 1 << 23, ...only(entry({})) },
    /maxArchiveBytes.*4 MiB/s,
  ],
  ["an ACL entry for nobody", { acl: { users: [{ role: "use" }] } }, /exactly one of id and name/],
  ["an ACL entry with no role", { acl: { users: [{ name: "alice" }] } }, /acl\.users.*admin, use/s],
  ["a misspelt prop", only(entry({ tfvars: {} })), /no prop versions\.0\.tfvars.*tfVars/s],
  [
    "a prop of the wrong type",
    only(entry({ exclude: "*.md" })),
    /versions\.0\.exclude must be an array, but is a string/,
  ],
  [
    "contents that are no text",
    withFile("a.json", { a: 1 }),
    /files\.a\.json must be a string or a Uint8Array/,
  ],
  [
    "a value that Terraform cannot hold",
    only(entry({ tfVars: { at: new Date() } })),
    /tfVars\.at must be.*Date/,
  ],
])("the constructor refuses %s", ([, props, message]) => {
  const { template } = newStack();
  expect(() => template(props)).toThrow(message);
});

test("independent problems are reported together, under the construct's path", () => {
  expect(() => newStack().template({ name: "a_b", ...only({ directory: "absent" }) })).toThrow(
    /^\[main\/it\] name cannot be.*^\[main\/it\] Cannot read "absent"/ms,
  );
});

test("a required variable with no value passes, since Coder may hold one", () => {
  const { template, app, warnings } = newStack({}, { failOn: ["warnings"] });
  template(only({ files: { "main.tf": 'variable "zone" {}\nvariable "key" {\n  sensitive = true\n}\n' } }));
  app.synth();
  expect(warnings()).toEqual([]);
});

const AGENT = 'resource "coder_agent" "it" {\n  os = "linux"\n  startup_script = file("run.sh")\n}\n';
const CRLF = { "main.tf": AGENT, "run.sh": "#!/bin/sh\r\necho hello\r\n" };

test("a version on which no workspace could start is refused at once", () => {
  const backend = { "main.tf": 'terraform {\n  backend "s3" {}\n}\n' };
  expect(() => newStack().template(only({ files: backend }))).toThrow(/has a backend.*main\.tf:2/s);
  expect(() => newStack().template(only({ files: CRLF }))).toThrow("has CRLF line ends");
});

test("line ends that will be mended, and values that Coder may hold, are not held against a version", () => {
  const { template, variable, json } = newStack();
  const byVariable = `variable "os" {\n  default = "linux"\n}\n${AGENT.replace('"linux"', "var.os")}`;
  template({
    versions: [
      { files: CRLF, lineEndings: "lf" },
      { files: { ...CRLF, "notes.md": variable().stringValue }, lineEndings: "lf" },
      { files: { ...CRLF, "main.tf": byVariable } },
    ],
  });
  expect(json().resource.codercdk_template.it.versions).toHaveLength(3);
});

test("a misspelt reference warns, and with failOn so does what takes an evaluation to find", () => {
  const { template, warnings } = newStack();
  template(withFile("a.tf", 'output "o" {\n  value = var.typo\n}\n'));
  expect(warnings()).toEqual([expect.stringContaining("[reference-undeclared]")]);

  const parameter = (id) => `data "coder_parameter" "${id}" {\n  name = "size"\n  default = "s"\n}\n`;
  const repeated = withFile("a.tf", parameter("a") + parameter("b"));
  expect(() => newStack({}, { failOn: ["parameter-repeated"] }).template(repeated)).toThrow("is set to fail");
});

test("a misspelt name in a tfvars file warns, as in Terraform", () => {
  const { template, warnings } = newStack();
  template(withFile("terraform.tfvars", "typo = 1\n"));
  expect(warnings()).toEqual([expect.stringMatching(/"typo" is not declared.*terraform\.tfvars:1/s)]);
});

test("a template's own file is not read, and synth says so once", () => {
  const { template, app, warnings, json } = newStack({ "template/.cdktf-coder.yaml": "organization: eu\n" });
  template(only(entry({})));
  app.synth();
  expect(warnings()).toEqual([expect.stringMatching(/^\.cdktf-coder\.yaml is not read.*own-file-ignored/s)]);
  expect(json().resource.codercdk_template.it.organization).toBeUndefined();
});

test("what a Lazy produces is checked at synth", () => {
  const { template, json } = newStack();
  template({ name: Lazy.stringValue({ produce: () => "a_b" }) });
  expect(json).toThrow(/name cannot be "a_b"/);
});

test("contents that wait for Terraform are not judged as if they were empty", () => {
  const { template, variable, json } = newStack();
  template(only({ files: { "main.tf.json": variable().stringValue }, tfVars: { maybe: "declared" } }));
  expect(json().resource.codercdk_template.it.versions).toMatchObject([{ staged_hash: expect.any(String) }]);
});

test.for([{}, { id: "a", name: "b" }])("a lookup by %j is refused", (props) => {
  expect(() => new DataCoderTemplate(newStack().stack, "it", props)).toThrow(
    "give exactly one of id and name",
  );
});

test("a stack with no CoderProvider is told to add one", () => {
  const { app } = newStack();
  new CoderTemplate(new TerraformStack(app, "other"), "it", { name: "docker" });
  expect(() => app.synth()).toThrow('Add `new CoderProvider(stack, "coder")`');
});

test.for(Object.entries({ CoderProvider, CoderTemplate, DataCoderTemplate, CoderSecret }))(
  "%s in a stack of the other CDK names the right entry point",
  ([, Construct]) => {
    const stack = new cdktn.TerraformStack(new cdktn.App({ outdir: newStack().root }), "main");
    expect(() => new Construct(stack, "it", { name: "docker" })).toThrow(
      'Import from "cdktf-coder/cdktn" instead',
    );
  },
);
