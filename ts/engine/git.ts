// What Git knows of a checkout and its file system may not: executable bits and links.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";

export interface Modes {
  /** The file system's bits mean nothing, as on Windows or on a share that calls every file executable. */
  ignoresDisk: boolean;
  /** By absolute path. */
  executable: Set<string>;
  links: Set<string>;
}

const known = new Map<string, { stamp?: number; modes?: Modes }>();

export function git(top: string, ...args: string[]): string {
  // A checkout's own configuration could otherwise name a program to run.
  const { stdout } = spawnSync("git", ["-c", "core.fsmonitor=false", ...args], {
    cwd: top,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  return stdout ?? "";
}

function read(top: string): Modes | undefined {
  const isWindows = process.platform === "win32";
  const lacks = git(top, "config", "--type=bool", "--get-regexp", "^core\\.(filemode|symlinks)$");
  const lacksBits = isWindows || lacks.includes("filemode false");
  if (!lacksBits && !lacks.includes("symlinks false")) return undefined;

  const entries = git(top, "ls-files", "--stage", "--recurse-submodules", "-z").split("\0");
  const having = (mode: string) =>
    new Set(
      entries.filter((it) => it.startsWith(mode)).map((it) => join(top, it.slice(it.indexOf("\t") + 1))),
    );
  const head = statSync(join(top, statSync(join(top, ".git")).isFile() ? ".git" : ".git/HEAD"));
  return {
    ignoresDisk: lacksBits && (isWindows || (head.mode & 0o100) !== 0),
    executable: lacksBits ? having("100755") : new Set(),
    links: having("120000"),
  };
}

/** Undefined if the file system says it all. `top` is the folder that holds `.git`. */
export function modesOf(top: string): Modes | undefined {
  const stamp = statSync(join(top, ".git")).mtimeMs;
  if (known.get(top)?.stamp !== stamp) known.set(top, { stamp, modes: read(top) });
  return known.get(top)?.modes;
}
