import { randomBytes, randomInt, randomUUID } from "node:crypto";
import { workspaceTags } from "../build/tags.js";
import { decode, list, object, string, stringMap, uuid } from "../decode.js";
import { checkFields, denied, nameTaken, Refusal } from "../refusal.js";
import { ok, type Call, type Routes } from "../route.js";
import {
  jobStatus,
  now,
  type Progress,
  type Tags,
  type Template,
  type User,
  type Version,
} from "../state.js";
import { showVersion } from "../views.js";
import { readableFile } from "./files.js";

const REDACTED = "*redacted*";

function isValidName(name: string): boolean {
  return name === "" || (name.length <= 64 && /^[a-zA-Z0-9]+(?:[_.-][a-zA-Z0-9]+)*$/.test(name));
}

function named({ state }: Call, templateId: string | undefined, name: string): Version | undefined {
  return templateId ? state.versionsOf(templateId).find((version) => version.name === name) : undefined;
}

function jobTags(user: User, fromSource: Tags, requested: Tags): Tags {
  const given = [...Object.entries(fromSource), ...Object.entries(requested)].filter(([, value]) => value);
  const tags = Object.fromEntries(given);
  return tags.scope === "user" ? { ...tags, owner: user.id } : { ...tags, scope: "organization", owner: "" };
}

async function create(call: Call) {
  const { state } = call;
  const organizationId = call.organization().id;
  const request = decode(call.body, {
    name: string,
    message: string,
    template_id: uuid,
    storage_method: string,
    file_id: uuid,
    provisioner: string,
    tags: stringMap,
    user_variable_values: list(object({ name: string, value: string })),
  });
  const { message = "", storage_method: storage = "", provisioner = "", template_id: templateId } = request;
  const name =
    request.name ||
    `nameless_${[...randomBytes(8)].map((byte) => String.fromCharCode(97 + (byte % 26))).join("")}${randomInt(10)}`;
  checkFields(
    ["name", "template_version_name", name, isValidName(name)],
    ["message", "lt", message, [...message].length <= 2 ** 20],
    ["storage_method", "oneof", storage, storage === "file"],
    ["file_id", "required_without", "", !!request.file_id],
    ["provisioner", "oneof", provisioner, provisioner === "terraform"],
  );

  const template = state.templates.get(templateId ?? "");
  if (templateId && !(template && call.access(organizationId, templateId))) {
    throw new Refusal(404, "Template does not exist.");
  }
  const file = readableFile(call, request.file_id ?? "");
  if (!file) throw new Refusal(404, "File not found.");
  const values = (request.user_variable_values ?? []).map(({ name = "", value = "" }) => ({ name, value }));
  const classic = state.minor < 25 || !!template?.settings.use_classic_parameter_flow;
  const tags = jobTags(call.user(), await workspaceTags(file.bytes, values, classic), request.tags ?? {});

  if (call.access(organizationId, templateId) !== "admin") {
    throw denied("Internal error creating template version.");
  }
  if (named(call, templateId, name)) {
    throw nameTaken(`A template version with name "${name}" already exists for this template.`);
  }
  const version: Version = {
    id: randomUUID(),
    templateId,
    organizationId,
    name,
    message,
    readme: "",
    archived: false,
    createdBy: call.user(),
    createdAt: now(),
    updatedAt: now(),
    job: { id: randomUUID(), file, tags, values, logs: [] },
    variables: [],
  };
  state.versions.set(version.id, version);
  call.provisioners.offer(version);
  return ok(showVersion(call, version), 201);
}

function update(call: Call) {
  const version = call.version();
  const request = decode(call.body, { name: string, message: string });
  const name = request.name || version.name;
  const message = request.message ?? version.message;
  checkFields(
    ["name", "template_version_name", name, isValidName(name)],
    ["message", "lt", message, [...message].length <= 2 ** 20],
  );
  if ((named(call, version.templateId, name) ?? version) !== version) {
    const validations = [{ field: "name", detail: "Name is already used" }];
    throw new Refusal(400, "template version name must be unique for a template", undefined, validations);
  }
  requireAdmin(call, version, "error on patching template version: unauthorized: rbac: forbidden");
  return ok(showVersion(call, Object.assign(version, { name, message, updatedAt: now() })));
}

