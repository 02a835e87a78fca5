// Fetches one module, and those that it calls, by giving Terraform a copy of the call.
//
// One call at a time lets templates share a download, and keeps a failure to its own module.
import { existsSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type RemoteCall, remoteCalls } from "../../core/modules.js";
import { type Package, readPackage, Unread } from "./package.js";
import { causeOf, runGet, type Surroundings } from "./terraform.js";

/** A row of Terraform's `modules.json`. */
interface Installed {
  Key: string;
  Version?: string;
  Dir: string;
}

export interface Download {
  own: Package;
  /** What came with it. */
  nested: [RemoteCall, Package][];
}

function nameOf(call: RemoteCall): string {
  return call.key
    .split(".")
    .at(-1)!
    .replace(/[^\w-]|^[\d-]/g, "_");
}

function literal(text: string): string {
  return JSON.stringify(text).replace(/([$%])\{/g, "$1$1{");
}

function copyOf(call: RemoteCall): string {
  const version = call.version === undefined ? [] : [`version = ${literal(call.version)}`];
  // Newer releases of Terraform refuse a call that lacks a required argument.
  const inputs = [...new Set(call.inputs)].filter((name) => /^[a-z_][\w-]*$/i.test(name));
  const lines = [`source = ${literal(call.source)}`, ...version, ...inputs.map((name) => `${name} = null`)];
  return `module "${nameOf(call)}" {\n${lines.join("\n")}\n}\n`;
}

function readInstalled(scratch: string): (key: string, call: RemoteCall) => Package | undefined {
  const modules = join(scratch, ".terraform", "modules");
  const manifest = join(modules, "modules.json");
  const { Modules: rows } = existsSync(manifest)
    ? (JSON.parse(readFileSync(manifest, "utf8")) as { Modules: Installed[] })
    : { Modules: [] };
  return (key, call) => {
    const row = rows.find((it) => it.Key === key);
    if (!row) return undefined;
    const root = `.terraform/modules/${key}`;
    const directory = row.Dir.replaceAll("\\", "/");
    if (!`${directory}/`.startsWith(`${root}/`)) throw new Unread("its folder lies outside its package");
    const found = readPackage(join(modules, key), directory.slice(root.length + 1));
    return { ...found, version: row.Version ?? call.reference };
  };
}

/** Throws `Unread`. A nested module that is too large is found so when it is asked for. */
export async function download(call: RemoteCall, surroundings: Surroundings): Promise<Download> {
  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "cdktf-coder-modules-")));
  try {
    writeFileSync(join(scratch, "main.tf"), copyOf(call));
    // It lists what it has installed only if all went well.
    const errors = await runGet(scratch, surroundings);
    const installed = readInstalled(scratch);
    const own = installed(nameOf(call), call);
    if (!own) throw new Unread(causeOf(errors, call.credentials));

    const nested: Download["nested"] = [];
    const gather = (key: string, { files, folder }: Package) => {
      for (const inner of remoteCalls(files, folder).filter((it) => !it.isOnDisk)) {
        const found = installed(`${key}.${inner.key}`, inner);
        if (!found) continue;
        nested.push([inner, found]);
        gather(`${key}.${inner.key}`, found);
      }
    };
    try {
      gather(nameOf(call), own);
    } catch (error) {
      if (!(error instanceof Unread)) throw error;
    }
    return { own, nested };
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
