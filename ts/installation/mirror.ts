// The provider as a folder in which plain Terraform and OpenTofu find it. It needs nothing of this package afterwards.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { providerSearch } from "../core/installation.js";
import { MIRROR_HOME, mirrorLauncher, packaged, PROVIDER_FILES, PROVIDER_SOURCE } from "./packages.js";

const { APPDATA = "", TF_CLI_CONFIG_FILE, TERRAFORM_CONFIG, XDG_CONFIG_HOME } = process.env;
const isWindows = process.platform === "win32";

/** Both look there, unless their configuration says where to. */
export function defaultMirror(): string {
  return isWindows ? join(APPDATA, "terraform.d", "plugins") : join(homedir(), ".terraform.d", "plugins");
}

/** By their paths in the mirror. The layout is unpacked, so that a launcher can tell which mirror it is from. */
export function mirrorFiles(): { path: string; bytes: Uint8Array; executable: boolean }[] {
  const { version, packages } = mirrorLauncher();
  const launchers = Object.entries(packages).flatMap(([platform, files]) =>
    Object.entries(files).map(([name, bytes]) => ({
      path: `${PROVIDER_SOURCE}/${version}/${platform}/${name}`,
      bytes,
      executable: true,
    })),
  );
  return [
    ...PROVIDER_FILES.map((path) => ({
      path: `${MIRROR_HOME}/${path}`,
      bytes: readFileSync(packaged(path)),
      executable: false,
    })),
    ...launchers,
  ];
}

/** The files of the CLI configuration. One that is named in the environment stands alone. */
function configurationFiles(): string[] {
  const given = TF_CLI_CONFIG_FILE || TERRAFORM_CONFIG;
  if (given) return [given];
  const openTofu = join(XDG_CONFIG_HOME || join(homedir(), ".config"), "opentofu");
  const files = isWindows
    ? [join(APPDATA, "terraform.rc"), join(APPDATA, "tofu.rc")]
    : [join(homedir(), ".terraformrc"), join(homedir(), ".tofurc"), join(openTofu, "tofurc")];
  const folders = isWindows ? [dirname(defaultMirror())] : [dirname(defaultMirror()), openTofu];
  const within = (folder: string) =>
    (statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [])
      .filter((name) => /\.tfrc(\.json)?$/.test(name))
      .map((name) => join(folder, name));
  return [...files, ...folders.flatMap(within)];
}

/**
 * The CLI configuration files whose `provider_installation` block would keep Terraform from `mirror`, or send it
 * to a registry. One that does not parse only may.
 */
export function conflictingConfigurations(mirror: string): { path: string; isCertain: boolean }[] {
  const files = configurationFiles().filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  return files.flatMap((path) => {
    const search = providerSearch(readFileSync(path, "utf8"), PROVIDER_SOURCE);
    const isInMirror = search.kind === "folders" && search.paths.some((folder) => resolve(folder) === mirror);
    return search.kind === "usual" || isInMirror ? [] : [{ path, isCertain: search.kind !== "unknown" }];
  });
}
