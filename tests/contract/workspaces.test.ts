import { beforeAll, expect, test } from "vitest";
import { CoderClient } from "../../ts/client/index.js";
import { isRealCoder } from "../support/coder.js";
import { block, main, parameter, region, resource, WHILE_RUNNING } from "../support/hcl.js";
import { createWorkspace, finishBuild } from "../support/workspaces.js";
import { ABSENT_ID, onEveryServer } from "./server.js";

const FILES = main(
  region("eu", "us"),
  parameter(
    "size",
    'type = "number"',
    "default = 5",
    "mutable = true",
    block("validation", "min = 1", "max = 9"),
  ),
  resource("disk"),
  resource("machine", WHILE_RUNNING),
);

onEveryServer((server) => {
  let [template, versionId] = [{ id: "", name: "", organizationId: "" }, ""];
  beforeAll(async () => {
    versionId = (await server.build(FILES)).id;
    template = { ...(await server.template({}, versionId)), organizationId: server.coder.organizationId };
  });

  test("a version lists its parameters, and its resources for each transition", async () => {
    const { workspaces } = server.client;
    expect(
      (await workspaces.parameters(versionId)).toSorted((a, b) => a.name.localeCompare(b.name)),
    ).toMatchObject([
      {
        name: "region",
        type: "string",
        mutable: false,
        required: false,
        default_value: "eu",
        options: [{ value: "eu" }, { value: "us" }],
      },
      { name: "size", type: "number", mutable: true, validation_min: 1, validation_max: 9 },
    ]);
    const rows = (await workspaces.resources(versionId)).map(
      (it) => `${it.workspace_transition} ${it.type}.${it.name}`,
    );
    expect(rows.sort()).toEqual([
      "start terraform_data.disk",
      "start terraform_data.machine",
      "stop terraform_data.disk",
    ]);
  });

  test("a workspace is listed with its version, and its build with its values", async () => {
    const { workspaces } = server.client;
    const { id, name, first, remove } = await createWorkspace(server.coder, versionId, {
      region: "us",
      absent: "x",
    });
    const latest_build = { id: first.id, template_version_id: versionId };
    expect((await workspaces.ofTemplate(template)).workspaces).toMatchObject([
      { id, name, latest_build, dormant_at: null, automatic_updates: "never" },
    ]);
    expect(await workspaces.ofTemplate({ ...template, id: ABSENT_ID })).toEqual({
      workspaces: [],
      missing: 0,
    });
    expect(Object.fromEntries((await workspaces.values(first.id))!.map((it) => [it.name, it.value]))).toEqual(
      { region: "us", size: "5" },
    );
    expect(await workspaces.values(ABSENT_ID)).toBeNull();

    await remove();
    expect(await workspaces.ofTemplate(template)).toEqual({ workspaces: [], missing: 0 });
    expect(await workspaces.get(id)).toBeNull();
    expect((await server.raw("GET", `/workspaces/${id}`)).status).toBe(410);
  });

  test("a workspace's builds show their resources, logs and what they deleted", async () => {
    const { workspaces } = server.client;
    const name = server.coder.uniqueName();
    const { id, latest_build: first } = await workspaces.create(
      name,
      { versionId, values: [["size", "7"]] },
      60_000,
    );
    await finishBuild(server.coder, first);
    expect(await workspaces.build(first.id)).toMatchObject({
      transition: "start",
      job: { status: "succeeded" },
      resources: [{ type: "terraform_data" }, { type: "terraform_data" }],
    });
    expect((await workspaces.own(name)).map((it) => it.id)).toEqual([id]);
    await expect(workspaces.begin(id, "start", { values: [["size", "70"]] })).rejects.toMatchObject({
      status: 400,
    });

    const stop = await finishBuild(server.coder, await workspaces.begin(id, "stop"));
    const { provisioner_timings: timings } = await workspaces.timings(stop.id);
    expect(timings!.filter(({ action }) => action === "delete")).toMatchObject([
      { stage: "apply", resource: "terraform_data.machine[0]" },
    ]);
    expect((await workspaces.logs(stop.id)).map(({ stage }) => stage)).toContain("Stopping workspace");
    expect(
      (await server.raw("PATCH", `/workspacebuilds/${stop.id}/cancel?expect_status=pending`)).status,
    ).toBeGreaterThanOrEqual(400);
    expect([await workspaces.presets(versionId), await workspaces.externalAuth(versionId)]).toEqual([[], []]);

    await finishBuild(server.coder, await workspaces.begin(id, "delete"));
    expect(await workspaces.named(name)).toBeNull();
  });

  test("a stop moves a workspace, drops values, and takes them again on the way back", async () => {
    const { workspaces } = server.client;
    const bare = await server.build(main(resource("disk")), { templateId: template.id });
    const { id, build, remove } = await createWorkspace(server.coder, versionId, { region: "us" });
    const regionAfter = async (version: string, given = {}) => {
      const stop = await build("stop", version, given);
      expect(stop).toMatchObject({ status: "stopped", template_version_id: version, workspace_id: id });
      return (await workspaces.values(stop.id))!.find(({ name }) => name === "region")?.value;
    };
    expect(await regionAfter(bare.id)).toBeUndefined();
    expect(await regionAfter(versionId, { region: "us" })).toBe("us");
    await regionAfter(bare.id);
    expect(await regionAfter(versionId)).toBe("eu");

    const usedAt = (await workspaces.get(id))!.last_used_at;
    await finishBuild(server.coder, await workspaces.begin(id, "start", { reason: "cli" }));
    expect(await workspaces.builds(id, 2)).toMatchObject([
      { build_number: 6, reason: "cli", initiator_id: (await server.client.me()).id },
      { build_number: 5, reason: "initiator" },
    ]);
    expect((await workspaces.get(id))!.last_used_at).toBe(usedAt);
    await remove();
  });

  test("a template admin sees every workspace, and a member does not", async () => {
    const ask = (client) => client.workspaces.seesAll(server.coder.organizationId);
    expect(await ask(server.client)).toBe(true);
    if (isRealCoder) return;
    const member = new CoderClient({ ...server.coder.connection, token: server.coder.sandbox!.tokens.alice });
    expect(await ask(member).finally(() => member.close())).toBe(false);
  });
});
