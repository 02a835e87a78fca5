import { describe, expect, test } from "vitest";
import { checkContents, diff, listParameters, readFiles } from "../../ts/core/index.js";
import { runCli } from "../support/cli.js";
import { block, main, parameter, region, resource } from "../support/hcl.js";
import { scratch, writeFiles } from "../support/terraform.js";
import { CASES } from "./cases.js";

const risks = (before, after, more = {}) => diff(readFiles(before), readFiles(after), more).risks;
const outcomes = (before, after) => risks(before, after).map(({ outcome, id }) => `${outcome} ${id}`);

test.for(Object.entries(CASES))("%s", ([, change]) => {
  const [worst] = risks(change.old, change.new, { parameters: change.values ?? {} });
  expect(worst?.outcome ?? "fine").toBe(change.outcome);
  const [inClassic] = risks(change.old, change.new, {
    parameters: change.values ?? {},
    classicParameterFlow: true,
  });
  expect(inClassic?.outcome ?? "fine").toBe(change.classicOutcome ?? change.outcome);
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
      name: "zone",
      type: "string",
      default: "c",
      required: false,
      mutable: false,
      unknown: [],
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

test("diff shows risks as text, Markdown and JSON, for any workspace or for one", async () => {
  const root = scratch();
  writeFiles(`${root}/a`, main(region("eu", "us")));
  writeFiles(`${root}/b`, main(region("eu")));
  const run = (...flags: string[]) => runCli(root, ["diff", "a", "b", ...flags]);
  const line =
    'stuck  option "us" of the immutable parameter "region" is removed (main.tf:7) [option-removed:region]';

  expect((await run()).stdout).toContain(
    `Risks\n${line}\n       Keep the option, or make the parameter mutable.\n`,
  );
  expect((await run("--markdown")).stdout).toMatch(
    /### Losses[^]*option "us" of the immutable parameter "region" is removed/,
  );
  expect(JSON.parse((await run("--json", "--parameter", "region=us")).stdout).risks).toMatchObject([
    { outcome: "stuck" },
  ]);
  expect(JSON.parse((await run("--json", "--parameter", "region=eu")).stdout).risks).toEqual([]);
  expect((await run("--parameter", "regoin=us")).stderr).toContain('Did you mean "region"?');
});
