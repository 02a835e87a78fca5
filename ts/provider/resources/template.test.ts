import { createHash } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { startStandIn } from "../../../tests/support/coder.js";
import { Relay } from "../../../tests/support/relay.js";
import { openResource } from "../../../tests/support/resource.js";
import { scratch, writeFiles } from "../../../tests/support/terraform.js";
import { packWithValues, readFiles } from "../../core/index.js";
import { connect, disconnect } from "../../engine/deployment.js";
import { describeTemplate } from "../../engine/templates.js";
import { UNKNOWN } from "../protocol/index.js";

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

test("a shorter dormancy is refused with the counts until it is accepted, and deletes nothing at once", async () => {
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
  await expect(resource.plan(shorter)).rejects.toThrow("an unknown number of workspaces");
  unreadable.release();
  const refusal = await resource.plan(shorter).then(expect.unreachable, ({ message }) => message);
  expect(refusal).toMatch(
    /2 workspaces would become dormant at once[^]*1 workspace would be deleted in 7 days/,
  );
  const accept = [...refusal.matchAll(/add "(.+?)" to `accept`/g)].map(([, acceptance]) => acceptance);
  await resource.deploy({ ...shorter, accept });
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
  expect(sandbox.writes.map(({ method }) => method)).toEqual(["PATCH", "POST", "POST", "PATCH", "PATCH"]);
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

test("a staged archive must be the one of synth, and equal contents under another name are no change", async () => {
  const { resource } = await open();
  const directory = scratch();
  const stage = (name, tfvars) => {
    const archive = packWithValues(
      readFiles({ "main.tf": 'variable "size" {}\n', "terraform.tfvars": tfvars }),
    );
    writeFiles(directory, { [name]: archive });
    const staged_hash = createHash("sha256").update(archive).digest("hex");
    return { versions: [{ archive_file: `${directory}/${name}`, staged_hash, active: true }] };
  };
  const first = stage("a.tar", 'size = "s"');
  await resource.deploy(first);
  expect((await resource.plan(stage("b.tar", '# Small\nsize = "s"'))).changes).toBe(false);
  expect((await resource.plan(stage("a.tar", 'size = "l"'))).changes).toBe(true);
  await expect(resource.plan(first)).rejects.toThrow("has changed since synth");
});

test("a secret in files that the state would store is refused, and one in a directory is not", async () => {
  const { resource } = await open();
  const files = {
    "main.tf": 'variable "key" {\n sensitive = true\n}\n',
    "terraform.tfvars": 'key = "hunter2"',
  };
  const archive_base64 = Buffer.from(packWithValues(readFiles(files))).toString("base64");
  for (const source of [{ files }, { archive_base64 }]) {
    await expect(resource.plan({ versions: [{ ...source, active: true }] })).rejects.toMatchObject({
      diagnostics: [{ code: "variable-sensitive" }],
    });
  }
  const directory = scratch();
  writeFiles(directory, files);
  await resource.deploy({ versions: [{ directory, active: true }] });
  expect(JSON.stringify(resource.stored)).not.toContain("hunter2");
});

test("a state is refused by another deployment, also one that names none, and a deleted template is not", async () => {
  const [{ resource, client }, other] = [await open(), await open()];
  await resource.deploy(A);
  const { state } = resource.stored;
  const refused = { diagnostics: [{ code: "deployment-changed" }] };
  for (const deployment_id of [state.deployment_id, null]) {
    other.resource.stored = { ...resource.stored, state: { ...state, deployment_id } };
    await expect(other.resource.plan(A)).rejects.toMatchObject(refused);
  }
  await expect(
    other.resource.apply({ prior: state, planned: null, config: null, private: "" }),
  ).rejects.toMatchObject(refused);
  expect(other.sandbox.writes).toEqual([]);

  await client.deleteTemplate(state.id);
  for (const deployment_id of [state.deployment_id, null]) {
    resource.stored.state = { ...state, deployment_id };
    expect((await resource.plan(A)).prior).toBeNull();
  }
});

test("a new address of the same deployment is no change", async () => {
  const { resource, connection, token } = await open();
  await resource.deploy(A);
  const relay = await new Relay(connection).listen();
  onTestFinished(() => relay.close());
  const moved = Object.assign(openResource({ url: relay.url, token }, "docker"), { stored: resource.stored });
  expect((await moved.plan(A)).changes).toBe(false);
});

const BROKEN = { files: { "main.tf": 'output "o" {\n  value = file("absent.txt")\n}\n' } };
const FAILS =
  'resource "terraform_data" "it" {\n  provisioner "local-exec" {\n    command = "exit 1"\n  }\n}\n';

test.for([
  ["second build", { versions: [...A.versions, BROKEN], silence: ["file-not-uploaded"] }, "build-failed"],
  ["test", { ...live(FAILS, { test: {} }), silence: ["test-after-create"] }, "test-failed"],
])(
  "a create whose %s fails is a warning, or with failOn an error that leaves nothing",
  async ([, config, code]) => {
    const { resource, template } = await open();
    await expect(resource.deploy({ ...config, fail_on: ["warnings"] })).rejects.toMatchObject({
      diagnostics: [{ code }, { code: "create-undone" }],
    });
    expect([resource.stored.state, await template()]).toEqual([null, null]);

    const warnings = await resource.apply(await resource.plan({ ...config, silence: ["warnings"] }));
    expect(warnings).toMatchObject([{ code, severity: "warning" }]);
    expect(resource.stored.state.id).toBe((await template()).id);
  },
);

test("a create is not undone once someone has a workspace of it", async () => {
  const { resource, sandbox, template } = await open();
  const plan = await resource.plan({ versions: [...A.versions, BROKEN], fail_on: ["build-failed"] });
  const second = sandbox.inject({ kind: "hold", method: "POST", path: "/templateversions", nth: 2 });
  const applying = resource.apply(plan);
  await second.reached;
  sandbox.addWorkspace((await template()).active_version_id);
  second.release();
  await expect(applying).rejects.toThrow(/could not be deleted[^]*import block with id = "coder\/docker"/);
  expect(await template()).not.toBeNull();
});

test.for([
  ["a value", { tf_vars: { subnet: UNKNOWN } }],
  ["a secret", { sensitive_tf_vars: UNKNOWN }],
  ["a file", { files: { "notes.md": UNKNOWN } }],
  ["a tfvars file", { files: { "terraform.tfvars": UNKNOWN } }],
])(
  "a renamed disk is refused at plan while %s is unknown, and a harmless edit is not",
  async ([, unknown]) => {
    const { resource, sandbox } = await open();
    const main = (disk, note = "") =>
      `variable "subnet" {\n  default = "a"\n}\nresource "terraform_data" "${disk}" {\n  input = var.subnet\n}\n${note}`;
    const edited = (text) => live("", { ...unknown, files: { ...unknown.files, "main.tf": text } });
    await resource.deploy(live(main("home")));
    sandbox.addWorkspace(resource.stored.state.active_version_id);
    await expect(resource.plan(edited(main("disk")))).rejects.toThrow("1 workspace would lose data");
    expect((await resource.plan(edited(main("home", "# note")))).planned.versions[0].id).toBe(UNKNOWN);
  },
);
