import { expect, onTestFinished, test } from "vitest";
import { startStandIn } from "../../../tests/support/coder.js";
import { openResource } from "../../../tests/support/resource.js";
import { scratch, writeFiles } from "../../../tests/support/terraform.js";
import { UNKNOWN } from "../protocol/index.js";
import { desiredBy, validate } from "./config.js";

const live = (text, rest = {}) => ({
  versions: [{ files: { "main.tf": `# ${text}` }, active: true, ...rest }],
});

async function open() {
  const coder = await startStandIn();
  onTestFinished(() => coder.close());
  const template = () => coder.client.templateByName("default", "docker");
  const active = async () => coder.client.version((await template()).active_version_id);
  return { ...coder, template, active, resource: openResource(coder, "docker") };
}

test("a duration as text reaches Coder, undoes drift, and plans as unknown while it is", async () => {
  const { resource, template, client } = await open();
  const config = { ...live("a"), default_ttl: "8h" };
  await resource.deploy(config);
  expect((await template()).default_ttl_ms).toBe(28_800_000);
  expect((await resource.plan(config)).changes).toBe(false);
  expect((await resource.plan({ ...config, default_ttl: UNKNOWN })).planned.default_ttl_ms).toBe(UNKNOWN);
  await expect(resource.plan({ ...config, default_ttl: "8" })).rejects.toThrow('cannot be "8"');

  await client.updateSettings((await template()).id, { default_ttl_ms: 3_600_000 });
  expect((await resource.deploy(config)).prior.default_ttl).toBe("1h");
  expect((await template()).default_ttl_ms).toBe(28_800_000);
});

test("both spellings of a duration are refused, unless ignore_changes has put the number there", () => {
  const both = { name: "docker", default_ttl: "8h", default_ttl_ms: 60_000 };
  expect(validate(both, { writeOnlyAllowed: true })).toMatchObject([{ attribute: "defaultTtl" }]);
  expect(desiredBy(both)).toMatchObject({ desired: { settings: { defaultTtlMs: 60_000 } }, diagnostics: [] });
});

test("time limits and cover reach the engine", () => {
  const config = {
    name: "docker",
    build_timeout: "10m",
    ...live("a", { test: { timeout: "90s", cover: "presets" } }),
  };
  expect(desiredBy(config)).toMatchObject({
    desired: { buildTimeoutMs: 600_000, versions: [{ test: { timeoutMs: 90_000, cover: "presets" } }] },
    diagnostics: [],
  });
});

test("when_built counts only for a build, also while it is unknown", async () => {
  const { resource, active } = await open();
  const at = (commit, text) => live(text, { when_built: { name: commit, message: commit } });
  await resource.deploy(at("one", "a"));
  for (const config of [at("two", "a"), at(UNKNOWN, "a"), live("a")])
    expect((await resource.plan(config)).changes).toBe(false);
  await resource.deploy({ ...at("two", "a"), icon: "/a.svg" });
  expect(await active()).toMatchObject({ name: "one", message: "one" });

  expect((await resource.plan(at(UNKNOWN, "b"))).planned.versions).toMatchObject([
    { name: UNKNOWN, message: UNKNOWN },
  ]);
  await resource.deploy(at("one", "b"));
  expect(await active()).toMatchObject({ name: "one-2", message: "one" });
  expect(resource.stored.state.versions).toMatchObject([{ name: "one-2", message: "one" }]);
});

test("a name that is taken is refused with the way that never clashes", async () => {
  const { resource } = await open();
  await resource.deploy(live("a", { name: "canary" }));
  await expect(resource.plan(live("b", { name: "canary" }))).rejects.toThrow("`when_built` gets a suffix");
});

test("a template's own file is not read, and the plan says so", async () => {
  const { resource } = await open();
  const directory = scratch();
  writeFiles(directory, { "main.tf": "# a", ".cdktf-coder.yaml": "organization: absent\n" });
  const { codes } = await resource.deploy({ versions: [{ directory, active: true }] });
  expect(codes).toContain("own-file-ignored");
});
