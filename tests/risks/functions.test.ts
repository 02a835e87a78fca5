// The evaluator beside Terraform itself: the same value or unknown, and never another value.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { listParameters, readFiles } from "../../ts/core/index.js";
import { parameter } from "../support/hcl.js";
import { cleanEnvironment, scratch, writeFiles } from "../support/terraform.js";
import { seeded } from "../support/trees.js";

const COUNT = 1500;
const SEEDS = Array.from({ length: Number(process.env.EXPRESSION_SEEDS ?? 3) }, (_, at) => at);

/** By kind, forms in which S, N, B, L and M stand for a string, number, bool, list and map, and A for any. */
const FORMS = {
  S: `upper(S);lower(S);title(S);chomp(S);trimspace(S);trim(S,S);trimprefix(S,S);trimsuffix(S,S);replace(S,S,S);substr(S,N,N);join(S,L);
    format("%s-%d",S,N);format("%v|%q",A,S);format("%05d %.2f",N,N);basename(S);base64encode(S);base64decode(base64encode(S));tostring(A);
    jsonencode(A);coalesce(S,S);element(L,N);lookup(M,S,A);L[N];M[S];M.a;one(L);"x\${A}\${S}";"\${A}";(B?S:A);try(A,S);regex("[a-z]+",S);
    replace(S,"/([a-z])(.)/","$2$1");"%{if B}\${S}%{else} %{endif}";"%{for x in L~} \${x} %{endfor}"`,
  N: "length(S);length(L);length(M);(N+N);(N-N);(N*N);(N/N);(N%N);(-N);abs(N);min(N,N);max(L...);floor(N);ceil(N);sum(L);tonumber(A);index(L,A);(B?N:N)",
  B: "(A==A);(S!=S);(N<N);(N>=N);(B&&B);(B||B);(!B);contains(L,A);startswith(S,S);endswith(S,S);strcontains(S,S);can(A);tobool(A);alltrue(L);anytrue(L)",
  L: `[A,A];[S,S,S];[N,N];split(S,S);concat(L,L);distinct(L);compact(L);flatten([L,A]);reverse(L);sort(L);slice(L,N,N);keys(M);values(M);range(N,N);
    toset(L);tolist(L);coalescelist(L,L);regexall("[ab]",S);[for x in L:x if B];[for k,v in M:[k,v]];[for k,v in L:k];[M,M][*].a;(B?L:L)`,
  M: "{a=A,b=A};{(S)=A};merge(M,M);zipmap(L,L);tomap(M);{for x in L:x=>N};{for k,x in L:x=>k...};jsondecode(jsonencode(M));(B?M:M)",
};
const LEAVES = {
  S: [
    '""',
    '"a"',
    '"b"',
    '"a,b"',
    '" Ab c\\n"',
    '"1"',
    '"01"',
    '"true"',
    '"é"',
    '"e\\u0301ß"',
    '"a/b/"',
    '"<&>"',
    '"ǆ👩‍👧"',
  ],
  N: ["0", "1", "2", "3", "(-1)", "1.5", "0.1", "10", "1e3"],
  B: ["true", "false"],
  L: ["[]", '["a"]', '["b","a","b"]', "[3,1,2]", '["a",1]', "[true,false]", '["",null]'],
  M: ["{}", '{a="x"}', "{b=2,a=1}", "{a=null}"],
};

function generate(pick: (bound: number) => number, wanted: string, depth: number): string {
  const one = (all: string[]) => all[pick(all.length)];
  // Now and then of the wrong kind, which Terraform converts or refuses.
  const kind = wanted === "A" || pick(12) === 0 ? one(Object.keys(FORMS)) : wanted;
  if (depth === 0 || pick(5) === 0) return pick(40) === 0 ? "(null)" : `(${one(LEAVES[kind])})`;
  const form = one(FORMS[kind].split(/;\s*/));
  return `(${form.replace(/\b[SNBLMA]\b/g, (inner) => generate(pick, inner, depth - 1))})`;
}

/** Each expression's value as JSON, by Terraform and by the core. It is null where it is unknown. */
function evaluated(given: string[], variables = "") {
  const expressions = given.map((it) => `jsonencode(try(${it}, "refused"))`);
  const folder = scratch();
  writeFiles(folder, {
    "main.tf": `${variables}\nlocals {\nall = [\n${expressions.map((it) => `try(${it}, "no JSON")`).join(",\n")}\n]\n}`,
  });
  const input = "[for json in local.all : base64encode(json)]";
  const printed = execFileSync("terraform", ["console"], {
    cwd: folder,
    env: cleanEnvironment(folder),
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
  const ours = listParameters(readFiles({ "main.tf": `${variables}\n${source}` })).map((it) => it.default);

  return given.map((expression, at) => ({ expression, ours: ours[at], theirs: theirs[at] }));
}

test.for(SEEDS)("generated expressions, from seed %i", (seed) => {
  const pick = seeded(seed);
  const rows = evaluated(Array.from({ length: COUNT }, () => generate(pick, "A", 1 + pick(3))));
  expect(rows.filter((row) => row.ours !== null && row.theirs !== null && row.ours !== row.theirs)).toEqual(
    [],
  );
  const valid = rows.filter((row) => row.theirs !== '"refused"');
  expect(valid.filter((row) => row.ours !== null).length).toBeGreaterThan(valid.length * 0.8);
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
    ["coalesce(var.no.texts, [5])", null, '["5"]'],
    ["false ? null : 5", "5", "5"],
    ["false ? (true ? null : true) : { a = 1 }", null, '"refused"'],
    ["true ? [1] : true ? null : true", null, '"refused"'],
    ["true ? var.no.count : [1]", null, '"refused"'],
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
