// examples/pipeline has a fixed name, so it goes to a stand-in even when a real Coder is given.
// Its workflows are run by workflows.test.ts.
import { expect, test } from "vitest";
import { CdkProject, forThisTest } from "../support/cdk.js";
import { CLI } from "../support/cli.js";
import { startStandIn } from "../support/coder.js";

test("the app deploys only settings, and leaves versions to the pipeline", async () => {
  const coder = await forThisTest(startStandIn());
  const project = new CdkProject({ env: coder.env }).link().copyExample("pipeline");
  const push = (name: string) =>
    project.run(process.execPath, CLI, "push", "--all", "templates", "--name", name);

  await push("v1");
  await project.synthAndApply("templates");
  project.edit("templates/scratchpad/main.tf", "from the scratchpad", "from the main branch");
  await push("v2");

  await project.terraform("plan", "-detailed-exitcode");
  const template = (await coder.client.templateByName("default", "scratchpad"))!;
  const active = await coder.client.version(template.active_version_id);
  expect([active!.name, template.display_name]).toEqual(["v2", "Scratchpad"]);
});
