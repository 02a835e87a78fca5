// --fail-on and --silence, and the same as props.
import { expect, test } from "vitest";
import { open as openStack } from "../lifecycle/project.js";
import { open, source } from "./pipeline.js";

const FILES = { "main.tf": source("a"), "terraform.tfvars": "misspelt = 1\n" };

test("a warning stops a push before any write, or is not shown", async () => {
  const it = await open();
  it.checkout(FILES);
  for (const codes of ["drift,variable-undeclared", "warnings"]) {
    const { code, stdout } = await it.run("push", it.name, "-d", "t", "--json", "--fail-on", codes);
    expect(code).toBe(1);
    expect(JSON.parse(stdout).diagnostics).toMatchObject([
      { severity: "error", code: "variable-undeclared" },
    ]);
  }
  expect(await it.template()).toBeNull();
  expect((await it.push("--fail-on", "drift")).stderr).toContain("[variable-undeclared]");
  const quiet = await it.push("--fail-on", "warnings", "--silence", "variable-undeclared");
  expect([quiet.diagnostics, quiet.stderr]).toEqual([[], ""]);
});

test("an unknown code is bad usage, and the nearest is suggested", async () => {
  const it = await open();
  for (const flag of ["--fail-on", "--silence"]) {
    const { code, stdout, stderr } = await it.run("inspect", ".", flag, "variable-keept");
    expect([code, stdout]).toEqual([2, ""]);
    expect(stderr).toContain('Did you mean "variable-kept"?');
  }
});

test("a template's choice counts before the provider's", async (context) => {
  const { declare, stack } = await openStack(context);
  const planWith = async (attributes, provider) => {
    await declare(
      { versions: [{ files: FILES, active: true }], ...attributes },
      { provider: { codercdk: provider } },
    );
    const { code, output } = await stack.plan();
    return [code, output.includes('"misspelt" is not declared')];
  };
  expect(await planWith({}, {})).toEqual([2, true]);
  expect(await planWith({}, { fail_on: ["warnings"] })).toEqual([1, true]);
  expect(await planWith({ silence: ["variable-undeclared"] }, { fail_on: ["warnings"] })).toEqual([2, false]);
  await declare({ fail_on: ["drfit"] });
  expect(await stack.plan()).toMatchObject({
    code: 1,
    output: expect.stringContaining('Did you mean "drift"?'),
  });
});
