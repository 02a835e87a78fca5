import { describe, expect, test } from "vitest";
import { DiagnosticError, encodeValue, listVariables, maskSecrets, readFiles } from "./index.js";

const withValue = (declaration, value) =>
  readFiles({ "main.tf": `variable "v" {\n${declaration}\n}`, "terraform.tfvars": `v = ${value}` });

describe("declarations", () => {
  test("variables come from .tf and .tf.json, with defaults as -var text", () => {
    const { module } = readFiles({
      "a.tf": `variable "id" {\n type = number\n default = 123456789012\n description = "Account"\n}
        variable "nothing" { default = null }\nvariable empty { default = "" }`,
      "b.tf.json":
        '{"variable": [{"tags":\n{"type": "list(string)", "default": ["${x}"], "sensitive": true}}]}',
      "sub/c.tf": 'variable "inner" {}',
    });
    expect(module.variables).toMatchObject([
      { name: "empty", default: "", required: false },
      { name: "id", type: "number", default: "123456789012", description: "Account", sensitive: false },
      { name: "nothing", required: true, location: { file: "a.tf", line: 6, column: 9 } },
      { name: "tags", type: "list(string)", default: '["\\u0024{x}"]', sensitive: true },
    ]);
  });

  test("an override keeps the type and sensitivity, but Coder takes the default from it alone", () => {
    const declare = (name) => `variable "${name}" {\n type = any\n sensitive = true\n default = 1\n}\n`;
    const { module, diagnostics } = readFiles({
      "a_override.tf": 'variable "a" { default = "two" }\nvariable "b" { description = "B" }',
      "main.tf": declare("a") + declare("b"),
    });
    expect(diagnostics).toEqual([]);
    expect(module.variables).toMatchObject([
      { type: "any", sensitive: true, default: '"two"', location: { file: "main.tf" } },
      { description: "B", required: true },
    ]);
  });

  test("a variable declared twice is an error", () => {
    expect(readFiles({ "a.tf": 'variable "v" {}', "b.tf": 'variable "v" {}' }).diagnostics).toMatchObject([
      {
        code: "invalid-terraform",
        summary: expect.stringContaining("declared twice"),
        location: { file: "b.tf" },
      },
    ]);
  });

  const native = `terraform {
      required_providers {
        coder = { source = "coder/coder", version = ">= 2" }
      }
    }
    provider "docker" {}
    module "ide" {
      source = "example.com/a/b/c"
      version = "1.0.0"
    }
    data "coder_workspace_tags" "t" { tags = { zone = "eu", size = var.size } }`;
  const json = JSON.stringify({
    terraform: { required_providers: { coder: { source: "coder/coder", version: ">= 2" } } },
    provider: { docker: [{}] },
    module: { ide: { source: "example.com/a/b/c", version: "1.0.0" } },
    data: {
      coder_workspace_tags: { t: { tags: { zone: "eu", size: "${var.size}" } } },
    },
  });

  test.each([
    ["main.tf", native],
    ["main.tf.json", json],
  ])("providers, modules and tags come from %s", (file, text) => {
    const { module } = readFiles({ [file]: text });
    expect(module.workspaceTags).toEqual([
      { name: "zone", value: "eu" },
      { name: "size", variables: ["size"] },
    ]);
    expect(module).toMatchObject({
      providers: [{ name: "coder", source: "coder/coder", version: ">= 2" }, { name: "docker" }],
      moduleCalls: [{ name: "ide", source: "example.com/a/b/c", version: "1.0.0" }],
    });
  });
});

