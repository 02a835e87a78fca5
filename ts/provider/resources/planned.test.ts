import { expect, onTestFinished, test } from "vitest";
import { startStandIn } from "../../../tests/support/coder.js";
import { openResource } from "../../../tests/support/resource.js";
import { scratch, writeFiles } from "../../../tests/support/terraform.js";
import { UNKNOWN } from "../protocol/index.js";

const live = (text, rest = {}) => ({
  versions: [{ files: { "main.tf": `# ${text}` }, active: true, ...rest }],
});

async function open(options = {}) {
  const coder = await startStandIn(options);
  onTestFinished(() => coder.close());
  return { ...coder, resource: openResource(coder, "docker") };
}

test("a new template plans its defaults and its hash, and leaves ids and generated names unknown", async () => {
  const { resource } = await open();
  const { planned } = await resource.plan(live("a"));
  expect(planned).toMatchObject({ id: UNKNOWN, active_version_id: UNKNOWN, display_name: "docker" });
  expect(planned).toMatchObject({ activity_bump_ms: 3_600_000, cors_behavior: UNKNOWN });
  expect(planned.versions).toMatchObject([
    {
      id: UNKNOWN,
      name: UNKNOWN,
      content_hash: expect.stringMatching(/^[\da-f]{64}$/),
      reason: "Build the first version",
    },
  ]);
});

test("an unknown source leaves its version unknown, and an unknown message does not", async () => {
  const { resource } = await open();
  await resource.deploy(live("a"));
  const { id } = resource.stored.state.versions[0];
  const unknown = await resource.plan(live("a", { files: UNKNOWN }));
  expect(unknown.planned.versions).toMatchObject([{ id: UNKNOWN, content_hash: UNKNOWN, manifest: UNKNOWN }]);
  expect(unknown.planned.active_version_id).toBe(UNKNOWN);
  expect((await resource.plan(live("a", { message: UNKNOWN }))).planned.versions).toMatchObject([{ id }]);
});

test("a setting that means the same as the stored one is no change", async () => {
  const { resource } = await open();
  await resource.deploy(live("a"));
  expect((await resource.plan({ ...live("a"), auto_stop_requirement: { weeks: 0 } })).changes).toBe(false);
  expect((await resource.plan({ ...live("a"), auto_stop_requirement: { weeks: 2 } })).changes).toBe(true);
});

test("work that no attribute shows still makes a change", async () => {
  const { resource, client } = await open();
  const config = { versions: [...live("a").versions, ...live("b", { active: false }).versions] };
  await resource.deploy(config);
  await client.archive(resource.stored.state.versions[1].id);
  const { planned, prior } = await resource.plan(config);
  expect(planned).toEqual({ ...prior, active_version_id: UNKNOWN });
});

test("a plan is stale, and writes nothing, once its files or the version that it reuses have changed", async () => {
  const { resource, sandbox } = await open();
  const directory = scratch();
  const config = { versions: [{ directory, active: true }] };
  const planFor = (text) => (writeFiles(directory, { "main.tf": `# ${text}` }), resource.plan(config));
  const expectStale = async (plan) => {
    sandbox.requests.length = 0;
    await expect(resource.apply(plan)).rejects.toMatchObject({ diagnostics: [{ code: "plan-stale" }] });
    expect(sandbox.writes).toEqual([]);
  };
  await resource.apply(await planFor("a"));
  const first = resource.stored.state.active_version_id;
  const edit = await planFor("b");
  await resource.apply(await planFor("c"));
  await expectStale(edit);

  const revert = await planFor("a");
  expect(revert.planned.active_version_id).toBe(first);
  sandbox.state.versions.delete(first);
  await expectStale(revert);
});

test("a setting from the table reaches Coder and comes back, on the releases that have it", async () => {
  const settings = { disable_module_cache: true, time_til_autostop_notify_ms: 900_000 };
  const { resource, client } = await open();
  await resource.deploy({ ...live("a"), ...settings });
  expect(await client.templateByName("default", "docker")).toMatchObject(settings);
  expect((await resource.plan(live("a"))).changes).toBe(false);

  const old = await open({ release: "2.26" });
  await expect(old.resource.plan({ ...live("a"), ...settings })).rejects.toMatchObject({
    diagnostics: [{ code: "setting-unsupported" }, { code: "setting-unsupported" }],
  });
});

test("a reason does not repeat a secret that is in a file's name", async () => {
  const { resource } = await open();
  const files = { "main.tf": 'variable "key" {\n  sensitive = true\n}\n' };
  const config = (more) =>
    live("", { files: { ...files, ...more }, sensitive_tf_vars: { key: "hunter2-x" } });
  await resource.deploy(config({}));
  await resource.deploy(config({ "hunter2-x.pem": "" }));
  expect(resource.stored.state.versions[0].reason).toContain("(sensitive).pem");
});
