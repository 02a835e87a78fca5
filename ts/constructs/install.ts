// Puts the provider in a stack directory, where `terraform init` finds it with nothing to download.
import { chmodSync, constants, copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { zipSync } from "fflate/browser";
import { type Requirement, writeLockFile } from "./lock-file.js";

/** The `.invalid` host can never be registered, so no download can stand in for this provider. */
export const PROVIDER_SOURCE = "codercdk.invalid/cdktf-coder/codercdk";
export const PROVIDER_NAME = "codercdk";
/** The launcher's version. It does not follow the package's, so an upgrade leaves the lock file alone. */
export const PROVIDER_VERSION = "1.0.0";

/** Where the provider's own files go, below the stack directory. */
export const PROVIDER_HOME = "terraform.d/codercdk";
export const PROVIDER_BUNDLE = "dist/provider/main.cjs";
const PROVIDER_FILES = [PROVIDER_BUNDLE, "pkg/core_bg.wasm"];
const PLATFORMS = ["darwin_amd64", "darwin_arm64", "linux_amd64", "linux_arm64"];

/** The system by which a zip says that its entries have modes. */
const UNIX = 3;
const LAUNCHER_NAME = `terraform-provider-${PROVIDER_NAME}`;
// Paths start at the working directory, since a plugin cache may hold another stack's launcher.
// Terraform shows the first line of stdout when it is not a handshake, and nothing of stderr.
const LAUNCHER = `#!/bin/sh
home=${PROVIDER_HOME}
if [ ! -f "$home/${PROVIDER_BUNDLE}" ]; then
  echo "cdktf-coder: $home is missing from this directory. Synthesize the stack again."
elif [ -f "$home/node" ] && "$home/node" --version >/dev/null 2>&1; then
  exec "$home/node" "$home/${PROVIDER_BUNDLE}"
elif command -v node >/dev/null; then
  exec node "$home/${PROVIDER_BUNDLE}"
elif [ -f "$home/node" ]; then
  echo "cdktf-coder: CoderProvider's nodeBinary does not run on this machine, and there is no node on PATH."
else
  echo "cdktf-coder: there is no node on PATH. Install Node.js 20.18.1 or later, or set nodeBinary on CoderProvider."
fi
exit 1
`;

export interface InstallOptions {
  /** A Node executable to copy in, for machines that have none. */
  readonly nodeBinary?: string;
  /** The providers that the stack requires. */
  readonly requirements?: readonly Requirement[];
}

/** Writes the launcher, the bundle and the lock file, replacing whatever an earlier release wrote. */
export function installProvider(stackDirectory: string, options: InstallOptions = {}): void {
  const mirror = join(stackDirectory, "terraform.d/plugins", PROVIDER_SOURCE);
  rmSync(mirror, { recursive: true, force: true });
  mkdirSync(mirror, { recursive: true });
  // Terraform extracts a zip. It would link to a folder, even from a plugin cache that outlives this stack.
  const entry = { os: UNIX, attrs: 0o100755 * 2 ** 16, mtime: new Date(2000, 0) };
  const zip = zipSync({ [LAUNCHER_NAME]: [Buffer.from(LAUNCHER), entry] });
  for (const platform of PLATFORMS)
    writeFileSync(join(mirror, `${LAUNCHER_NAME}_${PROVIDER_VERSION}_${platform}.zip`), zip);

  const home = join(stackDirectory, PROVIDER_HOME);
  rmSync(home, { recursive: true, force: true });
  // This file and the bundles that hold it are equally far below the package's root.
  for (const file of PROVIDER_FILES) copy(new URL(`../../${file}`, import.meta.url), join(home, file), 0o644);
  if (options.nodeBinary) copy(options.nodeBinary, join(home, "node"), 0o755);

  writeLockFile(
    stackDirectory,
    { source: PROVIDER_SOURCE, version: PROVIDER_VERSION, fileName: LAUNCHER_NAME, contents: LAUNCHER },
    options.requirements ?? [],
  );
}

function copy(from: string | URL, to: string, mode: number): void {
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
  chmodSync(to, mode);
}
