import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROVIDER_BUNDLE, PROVIDER_FILES, STACK_HOME } from "../../ts/installation/packages.js";
import { Stack } from "../support/terraform.js";

test("a stack gets each of the provider's bundles, and its schemas need only the first", async () => {
  const stack = new Stack().write({ provider: { codercdk: {} } });
  await stack.init();
  const bundlesIn = (root: string) => readdirSync(join(root, "dist/provider"));
  const home = join(stack.directory, STACK_HOME);
  expect(bundlesIn(home)).toEqual(bundlesIn(join(import.meta.dirname, "../..")));

  for (const file of PROVIDER_FILES) if (file !== PROVIDER_BUNDLE) rmSync(join(home, file));
  const { stdout } = await stack.run("providers", "schema", "-json");
  const [{ resource_schemas }] = Object.values<{ resource_schemas: object }>(
    JSON.parse(stdout).provider_schemas,
  );
  expect(Object.keys(resource_schemas)).toEqual(["codercdk_rollout", "codercdk_template"]);
});
