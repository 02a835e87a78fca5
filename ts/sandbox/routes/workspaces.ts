import { randomUUID } from "node:crypto";
import { resolveValues } from "../build/values.js";
import { decode, integer, list, object, string, uuid } from "../decode.js";
import { checkFields, nameTaken, notFound, Refusal } from "../refusal.js";
import { ok, type Call, type Routes } from "../route.js";
import { isTemplateAdmin, jobStatus, newBuild, now, type Transition, type Workspace } from "../state.js";
import { showBuild, showWorkspace } from "../workspace-views.js";

const BUILD_FIELDS = {
  template_version_id: uuid,
  rich_parameter_values: list(object({ name: string, value: string })),
};

function maySee(call: Call, { owner, builds }: Workspace): boolean {
  return owner === call.user() || isTemplateAdmin(call.user(), builds[0].version.organizationId);
}

/** Deleted ones are found too. */
export function findWorkspace(call: Call, fits: (workspace: Workspace) => boolean): Workspace {
  call.user();
  for (const workspaces of [call.state.workspaces, call.state.deletedWorkspaces])
    for (const workspace of workspaces) if (fits(workspace) && maySee(call, workspace)) return workspace;
  throw notFound();
}

function owned(call: Call, name: string): Workspace | undefined {
  return [...call.state.workspaces].find(
    (it) => it.owner === call.user() && it.name.toLowerCase() === name.toLowerCase(),
  );
}

function usableVersion(call: Call, id = "") {
  const version = call.state.versions.get(id);
  if (!version?.templateId) throw new Refusal(400, "Template version does not exist, or has no template.");
  const template = call.readable(call.state.templates.get(version.templateId));
  if (version.archived)
    throw new Refusal(500, "Archived template versions cannot be used to make a workspace.");
  if (!version.job.completedAt) throw new Refusal(406, "The provided template version is running.");
  if (jobStatus(version.job) !== "succeeded")
    throw new Refusal(400, "The provided template version has failed to import.");
  return { version, template };
}

function valuesIn(pairs: { name?: string; value?: string }[] = []): Record<string, string> {
  return Object.fromEntries(pairs.map(({ name = "", value = "" }) => [name, value]));
}

async function create(call: Call) {
  const owner = call.user();
  const request = decode(call.body, {
    ...BUILD_FIELDS,
    name: string,
    ttl_ms: integer,
    automatic_updates: string,
  });
  const { name = "", ttl_ms: ttlMs } = request;
  checkFields(["name", "workspace_name", name, name.length <= 32 && /^[a-z\d]+(-[a-z\d]+)*$/i.test(name)]);
  const { version, template } = usableVersion(call, request.template_version_id);
  if (template.settings.deprecation_message)
    throw new Refusal(
      400,
      `Template "${template.settings.name}" has been deprecated, and cannot be used to create a new workspace.`,
    );
  if (ttlMs && (ttlMs < 60_000 || ttlMs > 30 * 86_400_000))
    throw new Refusal(400, "Invalid Workspace Time to Shutdown.");
  const values = await resolveValues(version, "start", valuesIn(request.rich_parameter_values));
  if (owned(call, name)) throw nameTaken(`Workspace "${name}" already exists.`);
  const workspace: Workspace = {
    ...{ id: randomUUID(), name, owner, ttlMs },
    builds: [newBuild(version, "start", values)],
    resources: new Map(),
    lastUsedAt: now(),
    automaticUpdates: request.automatic_updates === "always" ? "always" : "never",
  };
  call.state.workspaces.add(workspace);
  void call.provisioners.build(workspace);
  return ok(showWorkspace(call.state, workspace), 201);
}

async function build(call: Call) {
  const workspace = findWorkspace(call, ({ id }) => id === call.id("workspace"));
  const request = decode(call.body, { ...BUILD_FIELDS, transition: string });
  const transition = request.transition as Transition;
  checkFields(["transition", "oneof", transition, ["start", "stop", "delete"].includes(transition)]);
  if (workspace.owner !== call.user() && call.user().role !== "owner") throw new Refusal(403, "Forbidden.");
  const [last] = workspace.builds;
  const { version } = usableVersion(call, request.template_version_id ?? last.version.id);
  const values = await resolveValues(
    version,
    transition,
    valuesIn(request.rich_parameter_values),
    last.values,
  );
  if (!workspace.builds[0].job.completedAt) throw new Refusal(409, "A workspace build is already active.");
  workspace.builds.unshift(newBuild(version, transition, values));
  void call.provisioners.build(workspace);
  return ok(showBuild(workspace, workspace.builds[0]), 201);
}

function search(call: Call) {
  const [template, owner, name] = ["template", "owner", "name"].map((key) => call.term(key));
  const user = call.user();
  const workspaces = [...call.state.workspaces]
    .filter((it) => maySee(call, it) && it.name.toLowerCase().includes(name ?? ""))
    .filter((it) => !owner || it.owner.username === (owner === "me" ? user.username : owner))
    .filter(
      ({ builds }) =>
        !template ||
        call.state.templates.get(builds[0].version.templateId ?? "")?.settings.name.toLowerCase() ===
          template,
    )
    .map((it) => showWorkspace(call.state, it));
  return ok({ workspaces, count: workspaces.length });
}

export const workspaceRoutes: Routes = {
  "GET /workspaces": search,
  "POST /users/me/workspaces": create,
  "POST /workspaces/:workspace/builds": build,

  "GET /workspaces/:workspace": (call) => {
    const workspace = findWorkspace(call, ({ id }) => id === call.id("workspace"));
    if (!call.state.workspaces.has(workspace))
      throw new Refusal(410, `Workspace "${workspace.id}" was deleted.`);
    return ok(showWorkspace(call.state, workspace));
  },

  "GET /users/me/workspace/:name": (call) => {
    const workspace = owned(call, call.param("name"));
    if (!workspace) throw notFound();
    return ok(showWorkspace(call.state, workspace));
  },

  // It knows one question: whether the caller may read an organization's workspaces.
  "POST /authcheck": (call) => {
    const question = object({
      action: string,
      object: object({ resource_type: string, organization_id: uuid }),
    });
    const { checks = {} } = decode(call.body, { checks: (value) => value as Record<string, unknown> });
    const answers = Object.entries(checks).map(([key, check]) => {
      const { action, object } = question(check, key);
      if (action !== "read" || object?.resource_type !== "workspace")
        throw new Refusal(501, "The stand-in does not know this check.");
      return [key, isTemplateAdmin(call.user(), object.organization_id ?? "")];
    });
    return ok(Object.fromEntries(answers));
  },
};