function requireAdmin(call: Call, version: Version, message: string): void {
  if (call.access(version.organizationId, version.templateId) !== "admin") throw denied(message);
}

function setArchived(call: Call, archived: boolean) {
  const version = call.version();
  const verb = archived ? "archived" : "unarchived";
  if (version.archived === archived) throw new Refusal(400, `Template version already ${verb}`);
  const template = call.state.templates.get(version.templateId ?? "");
  if (!template) throw new Refusal(400, "Cannot archive template versions not associate with a template.");
  if (call.state.access(call.user(), template) !== "admin") {
    throw new Refusal(404, "Template or template versions not found.");
  }
  const building = ["pending", "running"].includes(jobStatus(version.job));
  if (archived && (building || template.activeVersionId === version.id || call.state.hasWorkspace(version))) {
    const detail = "Unable to archive specified version, the version is likely in use or active";
    throw new Refusal(500, "Internal error fetching template version.", detail);
  }
  Object.assign(version, { archived, updatedAt: now() });
  return ok(`template version "${version.id}" ${verb}`);
}

function byName(call: Call, template: Template, name: string) {
  const version = named(call, template.id, name);
  if (!version) throw new Refusal(404, `No template version found by name "${name}".`);
  return ok(showVersion(call, version));
}

/** The log entries that a request asks for. */
export function logsAfter(call: Call, { logs }: Progress = call.version().job) {
  const after = call.query("after") || "0";
  if (!/^-?\d+$/.test(after)) throw new Refusal(400, 'Query param "after" must be an integer.');
  return logs.filter(({ id }) => id > Number(after));
}

export function finished(call: Call, status: number, message: string): Version {
  const version = call.version();
  if (!version.job.completedAt) throw new Refusal(status, message);
  return version;
}

export const versionRoutes: Routes = {
  "POST /organizations/:organization/templateversions": create,
  "GET /templateversions/:version": (call) => ok(showVersion(call, call.version())),
  "PATCH /templateversions/:version": update,
  "POST /templateversions/:version/archive": (call) => setArchived(call, true),
  "POST /templateversions/:version/unarchive": (call) => setArchived(call, false),

  "PATCH /templateversions/:version/cancel": (call) => {
    const version = call.version();
    if (version.job.completedAt) throw new Refusal(400, "Job has already completed!");
    if (version.job.canceledAt) throw new Refusal(400, "Job has already been marked as canceled!");
    requireAdmin(call, version, "Internal error updating provisioner job.");
    call.provisioners.cancel(version.job);
    return ok({ message: "Job has been marked as canceled..." });
  },

  "GET /templateversions/:version/variables": (call) => {
    const { variables } = finished(call, 403, "Template version job has not finished");
    return ok(
      variables.map((it) => (it.sensitive ? { ...it, value: REDACTED, default_value: REDACTED } : it)),
    );
  },

  "GET /templateversions/:version/logs": (call) => {
    const logs = logsAfter(call);
    if (call.url.searchParams.has("follow")) throw new Refusal(426, "Failed to accept websocket.");
    return ok(logs);
  },

  "GET /templates/:template/versions": (call) => {
    const all = call.state.versionsOf(call.template().id);
    const listed = all.filter(({ archived }) => !archived || call.query("include_archived") === "true");
    const page = listed
      .slice(Number(call.query("offset")))
      .slice(0, Number(call.query("limit")) || undefined);
    return ok(page.map((version) => showVersion(call, version, true)));
  },

  "GET /templates/:template/versions/:name": (call) => byName(call, call.template(), call.param("name")),

  "GET /organizations/:organization/templates/:name/versions/:version": (call) =>
    byName(call, call.templateByName(), call.param("version")),
};