describe("values", () => {
  test.each([
    ["", '"a \\"b\\""', 'a "b"'],
    ["type = any", '"a"', '"a"'],
    ["", 'true ? false : (false ? "a" : null)', "false"],
    ["type = number", "0.1 + 0.2", "0.3"],
    ["type = string", "<<EOT\na\nEOT", "a\n"],
    ["type = string", "<<EOT  \na  \nEOT  ", "a  \n"],
    ["type = list(string)", '[\r\n"a",\r\n]', '["a"]'],
    ["type = list(string)", "null", "null"],
    ["type = map(number)", "{ b = 1.0, a = 2 }", '{"a":2,"b":1}'],
    ["type = map(number)", '"{ a = 1 }"', "{ a = 1 }"],
  ])("with %j, %j is sent as %j", (declaration, value, text) => {
    expect(withValue(declaration, value)).toMatchObject({ diagnostics: [], values: [{ value: text }] });
  });

  test.each([
    ["type = number", '["hunter2"]', "error", /expects a number but is given a list.*main.tf:1/],
    ["type = number", '"hunter2"', "error", /expects a number/],
    ["type = bool", '"hunter2"', "error", /expects a bool/],
    ["type = list(string)", '"hunter2"', "error", /expects a list/],
    ["", "hunter2", "error", /no references/],
    ["", '"${hunter2}"', "error", /\$\$\{/],
    ["", 'upper("hunter2")', "error", /no function calls/],
    ["", "1 / 0", "error", /Write its result/],
    ["", '"hunter2\\u0000"', "error", /NUL/],
    ["", '["hunter2"]', "warning", /will receive a string.*Add a type/],
    ["type = any", "[<<EOT\r\nhunter2\r\nEOT\r\n]", "warning", /CRLF line ends/],
    ['default = "a"', "null", "warning", /counts as giving no value/],
  ])("with %j, %j gets a clear %s", (declaration, value, severity, message) => {
    const { diagnostics } = withValue(declaration, value);
    expect(diagnostics).toMatchObject([{ severity, location: { file: "terraform.tfvars", line: 1 } }]);
    expect(`${diagnostics[0].summary} ${diagnostics[0].detail}`).toMatch(message);
    expect(JSON.stringify(diagnostics)).not.toContain("hunter2");
  });

  test("a JSON file may have a byte order mark and a comment, but no name twice", () => {
    const read = (json) => readFiles({ "main.tf": "", "a.auto.tfvars.json": json });
    expect(read('\uFEFF{"//": "note", "v": "a"}')).toMatchObject({
      diagnostics: [],
      values: [{ name: "v" }],
    });
    expect(read('{"v": 1, "v": 2}').diagnostics).toMatchObject([
      { code: "invalid-value", summary: expect.stringContaining("set twice") },
    ]);
  });

  test("listVariables gives each value with its origin", () => {
    const contents = readFiles({
      "main.tf": `variable "a" {}\nvariable "b" {}\nvariable "c" { default = "C" }\nvariable "d" {}
        variable "e" {}\nvariable "f" { sensitive = true }\nvariable "g" {}`,
      "terraform.tfvars": 'a = "lost"\nb = "B"\ne = ""\nf = "F"\ng = "lost"\nstray = 1',
      "x.auto.tfvars": "g = null",
    });
    const list = listVariables(contents, { a: "A" });
    expect(
      list.map(({ name, value, origin, missing, setAt }) => [name, value, origin, missing, setAt?.line]),
    ).toEqual([
      ["a", "A", "given", false, undefined],
      ["b", "B", "file", false, 2],
      ["c", "C", "default", false, undefined],
      ["d", null, "unset", true, undefined],
      ["e", "", "file", true, 3],
      ["f", null, "file", false, 4],
      ["g", null, "unset", true, undefined],
    ]);
  });

  test("encodeValue leaves a string alone, and writes JSON for the rest", () => {
    const value = { b: ["${x}", "$${y}", "%{z}", "\b\f/"], a: null };
    expect(JSON.parse(encodeValue(value))).toEqual(value);
    expect(["${x}", true, 1e21, { b: 1, a: 2 }].map(encodeValue)).toEqual([
      "${x}",
      "true",
      `1${"0".repeat(21)}`,
      '{"a":2,"b":1}',
    ]);
  });

  test("encodeValue refuses what JSON would lose", () => {
    const cycle = [];
    cycle.push(cycle);
    const deep = JSON.parse("[".repeat(129) + "]".repeat(129));
    for (const value of [
      NaN,
      [Infinity],
      [undefined],
      undefined,
      new Map(),
      { a() {} },
      1n,
      ["\ud800"],
      cycle,
      deep,
    ]) {
      expect(() => encodeValue(value)).toThrow(DiagnosticError);
    }
  });
});

describe("maskSecrets", () => {
  const declared = 'variable "token" { sensitive = true }\nvariable "image" {}\n';
  const texts = ({ files, valueFiles }) =>
    Object.fromEntries(
      [...files, ...valueFiles].map(({ path, bytes }) => [path, Buffer.from(bytes).toString()]),
    );

  test.each([
    ["terraform.tfvars", 'token = "hunter2"\r\nimage = "ubuntu"'],
    ["terraform.tfvars", 'token = <<EOT\nhunter2\n# token = hunter2\nEOT\nimage = "ubuntu"'],
    ["terraform.tfvars", '# token = "hunter2"\nimage = "ubuntu"'],
    ["terraform.tfvars", 'tokn = "hunter2"\nimage = "ubuntu"'],
    ["a.auto.tfvars.json", '{"token": {"a":\n["hunter2"]}, "image": "ubuntu"}'],
    ["env/prod.tfvars", 'token = "hunter2"\nimage = "ubuntu"'],
    ["prod.tfvars.bak", 'token = "hunter2"\nimage = "ubuntu"'],
    ["a.tf", 'variable "a" {\n default = {\n  k = "hunter2"\n }\n sensitive = true\n} # ubuntu'],
    [
      "a.tf.json",
      '{"variable": {"a": {"default": "hunter2", "sensitive": true}, "b": {"default": "ubuntu"}}}',
    ],
    ["override.tf", 'variable "token" { default = "hunter2" }\nvariable "image" { default = "ubuntu" }'],
    ["module/a.tf", 'variable "a" {\n default = "hunter2"\n sensitive = "true"\n} # ubuntu'],
    ["broken.tf", 'variable "a" {\n default = "hunter2\n sensitive = true\n}\nlocals { a = "ubuntu" }'],
  ])("hides the secret in %s and keeps the rest (%#)", (path, text) => {
    const contents = readFiles({ "main.tf": declared, [path]: text });
    const masked = maskSecrets(contents);
    expect(JSON.stringify([masked, texts(masked)])).not.toContain("hunter2");
    expect(texts(masked)[path]).toMatch(/\(sensitive\)[^]*ubuntu/);
    expect(texts(masked)[path].split("\n")).toHaveLength(text.split("\n").length);
    expect(masked.contentHash).toBe(contents.contentHash);
    expect(texts(contents)[path]).toBe(text);
  });

  test.each([
    ["terraform.tfvars", 'token = "hunter2\nhunter2==\n'],
    ["terraform.tfvars.json", '{"image": "a", "token": "hunter2",}'],
    ["terraform.tfvars", Buffer.from('token = "hunter2"', "utf16le")],
    ["a.tf.json", '{"variable": {"a": {"default": "hunter2", "sensitive": true,}}}'],
  ])("hides what it cannot parse in %s (%#)", (path, text) => {
    const masked = maskSecrets(readFiles({ "main.tf": declared, [path]: text }));
    expect(texts(masked)[path].replaceAll("\0", "")).not.toContain("hunter2");
  });

  test("hides what is sensitive only in the other template", () => {
    const plain = readFiles({ "main.tf": 'variable "token" { default = "hunter2" }' });
    const masked = maskSecrets(plain, readFiles({ "main.tf": declared }));
    expect(JSON.stringify([masked, texts(masked)])).not.toContain("hunter2");
    expect(texts(maskSecrets(plain))["main.tf"]).toContain("hunter2");
  });
});
