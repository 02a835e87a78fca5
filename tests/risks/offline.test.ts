import { describe, expect, test } from "vitest";
import { checkContents, diff, listParameters, readFiles } from "../../ts/core/index.js";
import { runCli } from "../support/cli.js";
import { block, main, options, parameter, region, resource, WHILE_RUNNING } from "../support/hcl.js";
import { scratch, writeFiles } from "../support/terraform.js";
import { CASES } from "./cases.js";

const risks = (before, after, more = {}) => diff(readFiles(before), readFiles(after), more).risks;
const outcomes = (before, after) => risks(before, after).map(({ outcome, id }) => `${outcome} ${id}`);

test.for(Object.entries(CASES))("%s", ([, change]) => {
  const [worst] = risks(change.old, change.new, { parameters: change.values ?? {} });
  expect(worst?.outcome ?? "fine").toBe(change.outcome);
  expect(JSON.stringify(worst ?? "")).not.toContain("private-place");
  // What hurts one workspace is a risk to any.
  if (change.id) expect(outcomes(change.old, change.new)).toContain(`${change.outcome} ${change.id}`);
  expect(risks(change.new, { ...change.new, "README.md": "News" })).toEqual([]);
});

test("the block that a risk offers ends the risk", () => {
  const pasted = (before, after) => {
    const [{ detail, location }] = risks(main(before), main(after));
    return [location?.line, outcomes(main(before), main(after, detail.split("add:\n")[1]))];
  };
  expect(pasted(resource("disk"), resource("home"))).toEqual([7, []]);
  expect(pasted(resource("disk"), "")).toEqual([7, ["fine resource-forgotten:terraform_data.disk"]]);
  // Only the provider knows whether it moves state between two types.
  const [claim, successor] = ["", "_v1"].map((end) => block(`resource "a_claim${end}" "home"`));
  expect(pasted(claim, successor)).toEqual([7, ["unknown resource-unknown:a_claim.home"]]);
});

const volume = (...lines: string[]) => main(block('resource "aws_ebs_volume" "home"', ...lines));
const remote = (version: string) =>
  main(block('module "ide"', 'source = "example.com/a/b/c"', `version = "${version}"`));
const agent = (script: string) =>
  main(
    block('resource "coder_agent" "a"', `startup_script = "${script}"`),
    resource("disk", "input = coder_agent.a.id"),
  );

test.for([
  ["a disk grows", volume("size = 10"), volume("size = 20"), []],
  [
    "a disk shrinks",
    volume("size = 20"),
    volume("size = 10"),
    ["may-lose-data resource-changed:aws_ebs_volume.home"],
  ],
  [
    "its zone changes",
    volume('availability_zone = "a"'),
    volume('availability_zone = "b"'),
    ["loses-data resource-replaced:aws_ebs_volume.home"],
  ],
  ["its tags change", volume('tags = { a = "1" }'), volume('tags = { a = "2" }'), []],
  [
    "an unknown is untouched",
    volume("snapshot_id = timestamp()"),
    volume("snapshot_id = timestamp()", "# Note"),
    [],
  ],
  [
    "a machine that goes at each stop is renamed",
    main(resource("a", WHILE_RUNNING)),
    main(resource("b", WHILE_RUNNING)),
    [],
  ],
  ["a script changes", agent("a"), agent("b"), []],
  ["a remote module changes", remote("1.0.0"), remote("2.0.0"), ["unknown module-changed:module.ide"]],
  ["a file cannot be parsed", main(), main("resource {{"), ["unknown unparsed:template"]],
] as const)("%s", ([, before, after, expected]) => expect(outcomes(before, after)).toEqual(expected));

describe("past the budget", () => {
  const chain = (count: number, line: (at: number) => string) =>
    Array.from({ length: count }, (_, at) => line(at));
  const uses = resource("disk", "triggers_replace = local.a0");
  const modules = (calls: string[]) =>
    Object.fromEntries(
      chain(20, (at) => `${"m/".repeat(at)}main.tf`).map((path) => [
        path,
        calls.map((name) => block(`module "${name}"`, 'source = "./m"')).join(""),
      ]),
    );

  test.for([
    ["a huge count", main(resource("disk", "count = 1000000000"))],
    [
      "nested loops",
      main(
        block(
          "locals",
          "r = range(1000)",
          "a0 = [for a in local.r : [for b in local.r : [for c in local.r : c]]]",
        ),
        uses,
      ),
    ],
    [
      "doubling text",
      main(
        block(
          "locals",
          ...chain(64, (at) => `a${at} = "\${local.a${at + 1}}\${local.a${at + 1}}"`),
          'a64 = "x"',
        ),
        uses,
      ),
    ],
    [
      "a long chain of locals",
      main(block("locals", ...chain(5000, (at) => `a${at} = local.a${at + 1}`), "a5000 = 1"), uses),
    ],
    ["deep modules", modules(["a"])],
    ["branching modules", modules(["a", "b", "c"])],
    ["a module that calls itself", main(block('module "a"', 'source = "./"'))],
  ] as const)("%s is unknown", ([, files]) => {
    expect(outcomes(main(), files)).toEqual(["unknown too-complex:template"]);
    expect(checkContents(readFiles(files)).map(({ code }) => code)).toEqual(["too-complex"]);
  });

  test("a cycle is unknown", () => {
    const files = main(block("locals", "a = local.b", "b = local.a"), parameter("p", "default = local.a"));
    expect(listParameters(readFiles(files))).toMatchObject([
      { default: null, unknown: ["default", "required"] },
    ]);
  });
});

