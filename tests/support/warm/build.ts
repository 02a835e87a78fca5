// Vitest's global set-up: bundles the host, since a loader of TypeScript would slow each start of it.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { NODE_BUNDLE } from "../../../scripts/bundle.js";

export default async function setup(project) {
  const folder = mkdtempSync(join(tmpdir(), "cdktf-coder-host-"));
  const outfile = join(folder, "host.cjs");
  await build({ ...NODE_BUNDLE, entryPoints: ["tests/support/warm/host.ts"], outfile });
  project.provide("warmHost", outfile);
  return () => rmSync(folder, { recursive: true });
}
