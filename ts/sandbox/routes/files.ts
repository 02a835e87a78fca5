import { createHash, randomUUID } from "node:crypto";
import { notFound, Refusal } from "../refusal.js";
import { ok, type Call, type Routes } from "../route.js";
import { isSiteAdmin, type StoredFile } from "../state.js";

const MAX_UPLOAD_BYTES = 100 * 1024 * 1024;

/** A file is its uploader's, and theirs who may change a template that has a version made from it. */
export function readableFile(call: Call, id: string): StoredFile | undefined {
  const user = call.user();
  const file = call.state.files.get(id);
  if (!file || file.createdBy === user.id || isSiteAdmin(user)) return file;
  const users = [...call.state.versions.values()].filter((it) => it.job.file === file && it.templateId);
  return users.some((it) => call.access(it.organizationId, it.templateId) === "admin") ? file : undefined;
}

export const fileRoutes: Routes = {
  "POST /files": (call) => {
    const createdBy = call.user().id;
    const type = call.headers["content-type"] ?? "";
    if (type === "application/zip") throw new Refusal(501, "The stand-in does not convert zip uploads.");
    if (type !== "application/x-tar") throw new Refusal(400, `Unsupported content type header "${type}".`);
    if (call.body.length > MAX_UPLOAD_BYTES) throw new Refusal(400, "Failed to read file from request.");

    const digest = createHash("sha256").update(call.body).digest("hex");
    const same = [...call.state.files.values()].find(
      (it) => it.digest === digest && it.createdBy === createdBy,
    );
    if (same) return ok({ hash: same.id });
    const id = randomUUID();
    call.state.files.set(id, { id, digest, createdBy, bytes: call.body });
    return ok({ hash: id }, 201);
  },

  "GET /files/:file": (call) => {
    call.user();
    const file = readableFile(call, call.id("file"));
    if (!file) throw notFound();
    return { status: 200, headers: { "content-type": "application/x-tar" }, body: file.bytes };
  },
};
