// The summary of a plan, as Terraform shows it and holds the apply to it.
import { expect, onTestFinished, test } from "vitest";
import { createWorkspace } from "../support/workspaces.js";
import { open, source } from "./project.js";

test("a saved plan applies though a workspace was made since, and its summary is not repeated", async (context) => {
  const project = await open(context);
  const { stack, coder } = project;
  const declare = (name: string) => {
    stack.writeFiles({ "t/main.tf": source(name) });
    return project.declare({ versions: [{ directory: "t", name, active: true }] });
  };
  await declare("v1");
  await stack.apply();
  await declare("v2");
  const { stdout } = await stack.plan();
  expect(stdout).toMatch(
    /Safe \(0 workspaces\)[^]*Activate v2; it replaces v1\n[^]*- {2}input = "v1"\n +\+ {2}input = "v2"\n/,
  );

  onTestFinished((await createWorkspace(coder, project.state().active_version_id)).remove);
  expect((await stack.apply("tfplan")).output).not.toContain("summary of the plan");
  expect((await project.active()).name).toBe("v2");
});
