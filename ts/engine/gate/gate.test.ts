import { expect, onTestFinished, test, vi } from "vitest";
import { startStandIn } from "../../../tests/support/coder.js";
import { pack, readFiles } from "../../core/index.js";
import { followBuild } from "../build.js";
import { connect, disconnect } from "../deployment.js";
import { Observation, viewOf } from "../observation.js";
import { Gate } from "./index.js";

const withSizesUpTo = (largest: number) =>
  readFiles({
    "main.tf": `data "coder_parameter" "size" {
      name    = "size"
      type    = "number"
      default = 10
      mutable = true
      validation {
        max = ${largest}
      }
    }`,
  });

test("a fresh read costs one request while nothing changes, and sees each build, arrival and departure", async () => {
  const coder = await startStandIn({});
  const { client, sandbox, organizationId } = coder;
  const run = { report: () => {}, signal: new AbortController().signal };
  const deployment = await connect({ url: sandbox.url, token: sandbox.token }, run);
  onTestFinished(() => disconnect(deployment).then(() => coder.close()));
  const fileId = await client.upload(pack(withSizesUpTo(100)));
  const version = await client.createVersion(organizationId, { fileId });
  await followBuild(deployment, version);
  const template = viewOf(await client.createTemplate(organizationId, version.id, { name: "sized" }));
  sandbox.addWorkspace(version.id, { name: "own", owner: "deployer", values: { size: "20" } });
  const remove = sandbox.addWorkspace(version.id, { name: "large", values: { size: "70" } });

  const gate = new Gate(deployment, new Observation(deployment, template.id));
  const question = { template, target: { source: { snapshot: { contents: withSizesUpTo(50) } } } };
  const outcomes = ({ workspaces }) => Object.fromEntries(workspaces.map((it) => [it.name, it.outcome]));
  const first = outcomes(await gate.measure({ ...question, stakes: "planned" }));
  expect(first).toEqual({ own: "fine", large: "asks" });

  sandbox.requests.length = 0;
  expect(outcomes(await gate.measureAfresh(question))).toEqual(first);
  expect(sandbox.requests.map(({ path }) => path)).toEqual(["/api/v2/workspaces"]);

  const own = await client.workspaces.named("own");
  const build = await client.workspaces.begin(own.id, "start", { values: [["size", "60"]] });
  await vi.waitUntil(
    async () => (await client.workspaces.build(build.id)).job.status === "succeeded",
    30_000,
  );
  remove();
  sandbox.addWorkspace(version.id, { name: "new", values: { size: "80" } });
  expect(outcomes(await gate.measureAfresh(question))).toEqual({ own: "asks", new: "asks" });
});
