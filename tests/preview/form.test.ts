// The form beside Coder's own. With a real Coder, each case is also put to its evaluator, coder/preview.
import { expect, test } from "vitest";
import { readFiles } from "../../ts/core/index.js";
import { tryWorkspace } from "../../ts/core/snapshots.js";
import { open as openCoder } from "../pipeline/pipeline.js";
import { isRealCoder } from "../support/coder.js";
import { block, main, options, parameter, resource } from "../support/hcl.js";
import { request } from "../support/workspaces.js";

const preset = (name: string, ...lines: string[]) =>
  block(`data "coder_workspace_preset" "${name}"`, `name = "${name}"`, ...lines);
const typed = (name: string, type: string, value: string, ...lines: string[]) =>
  parameter(name, `type = "${type}"`, `default = ${value}`, ...lines);

function formOf(files, answers = {}, preset?: string) {
  return tryWorkspace({ after: { contents: readFiles(files) } }, { isBefore: false, answers, preset }).form;
}

const EVERY_KIND = main(
  typed("text", "string", '"a"', "order = 2", block("validation", 'regex = "^a"', 'error = "Start with a"')),
  typed("notes", "string", '"a\\nb"', 'form_type = "textarea"'),
  typed("region", "string", '"eu"', "order = -1", options("eu", "us")),
  typed(
    "zone",
    "string",
    '"${data.coder_parameter.region.value}-1"',
    'form_type = "dropdown"',
    options("eu-1", "us-1"),
  ),
  typed(
    "size",
    "number",
    "2",
    block("validation", "min = 1", "max = 9", 'error = "{value} is not in {min}-{max}"'),
  ),
  typed("cores", "number", "2", 'form_type = "slider"', block("validation", "min = 1", "max = 4")),
  typed("gpu", "bool", "false"),
  typed("wipe", "bool", "false", 'form_type = "switch"', "ephemeral = true", "mutable = true"),
  typed("card", "string", '"a"', "count = data.coder_parameter.gpu.value ? 1 : 0", options("a", "b")),
  typed("tags", "list(string)", "jsonencode([])"),
  typed("ides", "list(string)", 'jsonencode(["a"])', 'form_type = "multi-select"', options("a", "b")),
);
const AT_FIRST = {
  region: ["radio", "eu"],
  cores: ["slider", "2"],
  gpu: ["checkbox", "false"],
  ides: ["multi-select", '["a"]'],
  notes: ["textarea", "a\nb"],
  size: ["input", "2"],
  tags: ["tag-select", "[]"],
  wipe: ["switch", "false"],
  zone: ["dropdown", "eu-1"],
  text: ["input", "a"],
};

/** Answers, the other values that follow from them, and the refusal of each field that has one. */
const CASES = [
  [{}, {}, {}],
  [{ region: "us", wipe: "true", ides: '["a","b"]', notes: "" }, { zone: "us-1" }, {}],
  [{ gpu: "true" }, { card: "a" }, {}],
  [{ size: "12", text: "b" }, {}, { size: "12 is not in 1-9", text: "Start with a" }],
  [{ size: "2.5", cores: "5" }, {}, { size: "2.5 is not in 1-9", cores: "This value is above its maximum" }],
  [
    { zone: "mars", ides: '["c"]' },
    {},
    { zone: "This value is not among its options", ides: "This value is not among its options" },
  ],
];

test("the fields, their order and their controls", () => {
  const found = formOf(EVERY_KIND).fields.map((it) => [it.parameter.name, [it.control, it.value]]);
  expect(found).toEqual(Object.entries(AT_FIRST));
  const unfit = main(typed("size", "number", "1", 'form_type = "textarea"'));
  expect(formOf(unfit).fields[0].control).toBe("error");
});

test.for(CASES)("the values and refusals for %j", ([answers, following, refusals]) => {
  const { fields } = formOf(EVERY_KIND, answers);
  const defaults = Object.entries(AT_FIRST).map(([name, [, value]]) => [name, value]);
  expect(Object.fromEntries(fields.map((it) => [it.parameter.name, it.value]))).toEqual({
    ...Object.fromEntries(defaults),
    ...answers,
    ...following,
  });
  const refused = fields.filter((it) => it.refusal).map((it) => [it.parameter.name, it.refusal]);
  expect(Object.fromEntries(refused)).toEqual(refusals);
});

test.runIf(isRealCoder)("Coder's evaluator agrees with each of those", async () => {
  const it = await openCoder();
  await it.seed(EVERY_KIND);
  const path = `/templateversions/${(await it.active()).id}/dynamic-parameters/evaluate`;
  const { id: owner_id } = await it.client.me();
  for (const [inputs] of CASES) {
    const { parameters, diagnostics } = (await request(it.coder, "POST", path, { id: 1, inputs, owner_id }))
      .body;
    expect([(await it.active()).job.error, diagnostics]).toEqual([undefined, []]);
    const { fields } = formOf(EVERY_KIND, inputs);
    expect(fields.map((it) => [it.parameter.name, it.control, it.value, !!it.refusal])).toEqual(
      parameters.map((it) => [it.name, it.form_type, it.value.value, it.diagnostics.length > 0]),
    );
    for (const [at, { refusal }] of fields.entries())
      if (refusal && !refusal.startsWith("This value"))
        expect(parameters[at].diagnostics[0].detail).toContain(refusal);
  }
});

test("the default preset is chosen at first, and a chosen one locks its own parameters", () => {
  const files = main(
    typed("size", "number", "1"),
    typed("label", "string", '""'),
    preset("Small", "default = true", "parameters = { size = 2 }"),
    preset("Big", "parameters = { size = 8 }"),
  );
  const stateOf = (preset?: string) => {
    const { fields, presets } = formOf(files, { size: "5", label: "mine" }, preset);
    return [presets.find((it) => it.isChosen)?.name, ...fields.map((it) => [it.value, it.isDisabled])];
  };
  expect(stateOf()).toEqual(["Small", ["mine", false], ["2", true]]);
  expect(stateOf("Big")).toEqual(["Big", ["mine", false], ["8", true]]);
  expect(stateOf("-")).toEqual([undefined, ["mine", false], ["5", false]]);
});

test("an ephemeral answer counts for the start alone, and an argument of unknown effect is a doubt", () => {
  const files = main(
    typed("scratch", "bool", "false", "ephemeral = true", "mutable = true"),
    resource("scratch", "count = data.coder_parameter.scratch.value ? 1 : 0"),
    block('resource "acme_disk" "home"', "mode = data.coder_workspace.me.transition"),
  );
  const fates = (answers) => formOf(files, answers).lifetimes.map((it) => `${it.address} ${it.atStop}`);
  expect(fates({})).toEqual(["acme_disk.home unknown"]);
  expect(fates({ scratch: "true" })).toEqual(["acme_disk.home unknown", "terraform_data.scratch destroyed"]);
});

test("the form repeats neither a secret nor a masked answer", () => {
  const masked = "styling = jsonencode({ mask_input = true })";
  const files = {
    ...main(
      block('variable "key"', "sensitive = true"),
      typed("team", "string", '"for hunter2-hunter2"'),
      typed(
        "pin",
        "string",
        '"1"',
        masked,
        block("validation", 'regex = "^\\\\d+$"', 'error = "Not {value}"'),
      ),
    ),
    "terraform.tfvars": 'key = "hunter2-hunter2"',
  };
  const form = formOf(files, { pin: "oops" });
  expect(form.fields).toMatchObject([{ refusal: "Not (sensitive)" }, { value: "for (sensitive)" }]);
  expect(JSON.stringify(form)).not.toContain("hunter2");
});
