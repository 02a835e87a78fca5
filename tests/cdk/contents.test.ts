import { expect, test } from "vitest";
import { CdkProject, forThisTest } from "../support/cdk.js";
import { startCoder } from "../support/coder.js";
import { storedVersion } from "../support/stored.js";
import { hashOf, seeded, toTar, toZip } from "../support/trees.js";

/** What the CDK, Terraform's two syntaxes or its Unicode normalization would alter, given the chance. */
const HAZARDS = [
  "$",
  "%",
  "{",
  "}",
  "${",
  "$${",
  "%{",
  "%%{",
  "${var.x}",
  "~}",
  '"',
  "\\",
  "\\n",
  "\\u0024",
  "//",
  "\n",
  "\r\n",
  "\r",
  "\t",
  "\0",
  "\nEOF\n",
  "\uFEFF",
  "\u200D",
  "\u0600",
  "\u2028",
  "\x85",
  "e",
  "\u0301",
  "\uF900",
  "\u1100",
  "\u1161",
  "😀",
  "1",
  "-",
  "1e5",
  " ",
];
/** The app turns these into a string token and a number token. */
const [TEXT, NUMBER] = ["<text>", "<number>"];
const settled = (text) => text.replaceAll(TEXT, "{e$").replaceAll(NUMBER, "7");

const pick = seeded(1);
const PIECES = [...HAZARDS, TEXT, TEXT, TEXT, NUMBER];
const SAMPLES = [
  ...HAZARDS.flatMap((hazard) => [hazard, hazard + TEXT, TEXT + hazard, NUMBER + hazard, hazard + NUMBER]),
  ...Array.from({ length: 150 }, () => Array.from({ length: 6 }, () => PIECES[pick(PIECES.length)]).join("")),
];
const MAIN_TF = `variable "text" {\n  default = ""\n}
variable "nested" {\n  type = map(list(string))\n  default = {}\n}
resource "terraform_data" "it" {\r\n  input = "\${var.text} $\${a} %{if true}b%{endif}"\r\n}\r\n`;
const FILES = {
  "main.tf": MAIN_TF,
  "${odd} %{name}.txt": "",
  constructor: "a",
  ...Object.fromEntries(SAMPLES.map((text, index) => [`samples/${index}`, text])),
};
const BINARY = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
const EXPECTED = {
  ...Object.fromEntries(Object.entries(FILES).map(([path, text]) => [path, Buffer.from(settled(text))])),
  "logo.bin": BINARY,
};
const TREE = Object.entries(EXPECTED).map(([path, bytes]) => ({ path, bytes, executable: false }));
const TYPED = 'a ${b} $${c} %{d} "e" \\n $';

const APP = `
  const { name, files, typed } = require("./input.json");
  const fs = require("node:fs");
  const later = (id, value) => {
    const resource = new cdk.TerraformResource(stack, id, { terraformResourceType: "terraform_data" });
    resource.addOverride("input", value);
    return resource;
  };
  const unknown = (id, value) => later(id, value).getStringAttribute("output");
  const text = cdk.Fn.replace(unknown("text", "x"), "x", "{e$");
  const number = later("number", 7).getNumberAttribute("output");
  const fill = (text, number) => ({
    ...Object.fromEntries(Object.entries(files).map(([path, contents]) =>
      [path, contents.replaceAll("${TEXT}", () => text).replaceAll("${NUMBER}", () => number)])),
    "logo.bin": fs.readFileSync("template/logo.bin"),
  });
  const zip = fs.readFileSync("template.zip", "base64");

  new CoderProvider(stack, "coder");
  const template = new CoderTemplate(stack, "it", {
    name,
    description: typed + text,
    versions: [
      { directory: "template", active: true, tfVars: { text: typed, nested: { [typed]: [typed] } } },
      { files: fill("{e$", 7), tfVars: { text: typed + text, nested: { [typed]: [typed + text, number] } } },
      { archiveFile: "template.tar" },
      { archiveBase64: zip },
      { directory: unknown("directory", "../../../template") },
      { files: fill(text, number) },
      { archiveFile: unknown("tar", "../../../template.tar") },
      { archiveBase64: zip.slice(0, -8) + unknown("zip", zip.slice(-8)) },
    ],
  });
  const found = new DataCoderTemplate(stack, "found", { id: template.id });
  new cdk.TerraformOutput(stack, "description", { value: found.description });
  new cdk.TerraformOutput(stack, "hash", { value: template.version(5).contentHash });
  new cdk.TerraformOutput(stack, "ids", { value: [0, 1, 2, 3, 4, 5, 6, 7].map((index) => template.version(index).id) });`;

test.for([
  { library: "cdktf", binary: "terraform", flags: [] },
  { library: "cdktf", binary: "tofu", flags: ["--hcl"] },
  { library: "cdktn", binary: "tofu", flags: [] },
  { library: "cdktn", binary: "terraform", flags: ["--hcl"] },
] as const)(
  "every source, known or not, arrives byte for byte: $library synth $flags on $binary",
  async ({ flags, ...options }) => {
    const coder = await forThisTest(startCoder());
    const project = new CdkProject(coder, { ...options, isWarm: true }).link().app(APP);
    project.write({
      ...Object.fromEntries(TREE.map(({ path, bytes }) => [`template/${path}`, bytes])),
      "template.tar": toTar(TREE),
      "template.zip": toZip(TREE),
      "input.json": JSON.stringify({ name: coder.uniqueName(), files: FILES, typed: TYPED }),
    });
    // The command line formats HCL, and leaves JSON as the app wrote it.
    await (flags.length ? project.cdk("synth", ...flags) : project.synth());
    expect(project.read(`cdktf.out/stacks/main/cdk.tf${flags.length ? "" : ".json"}`)).toContain(
      "staged_hash",
    );
    await project.terraform("init");
    await project.terraform("apply", "-auto-approve");

    const { description, hash, ids } = JSON.parse((await project.terraform("output", "-json")).stdout);
    const versions = await Promise.all(ids.value.map((id) => storedVersion(coder, id)));
    const inHex = (files) =>
      Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, bytes.toString("hex")]));
    expect(versions).toHaveLength(8);
    for (const { files } of versions) expect(inHex(files)).toEqual(inHex(EXPECTED));
    expect(hash.value).toBe(hashOf(TREE));

    const withToken = settled(TYPED + TEXT);
    expect(description.value).toBe(withToken);
    // Coder hands a list or a map to Terraform as an expression, in which `${` must be escaped.
    const quoted = (text) => JSON.stringify(text).replaceAll("${", "\\u0024{").replaceAll("%{", "\\u0025{");
    expect(versions[0].values).toEqual({ text: TYPED, nested: `{${quoted(TYPED)}:[${quoted(TYPED)}]}` });
    expect(versions[1].values).toEqual({
      text: withToken,
      nested: `{${quoted(TYPED)}:[${quoted(withToken)},7]}`,
    });
    await project.terraform("plan", "-detailed-exitcode");
  },
);