test("parameters follow variables, locals, dynamic blocks, count and modules", () => {
  const option = block(
    'dynamic "option"',
    "for_each = local.zones",
    block("content", "name = upper(option.value)", "value = option.value"),
  );
  const files = {
    ...main(
      block('variable "extra"', 'default = "b"'),
      block("locals", 'zones = concat(["a"], [var.extra])'),
      parameter("zone", "order = 2", "default = local.zones[1]", option),
      parameter("off", "count = 0"),
      parameter("owner", "order = 3", "mutable = true", "default = data.coder_workspace.me.name"),
      block('module "m"', 'source = "./m"', 'label = "team"'),
    ),
    "m/main.tf":
      'variable "label" {}\n' + block('data "coder_parameter" "p"', "name = var.label", "order = 1"),
  };
  expect(listParameters(readFiles(files), { extra: "c" })).toEqual([
    { name: "team", type: "string", default: null, required: true, mutable: false, options: [], unknown: [] },
    {
      ...{ name: "zone", type: "string", default: "c", required: false, mutable: false, unknown: [] },
      options: [
        { name: "A", value: "a" },
        { name: "C", value: "c" },
      ],
    },
    {
      name: "owner",
      type: "string",
      default: null,
      required: false,
      mutable: true,
      options: [],
      unknown: ["default"],
    },
  ]);
});

describe("checks", () => {
  const preset = (values: string) =>
    block('data "coder_workspace_preset" "p"', 'name = "P"', `parameters = { ${values} }`);
  const named = (...more: string[]) =>
    main(block('resource "docker_volume" "home"', "name = data.coder_workspace.me.name", ...more));
  const found = (files) =>
    checkContents(readFiles(files)).map(
      ({ severity, code, location }) => `${severity} ${code} ${location?.file}:${location?.line}`,
    );

  test.for([
    ["script-crlf run.sh:1", { ...main(), "run.sh": "#!/bin/sh\r\nls\r\n" }],
    ["backend-block main.tf:8", main(block("terraform", 'backend "local" {}'))],
    ["reference-undeclared main.tf:8", main(resource("a", "input = var.absent"))],
    ["reference-undeclared main.tf:8", main(resource("a", 'input = "${local.absent}"'))],
    ["reference-undeclared main.tf:8", main(resource("a", "input = terraform_data.absent.id"))],
    ["preset-unknown main.tf:9", main(preset('regoin = "eu"'), region("eu"))],
    ["preset-refused main.tf:9", main(preset('region = "us"'), region("eu"))],
    ["default-refused main.tf:9", main(parameter("p", 'default = "c"', options("a", "b")))],
    [
      "parameter-repeated main.tf:11",
      main(parameter("a"), block('data "coder_parameter" "b"', 'name = "a"')),
    ],
    ["disk-renamable main.tf:8", named()],
  ] as const)("%s", ([expected, files]) => expect(found(files)).toEqual([`warning ${expected}`]));

  test.for([
    ["a batch file with CRLF", { ...main(), "run.cmd": "dir\r\n" }],
    ["a name that a loop binds", main(resource("a", "input = [for my_item in [{ a = 1 }] : my_item.a]"))],
    ["a name whose changes are ignored", named(block("lifecycle", "ignore_changes = all"))],
    [
      "a preset for a remote module",
      main(preset('ide = "a"'), block('module "m"', 'source = "example.com/a/b/c"')),
    ],
    [
      "one name under opposite conditions",
      main(parameter("a", "count = 1"), block('data "coder_parameter" "b"', "count = 0", 'name = "a"')),
    ],
  ] as const)("%s is fine", ([, files]) => expect(found(files)).toEqual([]));
});

test("diff shows risks as text, Markdown and JSON, for any workspace or for one", () => {
  const root = scratch();
  writeFiles(`${root}/a`, main(region("eu", "us")));
  writeFiles(`${root}/b`, main(region("eu")));
  const run = (...flags: string[]) => runCli(root, ["diff", "a", "b", ...flags]);
  const line =
    'stuck  option "us" of the immutable parameter "region" is removed (main.tf:10) [option-removed:region]';

  expect(run().stdout).toContain(`Risks\n${line}\n       Keep the option, or make the parameter mutable.\n`);
  expect(run("--markdown").stdout).toContain(line);
  expect(JSON.parse(run("--json", "--parameter", "region=us").stdout).risks).toMatchObject([
    { outcome: "stuck" },
  ]);
  expect(JSON.parse(run("--json", "--parameter", "region=eu").stdout).risks).toEqual([]);
  expect(run("--parameter", "regoin=us").stderr).toContain('Did you mean "region"?');
});
