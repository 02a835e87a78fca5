// The checks that keep the code to its boundaries and to the catalogue of codes.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { violations } from "../../scripts/boundaries.js";
import { ROOT, scratch, writeFiles } from "../support/terraform.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

test.for([
  [
    { "src/tree/a.rs": "use crate::{limits, plan::{Plan, b}};" },
    ["src/tree/a.rs may not import src/plan/mod.rs"],
  ],
  [{ "src/hcl/a.rs": "fn f() { crate::limits::check(); }" }, ["src/hcl/a.rs may not import src/limits.rs"]],
  [{ "ts/cli/a.ts": 'import "../client/index.js";' }, ["ts/cli/a.ts may not import ts/client/index.ts"]],
  [{ "ts/other/a.ts": "" }, ["ts/other/a.ts is in no place of scripts/boundaries.ts"]],
  [
    { "src/plan/a.rs": "use super::b::B;", "src/plan/b.rs": "use super::a::A;" },
    ["circle: src/plan/a.rs -> src/plan/b.rs -> src/plan/a.rs"],
  ],
  [
    { "ts/cli/a.ts": 'import type { B } from "./b.js";', "ts/cli/b.ts": 'export * from "./a.js";' },
    ["circle: ts/cli/a.ts -> ts/cli/b.ts -> ts/cli/a.ts"],
  ],
  [{ "src/plan/a.rs": "use crate::limits;", "ts/engine/a.ts": 'import "../client/index.js";' }, []],
])("the boundary check of %j finds %j", ([files, expected]) => {
  const root = scratch();
  const rest = { "src/limits.rs": "", "src/plan/mod.rs": "", "ts/client/index.ts": "" };
  writeFiles(root, { ...rest, ...files });
  expect(violations(root)).toEqual(expected);
});

const sourcesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((path) => /\.(rs|tsx?)$/.test(path) && !/\.test\.|tests\/|^sandbox|codes\.rs$/.test(path))
    .map((path) => read(join(folder, path)))
    .join("\n");

test("the catalogue has every code that is reported, and no other", () => {
  const rows = [
    ...read("src/diagnostic/codes.rs").matchAll(/^ +(\w+) "([a-z\d-]+)" (?:Error|Warning|Either)$/gm),
  ];
  const [rust, typescript] = [sourcesIn("src"), sourcesIn("ts")];
  const unused = rows.filter(
    ([, variant, code]) => !rust.includes(`Code::${variant}`) && !typescript.includes(`"${code}"`),
  );
  expect(unused.map(([, , code]) => code)).toEqual([]);

  const reported = typescript.matchAll(
    /(?:\b(?:failure|problem|warning|fail|unsent|CoderError)\(\s*|\bcode: |CODE = )"([a-z\d-]+)"/g,
  );
  const codes = [...new Set([...reported].map(([, code]) => code))];
  expect(codes.length).toBeGreaterThan(50);
  expect(codes.filter((code) => !rows.some((row) => row[2] === code))).toEqual([]);
});
