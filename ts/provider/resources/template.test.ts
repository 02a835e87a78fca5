import { createHash } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { startStandIn } from "../../../tests/support/coder.js";
import { openResource } from "../../../tests/support/resource.js";
import { scratch, writeFiles } from "../../../tests/support/terraform.js";
import { packWithValues, readFiles } from "../../core/index.js";
import { digestWithoutSecrets } from "../../core/secrets.js";
import { connect, disconnect } from "../../engine/deployment.js";
import { describeTemplate } from "../../engine/templates.js";

const DAY = 86_400_000;
const live = (text, rest = {}) => ({ versions: [{ files: { "main.tf": text }, active: true, ...rest }] });
const A = live("# a");

async function open(options = {}) {
  const coder = await startStandIn(options);
  onTestFinished(() => coder.close());
  const resource = openResource(coder, "docker");
  /** The same state, in another user's hands. */
  const as = (user) =>
    Object.assign(openResource({ ...coder, token: coder.sandbox.tokens[user] }, "docker"), {
      stored: resource.stored,
    });
  return { ...coder, resource, as, template: () => coder.client.templateByName("default", "docker") };
}

test("a shorter dormancy warns with the counts, and deletes nothing at once", async () => {
  const { resource, sandbox } = await open();
  await resource.deploy({ ...A, time_til_dormant_ms: 60 * DAY, time_til_dormant_autodelete_ms: 90 * DAY });
  const ago = (days) => new Date(Date.now() - days * DAY).toISOString();
  for (const times of [
    { lastUsedAt: ago(1) },
    { lastUsedAt: ago(40) },
    { lastUsedAt: ago(50) },
    { lastUsedAt: ago(80), dormantAt: ago(20) },
  ])
    sandbox.addWorkspace(resource.stored.state.active_version_id, times);
  const dormantAt = () => [...sandbox.state.workspaces].at(-1).dormantAt;

  const before = dormantAt();
  const longer = await resource.deploy({
    ...A,
    time_til_dormant_ms: 70 * DAY,
    time_til_dormant_autodelete_ms: 0,
  });
  expect([longer.codes, dormantAt()]).toEqual([[], before]);
  const shorter = { ...A, time_til_dormant_ms: 30 * DAY, time_til_dormant_autodelete_ms: 7 * DAY };
  const unreadable = sandbox.inject({ kind: "reply", status: 403, path: "/workspaces" });
  expect((await resource.plan(shorter)).summaries[0]).toContain("an unknown number of workspaces");
  unreadable.release();
  expect((await resource.deploy(shorter)).summaries).toEqual([
    'Template "docker": 2 workspaces would become dormant at once',
    'Template "docker": 1 workspace would be deleted in 7 days',
  ]);
  expect(dormantAt() > ago(1)).toBe(true);
});

test.for([
  ["public", "authenticated", ["port-shares-lost"]],
  ["authenticated", "owner", ["port-shares-lost"]],
  ["owner", "authenticated", []],
])("the port level from %s to %s", async ([from, to, codes]) => {
  const { resource } = await open();
  expect((await resource.deploy({ ...A, max_port_share_level: from })).codes).toEqual([]);
  expect((await resource.plan({ ...A, max_port_share_level: to })).codes).toEqual(codes);
});

test("a licence, a group or an organization that is missing warns in the plan, and is looked for again in the apply", async () => {
  const { resource, sandbox, template } = await open({ licence: "unlicensed" });
  const paid = { ...A, require_active_version: true, acl: { groups: [{ name: "new", role: "use" }] } };
  const plan = await resource.plan(paid);
  expect(plan.codes).toEqual(["licence-required", "licence-required"]);
  await expect(resource.apply(plan)).rejects.toThrow("needs a Coder licence");
  sandbox.state.licence = "licensed";
  expect((await resource.plan(paid)).codes).toEqual(["acl-unknown"]);
  await expect(resource.apply(plan)).rejects.toThrow('no group "new"');
  const elsewhere = await resource.plan({ ...A, organization: "later" });
  expect(elsewhere.codes).toEqual(["organization-not-found"]);
  await expect(resource.apply(elsewhere)).rejects.toThrow("scopes");
  expect(sandbox.writes).toEqual([]);

  // The apply's first look still finds no licence.
  sandbox.state.groups.platform.name = "new";
  sandbox.inject({ kind: "reply", status: 200, path: "/entitlements", body: { features: {} } });
  await resource.apply(plan);
  expect((await template()).require_active_version).toBe(true);
});

test("an admin of one template can name users and groups, and a suspended user leaves the plan empty", async () => {
  const { resource, sandbox, as } = await open();
  const alice = { name: "alice", role: "admin" };
  await resource.deploy({ acl: { users: [alice] }, ...A });
  const acl = { users: [alice, { name: "bob", role: "use" }], groups: [{ name: "solo", role: "use" }] };
  Object.assign(sandbox.state.groups.platform, { name: "solo", memberIds: [] });
  const hers = as("alice");
  expect((await hers.deploy({ acl, ...A })).codes).toEqual([]);
  resource.stored = hers.stored;
  sandbox.suspendUser("bob");
  expect((await as("orgadmin").plan({ acl, ...A })).changes).toBe(false);
});

