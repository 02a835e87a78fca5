// Changes, each with what Coder 2.26 did to a workspace that had `values`. update.test.ts repeats that.
import {
  block,
  main,
  moved,
  options,
  parameter,
  region,
  resource,
  WHILE_RUNNING,
  WORKSPACE,
} from "../support/hcl.js";

export interface Case {
  old: Record<string, string>;
  new: Record<string, string>;
  values?: Record<string, string>;
  /** What the owner tries once the update is refused. */
  answer?: Record<string, string>;
  outcome: string;
  /** @default - the same */
  classicOutcome?: string;
  /** The risk that says so. */
  id?: string;
  /** It uses what only a real Terraform evaluates. */
  needsTerraform?: boolean;
}

const MUTABLE = "mutable = true";
const size = (...rules: string[]) =>
  parameter("size", 'type = "number"', "default = 10", MUTABLE, block("validation", ...rules));
const gpu = (enabled: boolean, ...kinds: string[]) =>
  parameter("gpu", 'type = "bool"', `default = ${enabled}`, MUTABLE) +
  parameter(
    "kind",
    'count = data.coder_parameter.gpu.value == "true" ? 1 : 0',
    `default = "${kinds[0]}"`,
    options(...kinds),
  );
const preset = (value: string) =>
  block('data "coder_workspace_preset" "near"', 'name = "Near"', `parameters = { region = "${value}" }`);
const tools = (...names: string[]) =>
  parameter(
    "tools",
    'type = "list(string)"',
    'form_type = "multi-select"',
    MUTABLE,
    `default = jsonencode(["${names[0]}"])`,
    options(...names),
  );
const nested = (inner: string, outer = "") => ({
  ...main(block('module "outer"', 'source = "./outer"')),
  "outer/main.tf": block('module "inner"', 'source = "./inner"') + outer,
  "outer/inner/main.tf": WORKSPACE + inner,
});
const DISK = resource("disk");
const disks = (...keys: string[]) => resource("disk", `for_each = toset(${JSON.stringify(keys)})`);
const sized = (expression: string) =>
  region("eu", "us") + resource("disk", `triggers_replace = ${expression}`);
const zones = (...values: string[]) => parameter("region", 'default = "eu"', MUTABLE, options(...values));
const machine = (...lines: string[]) => resource("machine", WHILE_RUNNING, ...lines);
const requires = (condition: string) =>
  block("lifecycle", block("precondition", `condition = ${condition}`, 'error_message = "No."'));
const REGION = "data.coder_parameter.region.value";

