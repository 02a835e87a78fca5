import { randomUUID } from "node:crypto";
import { configure } from "../build/configuration.js";
import { resolveValues } from "../build/values.js";
import { decode, integer, list, object, string, uuid } from "../decode.js";
import { checkFields, nameTaken, notFound, Refusal } from "../refusal.js";
import { ok, type Call, type Routes } from "../route.js";
import { isTemplateAdmin, jobStatus, newBuild, now } from "../state.js";
import type { Template, Transition, User, Version, Workspace } from "../state.js";
import { showBuild, showWorkspace } from "../workspace-views.js";
import { findUser } from "./deployment.js";

const BUILD_FIELDS = {
  template_version_id: uuid,
  rich_parameter_values: list(object({ name: string, value: string })),
};

const REASONS = ["dashboard", "cli", "ssh_connection", "vscode_connection", "jetbrains_connection"];

export function maySee(call: Call, { owner, builds }: Workspace): boolean {
  return owner === call.user() || isTemplateAdmin(call.user(), builds[0].version.organizationId);
}

/** By its id, or that of one of its builds or agents. Deleted ones are found too. */
export function findWorkspace(call: Call, id: string): Workspace {
  call.user();
  const workspace = call.state.workspaceOf.get(id);
  if (workspace && maySee(call, workspace)) return workspace;
  throw notFound();
}

