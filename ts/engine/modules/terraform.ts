// Runs `terraform get` or `tofu get` within limits, and says in one clause why it failed.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { lstat, readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { formatBytes } from "../../core/index.js";
import { Unread } from "./package.js";

export interface Limits {
  timeoutMs: number;
  /** Of all that a call downloads, with its history and its own modules. */
  downloadBytes: number;
}

export interface Surroundings extends Limits {
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

const SIZE_CHECK_MS = 200;
const MOST_OUTPUT = 64 << 10;
const HAS_GROUPS = process.platform !== "win32";

/** The user's own, without what is meant for their stack's run of Terraform. */
function environment(env: NodeJS.ProcessEnv, folder: string): NodeJS.ProcessEnv {
  const isForTheStack =
    /^(TF_(CLI_ARGS|DATA_DIR|LOG|TEMP_LOG|WORKSPACE|VAR_)|GIT_(DIR|WORK_TREE|INDEX_FILE)$)/;
  return {
    // A registry's answer could otherwise name a repository on this machine.
    GIT_ALLOW_PROTOCOL: "https:http:ssh:git:codecommit",
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !isForTheStack.test(name))),
    TF_CLI_CONFIG_FILE: env.TF_CLI_CONFIG_FILE && resolve(env.TF_CLI_CONFIG_FILE),
    CHECKPOINT_DISABLE: "1",
    GIT_TERMINAL_PROMPT: "0",
    // An archive is downloaded there before it is unpacked, and counts too.
    TMPDIR: folder,
    TMP: folder,
  };
}

async function sizeOf(path: string): Promise<number> {
  // Files come and go while Terraform works.
  const stats = await lstat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  let size = 0;
  for (const name of await readdir(path).catch(() => [])) size += await sizeOf(join(path, name));
  return size;
}

async function start(folder: string, env: NodeJS.ProcessEnv) {
  const programs = env.TERRAFORM_BINARY_NAME ? [env.TERRAFORM_BINARY_NAME] : ["terraform", "tofu"];
  for (const program of programs) {
    // In a group of its own, Git can be ended with it, and SSH has no terminal to ask questions on.
    const child = spawn(/[/\\]/.test(program) ? resolve(program) : program, ["get", "-no-color"], {
      cwd: folder,
      env: environment(env, folder),
      stdio: ["ignore", "ignore", "pipe"],
      detached: HAS_GROUPS,
      windowsHide: true,
    });
    const [error] = await Promise.race([once(child, "error"), once(child, "spawn")]).catch((it: unknown) => [
      it,
    ]);
    if (!error) return child;
  }
  throw new Unread(`there is no ${programs.join(" or ")} on the PATH to fetch it with`);
}

function kill(child: ChildProcess): void {
  try {
    process.kill(HAS_GROUPS ? -child.pid! : child.pid!, "SIGKILL");
  } catch {
    // It has ended already.
  }
}

/** Gives what Terraform wrote to its standard error. It throws `Unread` when a limit is passed. */
export async function runGet(folder: string, surroundings: Surroundings): Promise<string> {
  const { env, signal, timeoutMs, downloadBytes } = surroundings;
  const child = await start(folder, env);
  let errors = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    if (errors.length < MOST_OUTPUT) errors += text;
  });

  let breach: string | undefined;
  const end = () => kill(child);
  const stop = (why: string) => {
    breach ??= why;
    if (child.exitCode === null) end();
    child.stderr.destroy();
  };
  const checkSize = async () => {
    if ((await sizeOf(folder)) > downloadBytes)
      stop(`its download is larger than ${formatBytes(downloadBytes)}`);
  };
  let checking: Promise<void> | undefined;
  const watch = setInterval(() => {
    checking ??= checkSize().finally(() => (checking = undefined));
  }, SIZE_CHECK_MS);
  const timer = setTimeout(() => stop(`fetching it took more than ${timeoutMs / 1000} s`), timeoutMs);
  process.once("exit", end);
  try {
    await once(child, "close", { signal });
    await checkSize();
  } catch (error) {
    end();
    signal?.throwIfAborted();
    throw error;
  } finally {
    clearInterval(watch);
    clearTimeout(timer);
    process.off("exit", end);
  }
  if (breach) throw new Unread(breach);
  return errors;
}

/** Terraform's first error on one line, without the source that it quotes and without credentials. */
export function causeOf(errors: string, credentials: readonly string[]): string {
  const [, first] = errors.split(/^Error: /m);
  if (!first) return "Terraform fetched nothing";
  const [summary = "", ...rest] = first.split(/^Warning: /m)[0]!.split("\n");
  // Any other error is about a module's text, and a module can call a folder of this machine.
  if (!/download|registry|not found|version|module source/i.test(summary))
    return `Terraform refuses it: ${summary}`;
  const detail = rest.filter((line) => !/^\s+(on .* line \d+|\d+:)/.test(line)).join(" ");
  let text = `${summary}: ${detail}`.replace(/\s+/g, " ").replace(/ \(main\.tf:\d+\)| at main\.tf:\d+/g, "");
  // A registry's answer may hold credentials that the template does not.
  text = text.replace(/:\/\/[^\s"']*@/g, "://").replace(/\?[^\s"']+/g, "");
  for (const secret of credentials.flatMap((it) => [it, encodeURIComponent(it)])) {
    text = text.replaceAll(secret, "***");
  }
  return text.replace(/[:. ]+$/, "").slice(0, 600);
}
