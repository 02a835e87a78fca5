// Mistakes that a unit test finds, with no failOn and no validations.
import { expect, test } from "vitest";
import { newStack } from "../../tests/support/synth.js";
import { CoderProvider } from "./index.js";

const SOURCE = `
variable "cpu" {
  type = number
  validation {
    condition     = var.cpu <= 8
    error_message = "At most 8."
  }
}
data "coder_parameter" "region" {
  name    = "region"
  default = "eu"
  option {
    name  = "Europe"
    value = "eu"
  }
}
data "coder_parameter" "zone" {
  count = data.coder_parameter.region.value == "us" ? 1 : 0
  name  = "zone"
}
data "coder_workspace_preset" "small" {
  name = "Small"
}
`;

/** Gives the warnings. */
function synth(entry, more = "") {
  const { template, json, warnings, variable } = newStack();
  const props = typeof entry === "function" ? entry(variable().stringValue) : entry;
  template({}).addVersion({ files: { "main.tf": SOURCE + more }, active: true, ...props });
  json();
  return warnings();
}

test("a value must pass its variable's validation, once it is known", () => {
  expect(() => synth({ tfVars: { cpu: 16 } })).toThrow(
    /"cpu" fails its validation[^]*main\.tf:5[^]*At most 8/,
  );
  for (const entry of [{ tfVars: { cpu: 8 } }, {}, (cpu) => ({ tfVars: { cpu } })])
    expect(synth(entry)).toEqual([]);
});

test("a test's values and preset must fit the source", () => {
  expect(() => synth({ test: { parameters: { region: "mars" } } })).toThrow("is not among its options");
  expect(() => synth({ test: { preset: "Smal" } })).toThrow(/no preset "Smal"[^]*Did you mean "Small"/);
  expect(synth({ test: { parameters: { regoin: "eu" } } })).toEqual([
    expect.stringMatching(/no parameter "regoin"[^]*Did you mean "region"/),
  ]);
  expect(synth((region) => ({ test: { parameters: { region, zone: "a" }, preset: "small" } }))).toEqual([]);
});

test("a remote module may have any parameter or preset", () => {
  const remote = 'module "ide" {\n  source = "example.com/acme/ide/coder"\n}\n';
  expect(synth({ test: { parameters: { ide: "vim" }, preset: "Large" } }, remote)).toEqual([]);
});

test("a refused entry is not added", () => {
  const { template, json } = newStack();
  const [it, entry] = [template({}), { directory: "template", active: true }];
  expect(() => it.addVersion({ ...entry, tfVars: { typo: 1 } })).toThrow("not declared");
  it.addVersion(entry);
  expect([it.versions.length, json().resource.codercdk_template.it.versions.length]).toEqual([1, 1]);
});

test("two constructs of one name are reported, unless they may be two templates", () => {
  const warningsWith = (second) => {
    const project = newStack();
    project.template({}, "first");
    project.template(second(project), "second");
    project.json();
    return project.warnings();
  };
  expect(warningsWith(() => ({ name: "Docker" }))).toEqual([expect.stringContaining("main/first declares")]);
  expect(() => warningsWith(() => ({ failOn: ["warnings"] }))).toThrow("main/first declares");
  for (const second of [
    () => ({ organization: "other" }),
    () => ({ count: 0 }),
    ({ variable }) => ({ name: variable().stringValue }),
    ({ stack }) => ({ provider: new CoderProvider(stack, "other", { alias: "other" }) }),
  ])
    expect(warningsWith(second)).toEqual([]);
});
