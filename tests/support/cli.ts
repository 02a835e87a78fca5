// Runs the built command. Run `npm run build -- cli` first.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { type Environment, ROOT, cleanEnvironment } from "./terraform.js";

export const CLI = join(ROOT, "dist/cli/main.cjs");

/** Blocks until the command ends, so it cannot talk to a server in the same process. */
export function runCli(cwd: string, args: string[], options: { input?: Uint8Array; env?: Environment } = {}) {
  const env = { ...cleanEnvironment(cwd), ...options.env };
  const result = spawnSync(process.execPath, [CLI, ...args], {
    cwd,
    env,
    input: options.input,
    maxBuffer: 1e8,
  });
  return {
    code: result.status,
    bytes: result.stdout,
    stdout: `${result.stdout}`,
    stderr: `${result.stderr}`,
  };
}
