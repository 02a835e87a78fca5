// Runs the built command. Run `npm run build -- cli` first.
import { join } from "node:path";
import { type Environment, ROOT, cleanEnvironment } from "./terraform.js";
import { runWarmCommand } from "./warm/index.js";

export const CLI = join(ROOT, "dist/cli/main.cjs");

/** It runs in a kept process, so it takes no input and no signal. */
export function runCli(cwd: string, args: string[], env: Environment = {}) {
  return runWarmCommand(cwd, args, { ...cleanEnvironment(cwd), ...env });
}
