// Remote modules in a Terraform plan.
import { expect, test } from "vitest";
import { open } from "../lifecycle/project.js";
import { resource } from "../support/hcl.js";
import { call, Registry } from "./registry.js";

test("a plan judges a bump, and fetches nothing offline or with no change", async (context) => {
  const registry = await new Registry().listen();
  context.onTestFinished(() => registry.close());
  const source = registry.publish("acme/disk/any", "1.0.0", { "main.tf": resource("disk") });
  registry.publish("acme/disk/any", "2.0.0", { "main.tf": resource("home") });
  const calling = (version: string) => ({
    versions: [{ active: true, files: { "main.tf": call("disk", source, version) } }],
  });
  const it = await open(context, { standIn: {} });
  Object.assign(it.stack.env, registry.env());
  await it.deploy(calling("1.0.0"));
  it.sandbox.addWorkspace((await it.active()).id);

  registry.requests.length = 0;
  it.stack.env.CDKTF_CODER_CACHE = `${registry.folder}/empty`;
  await it.expectNoChanges();
  await it.declare(calling("2.0.0"), { provider: { codercdk: { offline: true } } });
  expect((await it.stack.plan()).output).toContain("this run is offline");
  expect(registry.requests).toEqual([]);

  await it.declare(calling("2.0.0"));
  const { code, output } = await it.stack.plan();
  expect(output).toContain("disk 1.0.0 → 2.0.0: module.disk.terraform_data.disk is destroyed");
  expect(code).toBe(1);
});
