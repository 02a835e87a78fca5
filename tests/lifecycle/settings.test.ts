import { expect, test } from "vitest";
import { live, open } from "./project.js";

const versions = [live("a")];

const FREE = {
  display_name: "Büro $${x}",
  description: "For everyone",
  icon: "/icon/docker.svg",
  default_ttl_ms: 28_800_000,
  activity_bump_ms: 0,
  allow_user_cancel_workspace_jobs: false,
  use_classic_parameter_flow: true,
};

const PAID = {
  auto_stop_requirement: { days_of_week: ["sunday", "monday"], weeks: 2 },
  auto_start_permitted_days_of_week: ["tuesday", "friday"],
  allow_user_auto_start: false,
  allow_user_auto_stop: false,
  failure_ttl_ms: 60_000,
  time_til_dormant_ms: 120_000,
  time_til_dormant_autodelete_ms: 180_000,
  require_active_version: true,
  deprecation_message: "Use the new one",
  max_port_share_level: "authenticated",
};

const FREE_ON_SERVER = { ...FREE, display_name: "Büro ${x}" };

const PAID_ON_SERVER = {
  autostop_requirement: { days_of_week: ["monday", "sunday"], weeks: 2 },
  autostart_requirement: { days_of_week: ["tuesday", "friday"] },
  allow_user_autostart: false,
  allow_user_autostop: false,
  failure_ttl_ms: 60_000,
  time_til_dormant_ms: 120_000,
  time_til_dormant_autodelete_ms: 180_000,
  require_active_version: true,
  deprecation_message: "Use the new one",
  max_port_share_level: "authenticated",
};

const SERVERS = ["2.25", "2.30", "2.37"].flatMap((release) =>
  (["licensed", "unlicensed", "agpl"] as const).map((licence) => ({ release, licence })),
);

async function checkSettings(project, extra = {}) {
  const isLicensed = project.coder.features.has("advanced_template_scheduling");
  const given = { ...FREE, ...(isLicensed && PAID), ...extra, versions };
  const stored = { ...FREE_ON_SERVER, ...(isLicensed && PAID_ON_SERVER), ...extra };
  await project.declare(given);
  await project.stack.apply();
  expect(await project.template()).toMatchObject(stored);
  await project.deploy({ ...given, icon: "" });
  expect(await project.template()).toMatchObject({ ...stored, icon: "" });
}

test.for(SERVERS)(
  "settings arrive, and one can change alone, on $release $licence",
  async (standIn, context) => {
    const newest = standIn.release === "2.37" ? { cors_behavior: "passthru", agents_allowed: false } : {};
    await checkSettings(await open(context, { standIn }), newest);
  },
);

test("dropping settings restores their defaults", async (context) => {
  const project = await open(context);
  await checkSettings(project, { cors_behavior: "passthru" });
  await project.deploy({ auto_stop_requirement: { weeks: 0 }, versions });
  expect(await project.template()).toMatchObject({
    display_name: project.name,
    description: "",
    default_ttl_ms: 0,
    activity_bump_ms: 3_600_000,
    allow_user_cancel_workspace_jobs: true,
    autostop_requirement: { days_of_week: [], weeks: 1 },
    deprecation_message: "",
    cors_behavior: "passthru",
  });
});

const roles = async (project, organization?: string) => {
  const { users, groups } = await project.client.acl((await project.template(organization)).id);
  return Object.fromEntries([...users, ...groups].map((it) => [it.username ?? it.name, it.role]));
};

test("the ACL takes names and ids, follows drift, and is untouched by settings", async (context) => {
  const project = await open(context, { standIn: { release: "2.30" } });
  const { users, groups } = project.sandbox.state;
  const acl = {
    users: [
      { name: "Alice", role: "admin" },
      { id: users.bob.id.toUpperCase(), role: "use" },
    ],
    groups: [{ name: "platform", role: "admin" }],
  };
  await project.deploy({ acl, versions });
  const declared = { alice: "admin", bob: "use", platform: "admin" };
  expect(await roles(project)).toEqual(declared);
  const create = project.sandbox.writes.find(({ path }) => path.endsWith("/templates"));
  expect(JSON.parse(create!.body).disable_everyone_group_access).toBe(true);

  await project.client.updateAcl(project.state().id, {
    users: { [users.bob.id]: "" },
    groups: { [groups.developers.id]: "use" },
  });
  expect((await project.deploy({ acl, versions })).output).toMatch(/- name = "developers"/);
  expect(await roles(project)).toEqual(declared);

  const everyone = { groups: [{ name: "Everyone", role: "use" }] };
  await project.deploy({ acl: everyone, versions });
  project.takeWrites();
  await project.expectNoChanges();
  expect(project.sandbox.requests.filter(({ path }) => !/buildinfo|entitlements/.test(path))).toHaveLength(3);

  await project.deploy({ acl: everyone, default_ttl_ms: 60_000, versions });
  expect(project.sandbox.writes.map(({ body }) => !!JSON.parse(body).disable_everyone_group_access)).toEqual([
    false,
  ]);
  await project.deploy({ versions });
  expect(await roles(project)).toEqual({ Everyone: "use" });
});

test("an unknown user or group fails before any write", async (context) => {
  const project = await open(context, { standIn: {} });
  const acl = { users: [{ name: "nobody", role: "use" }], groups: [{ name: "scientists", role: "use" }] };
  await project.declare({ acl, versions });
  const { output } = await project.stack.tryApply();
  expect(output).toContain('no user "nobody"');
  expect(output).toContain('no group "scientists"');
  expect(project.takeWrites()).toEqual([]);
});

test("a suspended user's grant leaves the plan empty, and can be removed", async (context) => {
  const project = await open(context, { standIn: {} });
  project.sandbox.suspendUser("bob");
  await project.deploy({ acl: { users: [{ name: "bob", role: "use" }] }, versions });
  const { userRoles } = project.sandbox.state.templates.get(project.state().id)!;
  expect([...userRoles.values()]).toEqual(["use"]);
  await project.deploy({ acl: { users: [] }, versions });
  expect(userRoles.size).toBe(0);
});

test("an organization's own admin deploys there, and the template cannot move", async (context) => {
  const project = await open(context, { standIn: {} });
  project.stack.env.CODER_SESSION_TOKEN = project.sandbox.tokens.orgadmin;
  const acl = { users: [{ name: "alice", role: "use" }], groups: [{ name: "scientists", role: "admin" }] };
  await project.deploy({ acl, versions }, { provider: { codercdk: { organization: "research" } } });
  expect(await roles(project, "research")).toEqual({ alice: "use", scientists: "admin" });
  await project.deploy({ acl, versions, organization: project.state().organization_id });

  await project.declare({ versions, organization: "coder" });
  expect((await project.stack.plan()).output).toMatch(/Error: .*cannot move to organization "coder"/);
});