function owned(call: Call, owner: User, name: string): Workspace | undefined {
  return [...call.state.workspaces].find(
    (it) => it.owner === owner && it.name.toLowerCase() === name.toLowerCase(),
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

function requireAllowed(call: Call, template: Template, version: Version): void {
  const isBarred = template.settings.require_active_version && version.id !== template.activeVersionId;
  if (isBarred && call.state.access(call.user(), template) !== "admin")
    throw new Refusal(403, "insert workspace build", "cannot use non-active version");
}

function isClassic({ state }: Call, { settings }: Template): boolean {
  return state.minor < 25 || settings.use_classic_parameter_flow;
}

function valuesIn(pairs: { name?: string; value?: string }[] = []): Record<string, string> {
  return Object.fromEntries(pairs.map(({ name = "", value = "" }) => [name, value]));
}

function versionToCreate(call: Call, templateId?: string, versionId?: string) {
  checkFields(
    ["template_id", "required_without", "", !!(templateId ?? versionId)],
    ["template_id", "excluded_with", templateId ?? "", !(templateId && versionId)],
  );
  if (!templateId) return usableVersion(call, versionId);
  const template = call.state.templates.get(templateId);
  if (!template) throw new Refusal(400, `Template "${templateId}" doesn't exist.`);
  return usableVersion(call, template.activeVersionId);
}

/** A prebuild of the active version, made for the largest preset whose values are all among the given ones. */
async function claimable(call: Call, template: Template, version: Version, given: Record<string, string>) {
  if (!call.state.licensed || version.id !== template.activeVersionId) return undefined;
  const isAmong = (wanted: object, values: Record<string, string>) =>
    Object.entries(wanted).every(([name, value]) => values[name] === value);
  const [preset] = (await configure(version, {}, "start")).presets
    .filter(({ values }) => isAmong(values, given))
    .sort((a, b) => Object.keys(b.values).length - Object.keys(a.values).length);
  if (!preset?.prebuilds) return undefined;
  return call.state
    .workspacesOf(template)
    .find(
      ({ isPrebuild, builds: [last] }) =>
        isPrebuild && last.version === version && isAmong(preset.values, last.values),
    );
}

async function create(call: Call) {
  const [initiator, owner] = [call.user(), findUser(call)];
  const request = decode(call.body, {
    ...BUILD_FIELDS,
    template_id: uuid,
    name: string,
    ttl_ms: integer,
    automatic_updates: string,
  });
  const { name = "", ttl_ms: ttlMs } = request;
  checkFields(["name", "workspace_name", name, name.length <= 32 && /^[a-z\d]+(-[a-z\d]+)*$/i.test(name)]);
  const { version, template } = versionToCreate(call, request.template_id, request.template_version_id);
  if (owner !== initiator && initiator.role !== "owner")
    throw new Refusal(403, "Unauthorized to create workspace.");
  if (template.settings.deprecation_message)
    throw new Refusal(
      400,
      `Template "${template.settings.name}" has been deprecated, and cannot be used to create a new workspace.`,
    );
  if (ttlMs && (ttlMs < 60_000 || ttlMs > 30 * 86_400_000))
    throw new Refusal(400, "Invalid Workspace Time to Shutdown.");
  requireAllowed(call, template, version);
  const given = valuesIn(request.rich_parameter_values);
  const first = {
    version,
    transition: "start",
    values: await resolveValues({
      version,
      transition: "start",
      isClassic: isClassic(call, template),
      given,
    }),
    initiator,
  } as const;
  const claimed = await claimable(call, template, version, given);
  if (owned(call, owner, name)) throw nameTaken(`Workspace "${name}" already exists.`);
  if (claimed) call.state.addBuild(Object.assign(claimed, { name, owner, ttlMs, isPrebuild: false }), first);
  const workspace: Workspace = claimed ?? {
    id: randomUUID(),
    name,
    owner,
    ttlMs,
    builds: [newBuild(first)],
    resources: new Map(),
    lastUsedAt: now(),
    automaticUpdates: request.automatic_updates === "always" ? "always" : "never",
  };
  call.state.addWorkspace(workspace);
  void call.provisioners.build(workspace);
  return ok(showWorkspace(call.state, workspace), 201);
}

async function build(call: Call) {
  const [workspace, initiator] = [findWorkspace(call, call.id("workspace")), call.user()];
  const request = decode(call.body, { ...BUILD_FIELDS, transition: string, reason: string });
  const transition = request.transition as Transition;
  // Up to 2.24 the field is unknown, and later only a start keeps it.
  const reason = call.state.minor >= 25 ? request.reason : undefined;
  checkFields(
    ["transition", "oneof", transition, ["start", "stop", "delete"].includes(transition)],
    ["reason", "oneof", reason ?? "", !reason || REASONS.includes(reason)],
  );
  const isBarred = workspace.dormantAt && transition === "start";
  if (isBarred || (workspace.owner !== initiator && initiator.role !== "owner"))
    throw new Refusal(
      403,
      `You do not have permission to ${transition === "delete" ? "delete" : "update"} this workspace.`,
    );
  const [last] = workspace.builds;
  const { version, template } = usableVersion(call, request.template_version_id ?? last.version.id);
  if (version.templateId !== last.version.templateId)
    throw new Refusal(400, "template version doesn't match template");
  const busy = new Refusal(409, "A workspace build is already active.");
  if (!last.job.completedAt) throw busy;
  if (transition === "start") requireAllowed(call, template, version);
  const values = await resolveValues({
    version,
    transition,
    isClassic: isClassic(call, template),
    given: valuesIn(request.rich_parameter_values),
    previous: last.values,
  });
  if (workspace.builds[0] !== last) throw busy;
  const begun = call.state.addBuild(workspace, {
    version,
    transition,
    values,
    initiator,
    reason: transition === "start" ? reason : undefined,
  });
  void call.provisioners.build(workspace);
  return ok(showBuild(workspace, begun), 201);
}

/** It knows the questions about all of an organization's workspaces. A template admin may only read them. */
function authorize(call: Call) {
  const question = object({
    action: string,
    object: object({ resource_type: string, organization_id: uuid }),
  });
  const { checks = {} } = decode(call.body, { checks: (value) => value as Record<string, unknown> });
  const answers = Object.entries(checks).map(([key, check]) => {
    const { action = "", object } = question(check, key);
    if (!["read", "update", "start", "stop"].includes(action) || object?.resource_type !== "workspace")
      throw new Refusal(501, "The stand-in does not know this check.");
    const user = call.user();
    return [
      key,
      action === "read" ? isTemplateAdmin(user, object.organization_id ?? "") : user.role === "owner",
    ];
  });
  return ok(Object.fromEntries(answers));
}

export const workspaceRoutes: Routes = {
  "POST /users/:user/workspaces": create,
  "POST /organizations/:organization/members/:user/workspaces": create,
  "POST /workspaces/:workspace/builds": build,
  "POST /authcheck": authorize,

  "GET /workspaces/:workspace": (call) => {
    const workspace = findWorkspace(call, call.id("workspace"));
    if (!call.state.workspaces.has(workspace))
      throw new Refusal(410, `Workspace "${workspace.id}" was deleted.`);
    return ok(showWorkspace(call.state, workspace));
  },

  "GET /users/me/workspace/:name": (call) => {
    const workspace = owned(call, call.user(), call.param("name"));
    if (!workspace) throw notFound();
    return ok(showWorkspace(call.state, workspace));
  },
};
