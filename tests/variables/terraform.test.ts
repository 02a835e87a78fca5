// Terraform itself judges that the text we send as -var yields the value that a tfvars file does.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { encodeValue, readFiles } from "../../ts/core/index.js";
import { cleanEnvironment, scratch, start, succeeded, writeFiles } from "../support/terraform.js";

/** A type, and a value in the native syntax. */
const NATIVE = [
  ["", '"plain \\"text\\" = $${x} \\u00e9 \\U0001F600"'],
  ["string", '""'],
  ["string", '"[not, parsed]"'],
  ["string", "1.50e3"],
  ["string", "false"],
  ["bool", "true"],
  ["bool", '"false"'],
  ["number", "123456789012"],
  ["number", "-123456789012345678901234567890.000000000000000000001"],
  ["number", "25E-3"],
  ["number", '"007"'],
  ["number", "8 * 1024 * 1024 * 1024 - 10 / 5 + -7 % 4"],
  ["string", "<<EOT\n  kept\\n $${HOME} %%{x}\nEOT is not the end\nEOT"],
  ["string", '<<-EOT\n    a\n\n      b ${"c"}\n    EOT'],
  [
    "string",
    "<<-EOT\n  %{ for k, v in { b = 1, a = 2 } ~}\n  ${k}=${v}%{ if v > 1 }!%{ else }?%{ endif }\n  %{ endfor ~}\n  EOT",
  ],
  ["list(string)", '["$${HOME}", "$$${x}", "%%{ if }", "a$", "\\\\", "<&>", "\\n\\t\\u0008", 1, true]'],
  ["list(string)", "[]"],
  ["list(string)", "null"],
  ["set(number)", "[3, 1, 3]"],
  ["map(string)", '{ a = 1, a = 2, "$${key}" = "x", "for" : "y", (1 + 1) = "z", null = null }'],
  ["object({ a = optional(number, 5), b = list(bool) })", "{\n  b = [true, # yes\n  false,]\n}"],
  ["any", '"a string"'],
  ["any", "12345678901234567890"],
  ["any", '{ a = [1, "two", { three = null }] }'],
  ["any", '[for i, x in ["a", "b"] : "${i}-${x}" if x != "a" || !false]'],
  ["any", '{ for x in ["a", "b", "a"] : x => 1... }'],
  ["any", '[true ? 1 : "a", { k = [5, 6] }.k[1], "${1}", 0.5 < 0.25, -2 <= -1]'],
];

const JSON_VALUES = [
  ["string", '"${literal} \\/ \\b \\ud83d\\ude00"'],
  ["number", "123456789012345678901234567890.10"],
  ["list(string)", '["${x}", "$${y}", "%{z}", "\\f"]'],
  ["any", '{"${k}": [null, -1e-2, true], "//": "kept"}'],
];

/** Outputs are JSON text, so that JavaScript rounds no number. */
function configuration(cases) {
  const declare = ([type], at) => `variable "v${at}" {\n${type && `type = ${type}`}\n}
    output "v${at}" { value = jsonencode(var.v${at}) }\n`;
  return { "main.tf": cases.map(declare).join("") };
}

const nativeFile = NATIVE.map(([, value], at) => `v${at} = ${value}\n`).join("");
const jsonFile = `{${JSON_VALUES.map(([, value], at) => `"v${at}": ${value}`).join(",\r\n")}}`;

describe.each(["terraform", "tofu"])("%s", (binary) => {
  async function outputs(files, values = []) {
    const directory = scratch();
    writeFiles(directory, files);
    const run = async (...args) =>
      succeeded(await start(binary, args, directory, cleanEnvironment(join(directory, "home"))).done);
    await run(
      "apply",
      "-auto-approve",
      "-input=false",
      ...values.flatMap(({ name, value }) => ["-var", `${name}=${value}`]),
    );
    return JSON.parse((await run("output", "-json")).stdout);
  }

  test.each([
    ["native syntax", NATIVE, { "terraform.tfvars": nativeFile }],
    ["a BOM and CRLF", NATIVE, { "terraform.tfvars": `\uFEFF${nativeFile.replaceAll("\n", "\r\n")}` }],
    ["JSON", JSON_VALUES, { "terraform.tfvars.json": jsonFile }],
    [
      "the order of files",
      [["string"], ["string"], ["string"], ["map(number)"]],
      {
        "terraform.tfvars": 'v0 = "1"\nv1 = "1"\nv2 = "1"\nv3 = { a = 1 }\n',
        "terraform.tfvars.json": '{"v0": "2", "v1": "2"}',
        "Z.auto.tfvars": 'v1 = "3"\nv2 = "3"\n',
        "a.auto.tfvars.json": '{"v2": "4", "v3": {"b": 4}}',
        "b.auto.tfvars": "v3 = { c = 5 }\n",
        "unused.tfvars": 'v0 = "6"\n',
      },
    ],
  ])("gets the file's values: %s", async (_, cases, valueFiles) => {
    const files = { ...configuration(cases), ...valueFiles };
    const { values, diagnostics } = readFiles(files);
    expect(diagnostics.filter(({ code }) => code !== "crlf-in-value")).toEqual([]);
    const [sent, fromFiles] = await Promise.all([outputs(configuration(cases), values), outputs(files)]);
    expect(Object.keys(fromFiles)).toHaveLength(cases.length);
    expect(sent).toEqual(fromFiles);
  });

  test("gets the values of tfVars", async () => {
    const cases = [
      ["bool", false],
      ["number", 123456789012],
      ["number", 1e-7],
      ["string", '${x} "y"'],
      ["list(string)", ["${x}", "$${y}", "%{z}", "\b\0\u2028😀"]],
      ["any", { for: [null, { "${k}": 1.5 }] }],
    ];
    const values = cases.map(([, value], at) => ({ name: `v${at}`, value: encodeValue(value) }));
    const received = Object.values(await outputs(configuration(cases), values)).map(({ value }) =>
      JSON.parse(value),
    );
    expect(received).toEqual(cases.map(([, value]) => value));
  });
});