export const CASES: Record<string, Case> = {
  "an immutable option is removed": {
    old: main(region("eu", "us")),
    new: main(region("eu")),
    values: { region: "us" },
    answer: { region: "eu" },
    outcome: "stuck",
    id: "option-removed:region",
  },
  "it is removed, and the parameter made mutable": {
    ...{
      old: main(region("eu", "us")),
      new: main(parameter("region", 'default = "eu"', MUTABLE, options("eu"))),
    },
    values: { region: "us" },
    answer: { region: "eu" },
    outcome: "asks",
    id: "option-removed:region",
  },
  "the default goes with its option": {
    old: main(region("eu", "us")),
    new: main(region("us")),
    answer: { region: "us" },
    outcome: "stuck",
    id: "option-removed:region",
  },
  "the default alone changes": {
    old: main(region("eu", "us")),
    new: main(region("us", "eu")),
    outcome: "fine",
  },
  "free text gets options": {
    old: main(parameter("region", 'default = "eu"')),
    new: main(region("eu", "us")),
    ...{
      values: { region: "private-place" },
      answer: { region: "eu" },
      outcome: "stuck",
      id: "options-added:region",
    },
  },
  "a required parameter is added": {
    old: main(),
    new: main(parameter("team")),
    answer: { team: "a" },
    outcome: "asks",
    id: "parameter-required:team",
  },
  "the minimum rises": {
    old: main(size("min = 1")),
    new: main(size("min = 8", 'error = "Too small"')),
    values: { size: "5" },
    answer: { size: "9" },
    outcome: "asks",
    id: "minimum-raised:size",
  },
  "the maximum falls below a value that may only grow": {
    old: main(size("max = 100", 'monotonic = "increasing"')),
    new: main(size("max = 50", 'monotonic = "increasing"')),
    values: { size: "80" },
    answer: { size: "50" },
    outcome: "stuck",
    id: "maximum-lowered:size",
    needsTerraform: true,
  },
  "a pattern is added": {
    old: main(parameter("repo", 'default = "https://a"', MUTABLE)),
    new: main(
      parameter(
        "repo",
        'default = "https://a"',
        MUTABLE,
        block("validation", 'regex = "^https:"', 'error = "No"'),
      ),
    ),
    ...{
      values: { repo: "git@private-place" },
      answer: { repo: "https://b" },
      outcome: "asks",
      id: "pattern-changed:repo",
    },
  },
  "an empty value becomes required": {
    old: main(parameter("repo", 'default = ""', MUTABLE)),
    new: main(parameter("repo", MUTABLE)),
    answer: { repo: "a" },
    outcome: "fine",
    classicOutcome: "asks",
    needsTerraform: true,
  },
  "an item of a multi-select is removed": {
    old: main(tools("git", "jq")),
    new: main(tools("git")),
    needsTerraform: true,
    ...{
      values: { tools: '["git","jq"]' },
      answer: { tools: '["git"]' },
      outcome: "asks",
      id: "option-removed:tools",
    },
  },
  "a conditional parameter that is on loses an option": {
    old: main(gpu(true, "a", "b")),
    new: main(gpu(true, "a")),
    ...{
      values: { gpu: "true", kind: "b" },
      answer: { kind: "a" },
      outcome: "stuck",
      id: "option-removed:kind",
    },
  },
  "a conditional parameter that is off loses its default option": {
    old: main(gpu(false, "b", "a")),
    new: main(gpu(false, "a")),
    outcome: "fine",
  },
  "a conditional parameter that the owner switched on loses an option": {
    old: main(gpu(false, "a", "b")),
    new: main(gpu(false, "a")),
    needsTerraform: true,
    ...{
      values: { gpu: "true", kind: "b" },
      answer: { kind: "a" },
      outcome: "stuck",
      classicOutcome: "fine",
    },
  },
  "a preset changes its value": {
    old: main(region("eu", "us"), preset("us")),
    new: main(region("eu", "us"), preset("eu")),
    values: { region: "us" },
    outcome: "fine",
  },
  "a preset goes with its option": {
    old: main(region("eu", "us"), preset("us")),
    new: main(region("eu")),
    values: { region: "us" },
    answer: { region: "eu" },
    outcome: "stuck",
    id: "option-removed:region",
  },
  "a nested module loses an option": {
    old: nested(region("eu", "us")),
    new: nested(region("eu")),
    values: { region: "us" },
    answer: { region: "eu" },
    outcome: "stuck",
    id: "option-removed:region",
  },
  "a nested module renames its disk": {
    old: nested(DISK),
    new: nested(resource("home")),
    outcome: "loses-data",
    id: "resource-destroyed:module.outer.module.inner.terraform_data.disk",
  },
  "a disk is moved out of a nested module": {
    ...{
      old: nested(DISK),
      new: nested("", DISK + moved("module.inner.terraform_data.disk", "terraform_data.disk")),
    },
    outcome: "fine",
  },
  "a disk gets a count of one": {
    old: main(DISK),
    new: main(resource("disk", "count = 1")),
    outcome: "fine",
  },
  "a disk is tied to start_count": {
    old: main(DISK),
    new: main(resource("disk", WHILE_RUNNING)),
    outcome: "loses-data",
    id: "resource-destroyed:terraform_data.disk",
  },
  "a key of for_each is renamed": {
    old: main(disks("home", "data")),
    new: main(disks("home", "work")),
    needsTerraform: true,
    outcome: "loses-data",
    id: "resource-destroyed:terraform_data.disk",
  },
  "what replaces a disk changes for this workspace": {
    old: main(sized(REGION)),
    new: main(sized(`${REGION} == "us" ? "us-2" : ${REGION}`)),
    values: { region: "us" },
    outcome: "loses-data",
    id: "resource-replaced:terraform_data.disk",
  },
  "what replaces a disk changes only for others": {
    ...{
      old: main(sized(REGION)),
      new: main(sized(`${REGION} == "us" ? "us-2" : ${REGION}`)),
      outcome: "fine",
    },
  },
  "a guarded disk would be replaced": {
    old: main(resource("disk", 'triggers_replace = "a"')),
    new: main(resource("disk", 'triggers_replace = "b"', block("lifecycle", "prevent_destroy = true"))),
    outcome: "stuck",
    id: "destroy-prevented:terraform_data.disk",
  },
  "a disk is removed and forgotten": {
    old: main(DISK),
    outcome: "fine",
    needsTerraform: true,
    new: main(block("removed", "from = terraform_data.disk", block("lifecycle", "destroy = false"))),
  },
  "the only answer replaces the disk": {
    old: main(sized(REGION)),
    new: main(zones("eu"), resource("disk", `triggers_replace = ${REGION}`)),
    values: { region: "us" },
    answer: { region: "eu" },
    outcome: "loses-data",
    id: "resource-replaced:terraform_data.disk",
    needsTerraform: true,
  },
  "a table loses the row of an immutable value": {
    old: main(region("eu", "us"), machine(`input = { eu = 1, us = 2 }[${REGION}]`)),
    new: main(region("eu", "us"), machine(`input = { eu = 1 }[${REGION}]`)),
    values: { region: "us" },
    answer: { region: "eu" },
    outcome: "stuck",
    id: "build-fails:terraform_data.machine",
    needsTerraform: true,
  },
  "a precondition refuses a value that can be changed": {
    old: main(zones("eu", "us"), DISK, machine()),
    new: main(zones("eu", "us"), DISK, machine(requires(`${REGION} == "eu"`))),
    values: { region: "us" },
    answer: { region: "eu" },
    outcome: "asks",
    id: "build-fails:terraform_data.machine",
    needsTerraform: true,
  },
  "a parameter that names the disk is renamed": {
    old: main(sized(REGION)),
    new: main(
      parameter("zone", 'default = "eu"', options("eu", "us")),
      resource("disk", "triggers_replace = data.coder_parameter.zone.value"),
    ),
    values: { region: "us" },
    outcome: "loses-data",
    id: "resource-replaced:terraform_data.disk",
    needsTerraform: true,
  },
  "a disk is moved, and then moved to its new count": {
    old: main(DISK),
    new: main(
      resource("home", "count = 1"),
      moved("terraform_data.disk", "terraform_data.home"),
      moved("terraform_data.home", "terraform_data.home[0]"),
    ),
    outcome: "fine",
    needsTerraform: true,
  },
  "a new trigger names what each start and stop changes": {
    old: main(resource("power", "input = data.coder_workspace.me.start_count"), DISK),
    new: main(
      resource("power", "input = data.coder_workspace.me.start_count"),
      resource("disk", block("lifecycle", "replace_triggered_by = [terraform_data.power]")),
    ),
    outcome: "loses-data",
    id: "resource-replaced:terraform_data.disk",
    needsTerraform: true,
  },
};
