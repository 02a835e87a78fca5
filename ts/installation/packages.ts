// What Terraform installs as the provider: only a launcher, which finds the real one and runs it in Node.
// Lock files hold these files' digests, so none may change without a new version.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

/** The `.invalid` host can never be registered, so no download can stand in for this provider. */
export const PROVIDER_SOURCE = "codercdk.invalid/cdktf-coder/codercdk";
export const PROVIDER_NAME = "codercdk";
export const LAUNCHER_NAME = `terraform-provider-${PROVIDER_NAME}`;
export const PROVIDER_BUNDLE = "dist/provider/main.cjs";
/** The real provider, by its paths in this package. */
export const PROVIDER_FILES = [
  PROVIDER_BUNDLE,
  "dist/provider/provider.cjs",
  "dist/provider/proxy-agent.cjs",
  "pkg/core_bg.wasm",
];
/** Where those go below a stack directory. */
export const STACK_HOME = "terraform.d/codercdk";
/** Where they go in a mirror. Terraform passes over a folder that is no host's name. */
export const MIRROR_HOME = ".codercdk";

/** A launcher's version does not follow the package's, so an upgrade leaves lock files alone. */
export interface Launcher {
  version: string;
  /** By platform, the files by their names. */
  packages: Record<string, Record<string, Uint8Array>>;
}

// Paths start at the working directory, since a plugin cache may hold another stack's launcher.
// Terraform shows the first line of stdout when it is not a handshake, and nothing of stderr.
const STACK_SHELL = `#!/bin/sh
home=${STACK_HOME}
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

const MIRROR_SHELL = `#!/bin/sh
command -v node >/dev/null && exec node "\${0%/*}/launch.cjs"
echo "cdktf-coder: there is no node on PATH. Install Node.js 20.18.1 or later."
exit 1
`;

// Terraform links to a mirror's folder where it can, and Node follows the link.
const LAUNCH = `const { existsSync } = require("node:fs");
const { resolve } = require("node:path");
const own = process.platform === "win32" ? process.env.APPDATA + "/terraform.d" : require("node:os").homedir() + "/.terraform.d";
const mirrors = [process.env.CDKTF_CODER_MIRROR, __dirname + "/../../../../..", "terraform.d/plugins", own + "/plugins"];
const homes = ["${STACK_HOME}", ...mirrors.filter(Boolean).map((mirror) => mirror + "/${MIRROR_HOME}")];
const bundle = homes.map((home) => resolve(home, "${PROVIDER_BUNDLE}")).find(existsSync);
const problem = !URL.parse
  ? "Node.js " + process.version + " is too old. Install 20.18.1 or later."
  : !bundle && "the provider is not installed. Run cdktf-coder install-provider, or set CDKTF_CODER_MIRROR to the --dir that it had.";
if (problem) console.log("cdktf-coder: " + problem);
else require(bundle);
if (problem) process.exitCode = 1;
`;

/** This file and the bundles that hold it are equally far below the package's root. */
export function packaged(path: string): URL {
  return new URL(`../../${path}`, import.meta.url);
}

function launcher(version: string, unix: Record<string, Uint8Array>): Launcher {
  const windows = {
    [`${LAUNCHER_NAME}.exe`]: readFileSync(packaged("launcher/launcher.exe")),
    "launch.cjs": Buffer.from(LAUNCH),
  };
  const platforms = ["darwin_amd64", "darwin_arm64", "linux_amd64", "linux_arm64"].map(
    (name) => [name, unix] as const,
  );
  return { version, packages: { ...Object.fromEntries(platforms), windows_amd64: windows } };
}

export const STACK_VERSION = "1.0.0";
export const MIRROR_VERSION = "1.1.0";

/** For a synthesized stack, which may bring its own Node. The mirror's launcher, fixed by lock files, cannot start that. */
export function stackLauncher(): Launcher {
  return launcher(STACK_VERSION, { [LAUNCHER_NAME]: Buffer.from(STACK_SHELL) });
}

export function mirrorLauncher(): Launcher {
  return launcher(MIRROR_VERSION, {
    [LAUNCHER_NAME]: Buffer.from(MIRROR_SHELL),
    "launch.cjs": Buffer.from(LAUNCH),
  });
}

/** An entry of `.terraform.lock.hcl` that holds on every platform. */
export function lockEntry({ version, packages }: Launcher, constraints?: string): string {
  const sha256 = (bytes: Uint8Array | string) => createHash("sha256").update(bytes);
  // Go's dirhash, which Terraform calls h1.
  const hashes = Object.values(packages).map((files) => {
    const lines = Object.keys(files)
      .sort()
      .map((name) => `${sha256(files[name]!).digest("hex")}  ${name}\n`);
    return `    "h1:${sha256(lines.join("")).digest("base64")}",\n`;
  });
  const head = constraints
    ? `version     = "${version}"\n  constraints = "${constraints}"`
    : `version = "${version}"`;
  return `provider "${PROVIDER_SOURCE}" {\n  ${head}\n  hashes = [\n${[...new Set(hashes)].sort().join("")}  ]\n}`;
}
