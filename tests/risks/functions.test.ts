// The evaluator beside Terraform itself: the same value or unknown, and never another value.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { listParameters, readFiles } from "../../ts/core/index.js";
import { block, parameter } from "../support/hcl.js";
import { cleanEnvironment, scratch, writeFiles } from "../support/terraform.js";
import { seeded } from "../support/trees.js";
import { FILES, generate, VARIABLES } from "./expressions.js";

const COUNT = 1500;
const SEEDS = Array.from({ length: Number(process.env.EXPRESSION_SEEDS ?? 2) }, (_, at) => at);

/** Each expression's value as JSON, by Terraform and by the core. It is null where it is unknown. */
function evaluated(given: string[], variables = "", ourVariables = variables) {
  const expressions = given.map((it) => `jsonencode(try(${it}, "refused"))`);
  const folder = scratch();
  writeFiles(folder, {
    ...FILES,
    "main.tf": `${variables}\nlocals {\nall = [\n${expressions.map((it) => `try(${it}, "no JSON")`).join(",\n")}\n]\n}`,
  });
  const input = "[for json in local.all : base64encode(json)]";
  const printed = execFileSync("terraform", ["console"], {
    cwd: folder,
    // This run is long, and slows down if its heap may grow.
    env: { ...cleanEnvironment(folder), GOGC: undefined },
    input,
    encoding: "utf8",
  });
  // Terraform itself leaves a few unknown, where a null has no type.
  const theirs = printed
    .trim()
    .split("\n")
    .slice(1, -1)
    .map((line) => (line.includes("known after") ? null : Buffer.from(line, "base64").toString()));
  expect(theirs).toHaveLength(given.length);

  const source = expressions
    .map((it, at) => parameter(`p${at}`, `order = ${at}`, `default = ${it}`))
    .join("");
  const contents = readFiles({ ...FILES, "main.tf": `${ourVariables}\n${source}` });
  const ours = listParameters(contents).map((it) => it.default);

  return given.map((expression, at) => ({ expression, ours: ours[at], theirs: theirs[at] }));
}

function generated(seed: number, usesVariables: boolean) {
  const pick = seeded(seed);
  return Array.from({ length: COUNT }, () => generate({ pick, usesVariables }, "A", 1 + pick(3)));
}

const isWrong = ({ ours, theirs }) => ours !== null && theirs !== null && ours !== theirs;
const shareKnown = (rows) => rows.filter((row) => row.ours !== null).length / rows.length;

test.for(SEEDS)("generated expressions give Terraform's value or its error, from seed %i", (seed) => {
  const rows = evaluated(generated(seed, false));
  expect(rows.filter(isWrong)).toEqual([]);
  expect(shareKnown(rows.filter((row) => row.theirs !== '"refused"'))).toBeGreaterThan(0.95);
  expect(shareKnown(rows.filter((row) => row.theirs === '"refused"'))).toBeGreaterThan(0.9);
});

test.for(SEEDS)("what is known in spite of unknown variables is right, from seed %i", (seed) => {
  const declared = (hasValue: boolean) =>
    VARIABLES.map(([, name, type, value]) =>
      block(`variable "${name}"`, `type = ${type}`, hasValue ? `default = ${value}` : ""),
    ).join("");
  const expressions = generated(seed, true).filter((it) => it.includes("var."));
  const rows = evaluated(expressions, declared(true), declared(false));
  expect(rows.filter(isWrong)).toEqual([]);
  expect(shareKnown(rows)).toBeGreaterThan(0.1);
});

test("a null keeps its type, and converts what must share it", () => {
  const variables = `variable "no" {
    type = object({ text = optional(string), count = optional(number), texts = optional(list(string)), open = optional(any) })
    default = {}
  }\n`;
  const cases = [
    ["[var.no.text == null, var.no.text == var.no.count]", "[true,true]", "[true,true]"],
    ["coalesce(var.no.text, 5)", '"5"', '"5"'],
    ["coalesce(var.no.count, 5)", "5", "5"],
    ["coalesce(var.no.open, 5)", "5", "5"],
    ["tolist([var.no.text, true])", '[null,"true"]', '[null,"true"]'],
    ['coalesce(true ? null : "a", 5)', '"5"', '"5"'],
    ['coalesce(tolist([null, "a"])[0], 5)', '"5"', '"5"'],
    ['coalesce(regex("(a)?b", "b")[0], 5)', '"5"', '"5"'],
    ["coalesce(var.no.texts, [5])", '["5"]', '["5"]'],
    ["false ? null : 5", "5", "5"],
    ["false ? (true ? null : true) : { a = 1 }", '"refused"', '"refused"'],
    ["true ? [1] : true ? null : true", '"refused"', '"refused"'],
    ["true ? var.no.count : [1]", '"refused"', '"refused"'],
  ] as const;
  expect(
    evaluated(
      cases.map(([it]) => it),
      variables,
    ),
  ).toEqual(cases.map(([expression, ours, theirs]) => ({ expression, ours, theirs })));

  const fallbacks = ["text", "count"].map((it) =>
    parameter(it, `default = jsonencode(var.no.${it} != null ? var.no.${it} : 5)`),
  );
  const found = listParameters(readFiles({ "main.tf": variables + fallbacks.join("") }));
  expect(Object.fromEntries(found.map((it) => [it.name, it.default]))).toEqual({ text: '"5"', count: "5" });
});
