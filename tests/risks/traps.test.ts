// The traps reach people through `inspect` and before an upload. Which are found is tested in src/workspace/checks.
import { expect, test } from "vitest";
import { open } from "../pipeline/pipeline.js";
import { block, main, resource } from "../support/hcl.js";

const agent = block(
  'resource "coder_agent" "main"',
  'os = "linux"',
  'arch = "amd64"',
  'startup_script = file("run.sh")',
);

async function outcome(it, ...args: string[]) {
  const { code, stdout } = await it.run(...args, "--json");
  return [code, JSON.parse(stdout).diagnostics.map(({ severity, code }) => `${severity} ${code}`)];
}

test.for([
  ["backend-block", main(block("terraform", 'backend "local" {}'))],
  ["script-crlf", { ...main(agent), "run.sh": "#!/bin/sh\r\nls\r\n" }],
] as const)("%s stops a push with no flag", async ([code, files]) => {
  const it = await open();
  it.checkout(files);
  expect(await outcome(it, "inspect", "t")).toEqual([1, [`error ${code}`]]);
  expect(await outcome(it, "push", it.name, "-d", "t")).toEqual([1, [`error ${code}`]]);
});

test("any other trap is a warning", async () => {
  const it = await open();
  it.checkout(main(resource("disk", "triggers_replace = data.coder_workspace.me.template_version")));
  expect(await outcome(it, "inspect", "t")).toEqual([0, ["warning disk-volatile"]]);
  expect(await outcome(it, "push", it.name, "-d", "t", "--dry-run")).toEqual([0, ["warning disk-volatile"]]);
});
