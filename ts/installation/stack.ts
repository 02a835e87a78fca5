// Puts the provider in a stack directory, where `terraform init` finds it with nothing to download.
import { chmodSync, constants, copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { zipSync } from "fflate/browser";
import type { RequiredProvider } from "../core/installation.js";
import { writeLockFile } from "./lock-file.js";
import {
  LAUNCHER_NAME,
  lockEntry,
  packaged,
  PROVIDER_FILES,
  PROVIDER_SOURCE,
  STACK_HOME,
  stackLauncher,
} from "./packages.js";

/** The system by which a zip says that its entries have modes. */
const UNIX = 3;

export interface InstallOptions {
  /** A Node executable to copy in, for machines that have none. */
  readonly nodeBinary?: string;
  /** The providers that the stack requires. */
  readonly requirements?: readonly RequiredProvider[];
}

/** Writes the launcher, the bundle and the lock file, replacing whatever an earlier release wrote. */
export function installProvider(stackDirectory: string, options: InstallOptions = {}): void {
  const mirror = join(stackDirectory, "terraform.d/plugins", PROVIDER_SOURCE);
  rmSync(mirror, { recursive: true, force: true });
  mkdirSync(mirror, { recursive: true });
  // Terraform extracts a zip. It would link to a folder, even from a plugin cache that outlives this stack.
  const entry = { os: UNIX, attrs: 0o100755 * 2 ** 16, mtime: new Date(2000, 0) };
  const launcher = stackLauncher();
  for (const [platform, files] of Object.entries(launcher.packages)) {
    writeFileSync(
      join(mirror, `${LAUNCHER_NAME}_${launcher.version}_${platform}.zip`),
      zipSync(files, entry),
    );
  }

  const home = join(stackDirectory, STACK_HOME);
  rmSync(home, { recursive: true, force: true });
  for (const file of PROVIDER_FILES) copy(packaged(file), join(home, file), 0o644);
  if (options.nodeBinary)
    copy(options.nodeBinary, join(home, /\.exe$/i.test(options.nodeBinary) ? "node.exe" : "node"), 0o755);

  const ours = { source: PROVIDER_SOURCE, entry: lockEntry(launcher, launcher.version) };
  writeLockFile(stackDirectory, ours, options.requirements ?? []);
}

function copy(from: string | URL, to: string, mode: number): void {
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
  chmodSync(to, mode);
}