test("a denied read of the ACL is not retried: a lookup goes without, and a refresh names the right", async () => {
  const { resource, sandbox, url, as } = await open();
  const config = { ...A, acl: { groups: [{ name: "Everyone", role: "use" }] } };
  await resource.deploy(config);
  sandbox.requests.length = 0;
  const deployment = await connect(
    { url, token: sandbox.tokens.bob },
    { report() {}, signal: new AbortController().signal },
  );
  onTestFinished(() => disconnect(deployment));
  expect((await describeTemplate(deployment, "docker")).acl).toBeNull();
  await expect(as("bob").plan(config)).rejects.toThrow("Template Admin role");
  expect(sandbox.requests.filter(({ path }) => path.endsWith("/acl"))).toHaveLength(2);
});

test("with no organization named, a namesake elsewhere warns, and a user of one organization gets that one", async () => {
  const { resource, sandbox, as, client } = await open();
  const { research } = sandbox.state.organizations;
  sandbox.state.users.orgadmin.organizationIds = [research.id];
  await as("orgadmin").deploy(A);
  expect(await client.templateByName(research.id, "docker")).not.toBeNull();
  expect((await resource.plan(A)).codes).toEqual(["template-elsewhere"]);
  expect((await resource.plan({ ...A, organization: "coder" })).codes).toEqual([]);
});

test("the parameter flow changes before the builds, and changes back if one fails", async () => {
  const { resource, sandbox, template } = await open();
  await resource.deploy(A);
  const classic = (text) => resource.deploy({ ...live(text), use_classic_parameter_flow: true });
  await expect(classic('output "o" {\n  value = file("absent.txt")\n}\n')).rejects.toThrow("failed");
  expect((await template()).use_classic_parameter_flow).toBe(false);
  sandbox.requests.length = 0;
  await classic("# b");
  expect(sandbox.writes.map(({ method }) => method)).toEqual(["PATCH", "POST", "POST", "PATCH"]);
});

test("a tag that needs a secret which is not given warns", async () => {
  const { resource } = await open();
  const text =
    'variable "zone" {\n sensitive = true\n default = "us"\n}\ndata "coder_workspace_tags" "t" {\n tags = { zone = "z-${var.zone}" }\n}\n';
  await resource.deploy(live(text.split("data")[0], { sensitive_tf_vars: { zone: "eu" } }));
  expect((await resource.plan(live(text))).codes).toContain("tag-needs-secret");
  expect((await resource.plan(live(text, { sensitive_tf_vars: { zone: "eu" } }))).codes).toEqual([]);
});

test("a create whose reply is lost is looked for past a request's retries, and else the error gives the import", async () => {
  for (const times of [7, 99]) {
    const { resource, sandbox } = await open();
    const plan = await resource.plan(A);
    sandbox.inject({ kind: "lost-reply", method: "POST", path: /templates$/ });
    sandbox.inject({
      kind: "reply",
      headers: { "retry-after": "0" },
      path: /templates\/docker$/,
      nth: 2,
      times,
    });
    const outcome = await resource.apply(plan).then(
      () => resource.stored.state.name,
      ({ message }) => message,
    );
    expect(outcome).toMatch(
      times === 7 ? /^docker$/ : /may have been created[^]*import block with id = ".*\/docker"/,
    );
  }
});

test("a staged hash holds no digest of a secret, and a state that has one plans no change", async () => {
  const { resource } = await open();
  const directory = scratch();
  const stage = (key, size = "s") => {
    const main = 'variable "key" {\n sensitive = true\n}\nvariable "size" {}\n';
    const contents = readFiles({ "main.tf": main, "terraform.tfvars": `key = "${key}"\nsize = "${size}"` });
    writeFiles(directory, { "t.tar": packWithValues(contents) });
    return [
      createHash("sha256").update(packWithValues(contents)).digest("hex"),
      digestWithoutSecrets(contents),
    ];
  };
  const config = (staged_hash) => ({
    versions: [{ archive_file: `${directory}/t.tar`, staged_hash, active: true }],
  });
  const [ofBytes, concealed] = stage("first-secret");
  await resource.deploy(config(ofBytes));
  expect((await resource.plan(config(concealed))).changes).toBe(false);
  expect(stage("second-secret")[1]).toBe(concealed);
  await resource.deploy(config(concealed));
  expect(resource.stored.state.versions).toMatchObject([
    { staged_hash: concealed, reason: expect.stringContaining("key") },
  ]);
  stage("second-secret", "l");
  await expect(resource.plan(config(concealed))).rejects.toThrow("has changed since synth");
});
