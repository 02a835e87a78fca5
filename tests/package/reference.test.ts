import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { constructDocs } from "../../scripts/construct-docs.js";
import { ROOT } from "../support/terraform.js";

test("every public prop has a doc comment and a default, and docs/constructs.md is current", async () => {
  expect(readFileSync(join(ROOT, "docs/constructs.md"), "utf8"), "Run: make docs").toBe(
    await constructDocs(),
  );
});
