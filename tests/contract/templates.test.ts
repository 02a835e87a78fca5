import { expect, test } from "vitest";
import { needFeatures } from "../support/coder.js";
import { ABSENT_ID, onEveryServer } from "./server.js";

const WEEK = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const HOUR = 3_600_000;

const FREE = {
  display_name: "Docker, für alle",
  description: "A description",
  icon: "/icon/docker.svg",
  default_ttl_ms: 8 * HOUR,
  activity_bump_ms: 2 * HOUR,
  allow_user_cancel_workspace_jobs: true,
};
const PAID = {
  autostop_requirement: { days_of_week: ["saturday"], weeks: 2 },
  autostart_requirement: { days_of_week: ["monday", "friday"] },
  allow_user_autostart: false,
  allow_user_autostop: false,
  failure_ttl_ms: HOUR,
  time_til_dormant_ms: 2 * HOUR,
  time_til_dormant_autodelete_ms: 3 * HOUR,
  require_active_version: true,
};
const PAID_DEFAULTS = {
  autostop_requirement: { days_of_week: [], weeks: 1 },
  autostart_requirement: { days_of_week: WEEK },
  allow_user_autostart: true,
  allow_user_autostop: true,
  failure_ttl_ms: 0,
  time_til_dormant_ms: 0,
  time_til_dormant_autodelete_ms: 0,
  require_active_version: false,
  deprecation_message: "",
};
const PAID_FEATURES = ["advanced_template_scheduling", "access_control", "control_shared_ports"];

/** By first minor release: what a bare PATCH leaves of a description and a TTL, and the status of a no-op. */
const ERAS = [
  [34, { description: FREE.description, ttl: FREE.default_ttl_ms, noOp: 200 }],
  [26, { description: FREE.description, ttl: 0, noOp: 304 }],
  [0, { description: "", ttl: 0, noOp: 304 }],
] as const;

