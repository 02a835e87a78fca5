import { expect, test } from "vitest";
import { call, Registry } from "../modules/registry.js";
import { resource } from "../support/hcl.js";
import { open } from "./project.js";

test("a plan reads remote modules to judge a bump, and fetches none offline or with nothing to judge", async (context) => {
  const registry = await new Registry().listen();
  context.onTestFinished(() => registry.close());
  const releases = {
    "1.0.0": resource("disk"),
    "1.1.0": `# Docs\n${resource("disk")}`,
    "2.0.0": resource("home"),
  };
  const [source] = Object.entries(releases).map(([version, text]) =>
    registry.publish("acme/storage/coder", version, { "main.tf": text }),
  );
  const project = await open(context, { standIn: {} });
  const { stack } = project;
  Object.assign(stack.env, registry.env());
  const calling = (version) => ({
    versions: [{ files: { "main.tf": call("storage", source, version) }, active: true }],
  });
  await project.declare(calling("1.0.0"));
  await stack.apply();
  project.sandbox.addWorkspace(project.state().active_version_id);

  stack.env.CDKTF_CODER_CACHE = `${stack.directory}/empty cache`;
  registry.requests.length = 0;
  await project.expectNoChanges();
  await project.declare(calling("1.1.0"), { provider: { codercdk: { offline: true } } });
  expect((await stack.plan()).output).toContain("offline");
  expect(registry.requests).toEqual([]);

  await project.declare(calling("1.1.0"));
  const { code, output } = await stack.plan();
  expect([code, output.match(/Warning: .*?\)/g)]).toEqual([
    2,
    [expect.stringContaining("Safe (1 workspace: 1 fine)")],
  ]);
  await project.declare(calling("2.0.0"));
  expect((await stack.plan()).output).toMatch(
    /Error: .*1 workspace would lose data.*storage 1\.0\.0 → 2\.0\.0/,
  );
});
