// What the contract tests share. They hold on any Coder, so their templates need no Terraform provider.
import { setTimeout as sleep } from "node:timers/promises";
import { Header } from "tar/header";
import { afterAll, beforeAll, describe } from "vitest";
import { parseJson } from "../../ts/client/explain.js";
import type { NewVersion, TemplateSettings } from "../../ts/client/index.js";
import { Wire, type Method } from "../../ts/client/wire.js";
import type { SandboxOptions } from "../../ts/sandbox/index.js";
import { isRealCoder, startCoder, type TestCoder } from "../support/coder.js";
import { createWorkspace } from "../support/workspaces.js";

export const MAIN = 'resource "terraform_data" "workspace" {}\n';
export const ABSENT_ID = "11111111-2222-4333-8444-555555555555";

/** Tags that no provisioner has, for a job that stays pending. */
export const NOWHERE = { zone: "no-such-zone" };

/** Between them, every PATCH era and every kind of licence. */
const STAND_INS: SandboxOptions[] = [
  { licence: "licensed", release: "2.37" },
  { licence: "unlicensed", release: "2.26" },
  { licence: "agpl", release: "2.25" },
];

/** A path ending in `/` is a directory. */
export type Entries = Record<string, string | Buffer | { link: string }>;

/** A tar of exactly these entries: no directory is added. */
export function tar(entries: Entries): Buffer {
  const blocks = Object.entries(entries).flatMap(([path, content]) => {
    const linkpath = typeof content === "object" && "link" in content ? content.link : undefined;
    const bytes = Buffer.from(linkpath ? "" : (content as string));
    const type = linkpath ? "SymbolicLink" : path.endsWith("/") ? "Directory" : "File";
    const block = Buffer.alloc(512);
    new Header({ path, type, linkpath, mode: 0o755, size: bytes.length, mtime: new Date(0) }).encode(block);
    return [block, bytes, Buffer.alloc(-bytes.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

export class Server {
  coder!: TestCoder;
  wire!: Wire;

  get client() {
    return this.coder.client;
  }

  /** A request past the client, to see what the server itself does. */
  async raw(method: Method, path: string, body?: object) {
    const reply = await this.wire.send(method, path, body);
    return { status: reply.status, body: parseJson(reply) as Record<string, never> };
  }

  /** Starts a build. */
  async start(entries: Entries = { "main.tf": MAIN }, version: Partial<NewVersion> = {}) {
    const fileId = await this.client.upload(tar(entries));
    return this.client.createVersion(this.coder.organizationId, { fileId, ...version });
  }

  /** Starts a build that no provisioner takes, which is the quick way to a version that need not be good. */
  pending(version: Partial<NewVersion> = {}) {
    return this.start(undefined, { tags: NOWHERE, ...version });
  }

  async finish(id: string) {
    for (;;) {
      const version = await this.client.version(id);
      if (version?.job.completed_at) return version;
      await sleep(isRealCoder ? 200 : 2);
    }
  }

  async build(entries?: Entries, version?: Partial<NewVersion>) {
    return this.finish((await this.start(entries, version)).id);
  }

  /** A template around this version, or around one that never built. */
  async template(settings: Partial<TemplateSettings> = {}, versionId?: string, disableEveryone = false) {
    const id = versionId ?? (await this.cancelled()).id;
    const named = { name: this.coder.uniqueName(), ...settings };
    return this.client.createTemplate(this.coder.organizationId, id, named, { disableEveryone });
  }

  /** Starts a workspace on a version. The returned function deletes it. */
  async workspace(versionId: string): Promise<() => unknown> {
    return (await createWorkspace(this.coder, versionId)).remove;
  }

  async cancelled(version?: Partial<NewVersion>) {
    const created = await this.pending(version);
    await this.client.cancel(created.id);
    return created;
  }
}

/** Runs the tests on the real server if one is given, and otherwise on each kind of stand-in. */
export function onEveryServer(define: (server: Server) => void): void {
  for (const options of isRealCoder ? [undefined] : STAND_INS) {
    describe(options ? `${options.licence} ${options.release} stand-in` : "real Coder", () => {
      const server = new Server();
      beforeAll(async () => {
        server.coder = await startCoder(options);
        server.wire = new Wire(server.coder.connection, 60_000);
      });
      afterAll(async () => {
        await server.wire?.close();
        await server.coder?.close();
      });
      define(server);
    });
  }
}
