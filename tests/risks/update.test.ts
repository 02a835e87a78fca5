// What `impact` foretells, beside what the server then does to the workspace.
import { expect, test } from "vitest";
import { open } from "../pipeline/pipeline.js";
import { isRealCoder } from "../support/coder.js";
import { createWorkspace, request } from "../support/workspaces.js";
import { CASES } from "./cases.js";

// The stand-in has one parameter flow.
const runs = Object.entries(CASES)
  .filter(([, { needsTerraform }]) => isRealCoder || !needsTerraform)
  .flatMap(([name, change]) =>
    (isRealCoder ? ["dynamic", "classic"] : ["dynamic"]).map((flow) => [name, flow, change] as const),
  );

test.for(runs)("%s, in the %s flow", async ([, flow, change], { onTestFinished }) => {
  const it = await open();
  const templateId = await it.seed(change.old);
  await it.client.updateSettings(templateId, { use_classic_parameter_flow: flow === "classic" });
  const workspace = await createWorkspace(it.coder, (await it.active()).id, change.values);
  onTestFinished(workspace.remove);
  await workspace.build("stop");
  await it.seed(change.new);
  const report = await it.json("impact", it.name);
  const { id } = await it.active();

  const happened = async () => {
    const plain = await workspace.build("start", id);
    const isAsked = plain?.status !== "running";
    const update = isAsked ? await workspace.build("start", id, change.answer) : plain;
    if (update?.status !== "running") return "stuck";
    for (const build of [update, await workspace.build("stop")]) {
      const { body } = await request(it.coder, "GET", `/workspacebuilds/${build.id}/timings`);
      const deleted = body.provisioner_timings.filter(({ action }) => action === "delete");
      // A case's machine exists only while the workspace runs, so every stop deletes it.
      if (deleted.some(({ resource }) => resource !== "terraform_data.machine[0]")) return "loses-data";
    }
    return isAsked ? "asks" : "fine";
  };
  const recorded = (flow === "classic" && change.classicOutcome) || change.outcome;
  expect({ foretold: report.workspaces[0].outcome, happened: await happened() }).toEqual({
    foretold: recorded,
    happened: recorded,
  });
  expect(JSON.stringify(report)).not.toContain("private-place");
});
