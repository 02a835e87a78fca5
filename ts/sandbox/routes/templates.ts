import { randomUUID } from "node:crypto";
import { decode, uuid } from "../decode.js";
import { checkFields, denied, nameTaken, Refusal } from "../refusal.js";
import { ok, type Call, type Routes } from "../route.js";
import { jobStatus, now, type Template } from "../state.js";
import { showTemplate } from "../views.js";
import { readCreate, readPatch } from "./settings.js";

function create(call: Call) {
  const { state } = call;
  const organization = call.organization();
  const { name, versionId, disableEveryone, settle } = readCreate(state, call.body);
  if (call.access(organization.id) !== "admin") throw denied("Internal error inserting template.");
  if (state.templateNamed(organization.id, name))
    throw nameTaken(`Template with name "${name}" already exists.`);

  const version = state.versions.get(versionId);
  const refuse = (status: number, detail: string) =>
    new Refusal(status, `Template version ${versionId} ${detail}`, undefined, [
      { field: "template_version_id", detail: `Template version ${detail}` },
    ]);
  if (!version) throw refuse(404, "does not exist");
  if (version.archived) throw refuse(400, "is archived");
  if (version.templateId) throw refuse(400, "is already part of a template");

  // The version's job is not looked at: a pending or failed version becomes the active one.
  const template: Template = {
    id: randomUUID(),
    organization,
    activeVersionId: version.id,
    deleted: false,
    createdBy: call.user(),
    createdAt: now(),
    updatedAt: now(),
    settings: settle(),
    userRoles: new Map(),
    groupRoles: new Map(disableEveryone ? [] : [[organization.id, "use"]]),
  };
  state.templates.set(template.id, template);
  version.templateId = template.id;
  return ok(showTemplate(state, template), 201);
}

function update(call: Call) {
  const { state } = call;
  const template = call.template();
  const { settings, disableEveryone, restartsDormancy, unchanged } = readPatch(
    state,
    call.body,
    template.settings,
  );
  if (unchanged) return { status: 304 };
  if (!mayChange(call, template)) throw denied("An internal server error occurred.");
  if ((state.templateNamed(template.organization.id, settings.name) ?? template) !== template) {
    throw nameTaken(`Template with name "${settings.name}" already exists.`);
  }
  for (const workspace of state.workspacesOf(template)) {
    if (restartsDormancy && state.licensed && workspace.dormantAt) workspace.dormantAt = now();
  }
  if (disableEveryone) template.groupRoles.delete(template.organization.id);
  return ok(showTemplate(state, Object.assign(template, { settings, updatedAt: now() })));
}

function activate(call: Call) {
  const template = call.template();
  const { id = "" } = decode(call.body, { id: uuid });
  checkFields(["id", "required", id, id !== ""]);
  const version = call.state.versions.get(id);
  if (!version) throw new Refusal(404, "Template version not found.");
  if (version.templateId !== template.id) {
    throw new Refusal(400, "The provided template version doesn't belong to the specified template.");
  }
  const status = jobStatus(version.job);
  if (status !== "succeeded") {
    const detail = `Attempted to promote a version with a ${status} build`;
    throw new Refusal(403, "Only versions that have been built successfully can be promoted.", detail);
  }
  if (version.archived) throw new Refusal(400, "The provided template version is archived.");
  if (!mayChange(call, template)) throw denied("Internal error updating active template version.");
  Object.assign(template, { activeVersionId: id, updatedAt: now() });
  return ok({ message: "Updated the active template version!" });
}

function remove(call: Call) {
  const template = call.template();
  if (call.state.versionsOf(template.id).some((version) => call.state.hasWorkspace(version))) {
    throw new Refusal(400, "All workspaces must be deleted before a template can be removed.");
  }
  if (!mayChange(call, template)) {
    throw call.state.minor < 34
      ? denied("Internal error deleting template.")
      : new Refusal(403, "Forbidden.");
  }
  template.deleted = true;
  return ok({ message: "Template has been deleted!" });
}

export function mayChange(call: Call, template: Template): boolean {
  return call.state.access(call.user(), template) === "admin";
}

function listTemplates(call: Call, organizationId?: string) {
  const { state } = call;
  const user = call.user();
  const deprecated = call.query("q").includes("deprecated:true");
  const listed = state
    .liveTemplates()
    .filter((it) => (organizationId ?? it.organization.id) === it.organization.id && state.access(user, it))
    .filter((it) => (it.settings.deprecation_message !== "") === deprecated);
  const name = call.term("exact_name");
  return ok(
    listed
      .filter((it) => !name || it.settings.name.toLowerCase() === name)
      .map((template) => showTemplate(state, template)),
  );
}

export const templateRoutes: Routes = {
  "GET /templates": (call) => listTemplates(call),
  "GET /organizations/:organization/templates": (call) => listTemplates(call, call.organization().id),
  "POST /organizations/:organization/templates": create,
  // The starter templates hide a template of this name.
  "GET /organizations/:organization/templates/examples": () => ok([]),
  "GET /organizations/:organization/templates/:name": (call) =>
    ok(showTemplate(call.state, call.templateByName())),
  "GET /templates/:template": (call) => ok(showTemplate(call.state, call.template())),
  "PATCH /templates/:template": update,
  "DELETE /templates/:template": remove,
  "PATCH /templates/:template/versions": activate,
};