onEveryServer((server) => {
  test("has Coder's defaults, and accepts a first version that never built", async () => {
    expect(await server.template()).toMatchObject({
      ...PAID_DEFAULTS,
      display_name: "",
      default_ttl_ms: 0,
      activity_bump_ms: HOUR,
      allow_user_cancel_workspace_jobs: false,
      max_port_share_level: server.coder.features.has("control_shared_ports") ? "owner" : "public",
      deprecated: false,
      created_by_id: (await server.client.me()).id,
    });
  });

  test("changes one setting and no other", async () => {
    const created = await server.template({ ...FREE, ...PAID, use_classic_parameter_flow: true });
    expect(created).toMatchObject({ ...FREE, use_classic_parameter_flow: true });
    const updated = await server.client.updateSettings(created.id, { default_ttl_ms: HOUR });
    expect(updated).toEqual({ ...created, default_ttl_ms: HOUR, updated_at: expect.any(String) });
    expect(await server.client.template(created.id)).toEqual(updated);
    expect(await server.client.updateSettings(created.id, { default_ttl_ms: HOUR })).toEqual(updated);
  });

  test("sets texts back to empty, numbers to zero and switches to false", async () => {
    const { id } = await server.template(FREE);
    const blank = {
      display_name: "",
      icon: "",
      activity_bump_ms: 0,
      allow_user_cancel_workspace_jobs: false,
    };
    expect(await server.client.updateSettings(id, blank)).toMatchObject({ ...FREE, ...blank });
  });

  test("takes the newer settings where the release has them, and ignores them elsewhere", async () => {
    const created = await server.template();
    for (const [key, value] of Object.entries({
      cors_behavior: "passthru",
      use_classic_parameter_flow: !created.use_classic_parameter_flow,
      agents_allowed: false,
    })) {
      const expected = key in created ? value : undefined;
      expect((await server.client.updateSettings(created.id, { [key]: value }))[key], key).toBe(expected);
      expect((await server.template({ [key]: value }))[key], key).toBe(expected);
    }
  });

  test("treats what a PATCH leaves out as its release does", async () => {
    const { id, name } = await server.template(FREE);
    const patch = () =>
      server.raw("PATCH", `/templates/${id}`, {
        name,
        allow_user_autostart: true,
        allow_user_autostop: true,
      });
    const { body } = await patch();
    const seen = { description: body.description, ttl: body.default_ttl_ms, noOp: (await patch()).status };
    // A build from source does not know its release.
    const minor = /^v2\.(\d+)/.exec((await server.client.buildInfo()).version)?.[1];
    const eras = minor ? [ERAS.find(([first]) => Number(minor) >= first)] : ERAS;
    expect(eras.map(([, behaviour]) => behaviour)).toContainEqual(seen);
  });

  test("stores the paid settings under a licence, and tidies the days", async (context) => {
    needFeatures(context, server.coder, ...PAID_FEATURES);
    const paid = { ...PAID, max_port_share_level: "authenticated" };
    const { id, ...created } = await server.template(paid);
    expect(created).toMatchObject(paid);
    const untidy = { autostop_requirement: { days_of_week: ["Sunday", "monday", "sunday"], weeks: 0 } };
    expect(await server.client.updateSettings(id, untidy)).toMatchObject({
      ...paid,
      autostop_requirement: { days_of_week: ["monday", "sunday"], weeks: 1 },
    });
  });

  test("still lists and finds a deprecated template", async (context) => {
    needFeatures(context, server.coder, "access_control");
    const { id, name } = await server.template();
    await server.client.updateSettings(id, { deprecation_message: "Use another" });
    const listed = (await server.client.templates("default")).filter((it) => it.id === id);
    expect(listed).toMatchObject([{ deprecated: true }]);
    expect(await server.client.templateByName("default", name)).toMatchObject({ id });
    expect((await server.client.updateSettings(id, { deprecation_message: "" })).deprecated).toBe(false);
  });

  test("ignores the paid settings without a licence, but refuses a port level", async (context) => {
    context.skip(
      PAID_FEATURES.some((it) => server.coder.features.has(it)),
      "the server has a licence",
    );
    const { id, ...created } = await server.template({ ...PAID, max_port_share_level: "public" });
    expect(created).toMatchObject(PAID_DEFAULTS);
    const changes = { ...PAID, deprecation_message: "Use another" };
    expect(await server.client.updateSettings(id, changes)).toMatchObject(PAID_DEFAULTS);

    const refusal = { status: 400, message: expect.stringContaining("is an enterprise feature") };
    await expect(server.client.updateSettings(id, { max_port_share_level: "owner" })).rejects.toMatchObject(
      refusal,
    );
    const body = {
      name: "refused",
      template_version_id: (await server.cancelled()).id,
      max_port_share_level: "public",
    };
    expect((await server.raw("POST", "/organizations/default/templates", body)).status).toBe(400);
  });

  test.for([
    [{ name: "under_score" }, 400, 400],
    [{ name: "new" }, 400, 400],
    [{ name: "a".repeat(33) }, 400, 400],
    [{ display_name: " padded" }, 400, 400],
    [{ display_name: "é".repeat(32) }, "ok", "ok"],
    [{ display_name: "é".repeat(33) }, 400, 400],
    [{ description: "😀".repeat(127) }, "ok", "ok"],
    [{ description: "😀".repeat(128) }, 400, "ok"],
    [{ description: "a".repeat(129) }, 400, 500],
    [{ icon: "é".repeat(256) }, "ok", "ok"],
    [{ icon: "a".repeat(257) }, 500, 500],
    [{ default_ttl_ms: -1 }, 400, 400],
    [{ default_ttl_ms: 1.5 }, 400, 400],
    [{ failure_ttl_ms: 59_999 }, "ok", 400],
    [{ autostop_requirement: { days_of_week: [], weeks: 16 } }, "ok", "ok"],
    [{ autostop_requirement: { days_of_week: [], weeks: 17 } }, 400, 400],
    [{ autostart_requirement: { days_of_week: ["mon"] } }, 400, 400],
  ])("checks settings on create and on update (%$)", async ([settings, onCreate, onUpdate]) => {
    const outcome = (promise) =>
      promise.then(
        () => "ok",
        (error) => error.status,
      );
    const { id } = await server.template();
    expect(await outcome(server.template(settings))).toBe(onCreate);
    expect(await outcome(server.client.updateSettings(id, settings))).toBe(onUpdate);
  });

  test("holds a name in any case until the template is deleted", async () => {
    const { client } = server;
    const [first, second] = [await server.template(), await server.template()];
    const name = first.name.toUpperCase();
    expect(await client.templateByName("default", name)).toMatchObject({ id: first.id });
    await expect(server.template({ name })).rejects.toMatchObject({ status: 409 });
    await expect(client.updateSettings(second.id, { name })).rejects.toMatchObject({ status: 409 });

    await client.deleteTemplate(first.id);
    await client.deleteTemplate(first.id);
    expect(await client.template(first.id)).toBeNull();
    expect(await client.templateByName("default", name)).toBeNull();
    expect((await client.updateSettings(second.id, { name: first.name })).name).toBe(first.name);
    const listed = (await client.templates()).filter((it) => it.name === first.name);
    expect(listed).toMatchObject([{ id: second.id }]);
  });

  test("does not take the starter templates for a template named `examples`", async () => {
    expect((await server.raw("GET", "/organizations/default/templates/examples")).body).toBeInstanceOf(Array);
    expect(await server.client.templateByName("default", "examples")).toBeNull();
  });

  test("needs a version that exists and belongs to no template", async () => {
    await expect(server.template({}, ABSENT_ID)).rejects.toMatchObject({ status: 404 });
    const { active_version_id: taken } = await server.template();
    await expect(server.template({}, taken)).rejects.toMatchObject({ status: 400 });
  });

  test("merges access lists, refuses a bad one whole, and keeps them through a settings change", async (context) => {
    needFeatures(context, server.coder, "template_rbac");
    const { client } = server;
    const everyone = server.coder.organizationId;
    const me = (await client.me()).id;
    const roles = async (id) => {
      const { users, groups } = await client.acl(id);
      return Object.fromEntries([...users, ...groups].map((it) => [it.id, it.role]));
    };
    expect(await roles((await server.template({}, undefined, true)).id)).toEqual({});
    const { id } = await server.template();
    expect(await roles(id)).toEqual({ [everyone]: "use" });

    await client.updateAcl(id, { users: { [me.toUpperCase()]: "admin" } });
    await client.updateSettings(id, { description: "changed" });
    const bad = { users: { [ABSENT_ID]: "use" }, groups: { [everyone]: "" } };
    await expect(client.updateAcl(id, bad)).rejects.toMatchObject({ status: 400 });
    expect(await roles(id)).toEqual({ [everyone]: "use", [me]: "admin" });

    await client.updateAcl(id, { groups: { [everyone]: "" } });
    expect(await roles(id)).toEqual({ [me]: "admin" });
  });
});
