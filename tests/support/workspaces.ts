// Workspaces as their owners handle them, through the API alone.
import { setTimeout as sleep } from "node:timers/promises";
import { parseJson } from "../../ts/client/explain.js";
import { type Method, Wire } from "../../ts/client/wire.js";
import { isRealCoder, type TestCoder } from "./coder.js";

const pairs = (values = {}) => Object.entries(values).map(([name, value]) => ({ name, value }));

export async function request(coder: TestCoder, method: Method, path: string, body?: object) {
  const wire = new Wire(coder.connection, 60_000);
  const reply = await wire.send(method, path, body).finally(() => wire.close());
  return { status: reply.status, body: JSON.parse(JSON.stringify(parseJson(reply) ?? null)) };
}

export async function finishBuild(coder: TestCoder, { id }: { id: string }) {
  for (;;) {
    const { body } = await request(coder, "GET", `/workspacebuilds/${id}`);
    if (body.job.completed_at) return body;
    await sleep(isRealCoder ? 250 : 2);
  }
}

export async function createWorkspace(
  coder: TestCoder,
  versionId: string,
  values = {},
  name = coder.uniqueName(),
) {
  const fields = { name, template_version_id: versionId, rich_parameter_values: pairs(values) };
  const { status, body } = await request(coder, "POST", "/users/me/workspaces", fields);
  if (status !== 201) throw new Error(JSON.stringify(body));

  /** Null if Coder refuses it. */
  const build = async (transition: string, version?: string, given = {}) => {
    const wanted = { transition, template_version_id: version, rich_parameter_values: pairs(given) };
    const reply = await request(coder, "POST", `/workspaces/${body.id}/builds`, wanted);
    return reply.status === 201 ? finishBuild(coder, reply.body) : null;
  };
  const remove = async () => {
    for (const version of [undefined, versionId])
      if ((await build("delete", version))?.status === "deleted") return;
    await finishBuild(
      coder,
      (
        await request(coder, "POST", `/workspaces/${body.id}/builds`, {
          transition: "delete",
          orphan: true,
          template_version_id: versionId,
          rich_parameter_values: pairs(values),
        })
      ).body,
    );
  };
  return { id: body.id, name, first: await finishBuild(coder, body.latest_build), build, remove };
}
