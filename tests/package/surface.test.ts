// Each file in tests/fixtures/surface is what `surface()` gave for a release. None is ever edited.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/terraform.js";
import { surface } from "./surface.js";

const FIXTURES = join(ROOT, "tests/fixtures/surface");

test("every export, flag, attribute and JSON key of each release is still there", async () => {
  const current = new Set(await surface());
  const released = readdirSync(FIXTURES).flatMap((name) =>
    readFileSync(join(FIXTURES, name), "utf8").trim().split("\n"),
  );
  expect(released.length).toBeGreaterThan(500);
  expect(released.filter((fact) => !current.has(fact))).toEqual([]);
});
