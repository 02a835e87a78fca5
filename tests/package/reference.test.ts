import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { constructDocs } from "../../scripts/construct-docs.js";
import { referencePages } from "../../scripts/reference.js";
import { ROOT } from "../support/terraform.js";

test("every public prop has a doc comment and a default, and docs/constructs.md is current", async () => {
  expect(readFileSync(join(ROOT, "docs/constructs.md"), "utf8"), "Run: make docs").toBe(
    await constructDocs(),
  );
});

test("the pages of the commands and of the attributes are current", async () => {
  for (const [path, text] of Object.entries(await referencePages()))
    expect(readFileSync(join(ROOT, path), "utf8"), "Run: make docs").toBe(text);
});
