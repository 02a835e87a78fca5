// A scratch stack directory with the built provider in it, and Terraform or OpenTofu to run there.
// Run `npm run build -- provider` first.
import { spawn } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { onTestFinished } from "vitest";
import { PROVIDER_NAME, PROVIDER_SOURCE } from "../../ts/installation/packages.js";
import { installProvider } from "../../ts/installation/stack.js";
import { withWarmProvider } from "./warm/index.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const OLD_TERRAFORM = join(ROOT, ".tools/old-terraform/bin/terraform");

export type Environment = Record<string, string | undefined>;

export interface Result {
  /** Null when a signal ended the program. */
  code: number | null;
  stdout: string;
  /** Both streams, with each run of white space as one space, because Terraform wraps its messages. */
  output: string;
}

/** A folder that is removed when the current test ends. */
export function scratch(): string {
  const directory = lastingScratch();
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** A folder that the caller removes. */
export function lastingScratch(): string {
  return realpathSync(mkdtempSync(join(tmpdir(), "cdktf-coder-test-")));
}

export function writeFiles(directory: string, files: Record<string, string | Uint8Array>): void {
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), contents);
  }
}

/** An environment with none of the developer's Coder login, Terraform settings or proxies. */
export function cleanEnvironment(home: string): Environment {
  return {
    PATH: [join(ROOT, ".tools/bin"), dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: home,
    TMPDIR: process.env.TMPDIR,
    CHECKPOINT_DISABLE: "1",
    CDKTF_CODER_OFFLINE: "1",
    DISABLE_VERSION_CHECK: "true",
    TF_IN_AUTOMATION: "1",
    NO_COLOR: "1",
    // Terraform runs briefly and beside other tests, so collecting its garbage on several threads is wasted time.
    GOGC: "400",
    GOMAXPROCS: "1",
  };
}

/**
 * A home folder in which Terraform and OpenTofu find hashicorp/archive and hashicorp/random. It needs
 * no CLI configuration, which would turn the stack directory's own mirror off.
 */
export function makeHome(home: string): string {
  const plugins = join(home, ".terraform.d/plugins");
  const mirror = join(ROOT, ".tools/providers/plugins/registry.terraform.io");
  // Terraform follows a link only at namespace/type/version/platform.
  const platforms = readdirSync(mirror, { recursive: true, encoding: "utf8" }).filter(
    (path) => path.split("/").length === 4,
  );
  for (const host of ["registry.terraform.io", "registry.opentofu.org"]) {
    for (const platform of platforms) {
      mkdirSync(dirname(join(plugins, host, platform)), { recursive: true });
      symlinkSync(join(mirror, platform), join(plugins, host, platform));
    }
  }
  return home;
}

/** Starts a program in a process group of its own, as a shell would. */
export function start(program: string, args: string[], cwd: string, env: Environment) {
  const child = spawn(program, args, { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  let [stdout, both] = ["", ""];
  child.stdout.setEncoding("utf8").on("data", (text) => ((stdout += text), (both += text)));
  child.stderr.setEncoding("utf8").on("data", (text) => (both += text));
  const output = () => stripVTControlCharacters(both).replace(/[\s│]+/g, " ");
  return {
    child,
    output,
    /** Signals the whole group, as Ctrl-C does. */
    signal: (name: NodeJS.Signals = "SIGINT") => process.kill(-child.pid!, name),
    done: new Promise<Result>((resolve, reject) => {
      child.on("error", reject).on("close", (code) => resolve({ code, stdout, output: output() }));
    }),
  };
}

/**
 * Runs Terraform or OpenTofu with the provider in a kept process. It launches the provider after all for a log,
 * which must hold what the provider prints, and `init` has to install it.
 */
export function runWarm(binary: string, args: string[], cwd: string, env: Environment): Promise<Result> {
  const run = (env: Environment) => start(binary, args, cwd, env).done;
  const isLogged = Object.keys(env).some((name) => name.startsWith("TF_LOG"));
  return isLogged || args[0] === "init" ? run(env) : withWarmProvider(cwd, env, run);
}

/**
 * What Terraform says of a launcher that prints a message and exits. In up to one run of a hundred on a busy
 * machine it closes the pipe before it has read that, and then it is run again.
 */
export async function launcherFailure(runTerraform: () => Promise<Result>, tries = 4): Promise<string> {
  const { output } = await runTerraform();
  const isUnheard = /Failed to read any lines|exited before we could connect/.test(output);
  return isUnheard && tries > 1 ? launcherFailure(runTerraform, tries - 1) : output;
}

/** Throws with the program's output unless it succeeded. */
export function succeeded(result: Result): Result {
  if (result.code !== 0) throw new Error(`exit code ${result.code}: ${result.output}`);
  return result;
}

export interface StackOptions {
  /** `terraform`, `tofu` or a path such as OLD_TERRAFORM. */
  binary?: string;
  env?: Environment;
  /** The parent of the stack directory. By default it is removed when the current test ends. */
  root?: string;
  /** For a test that is not about the provider's process: see `runWarm`. */
  isWarm?: boolean;
}

export class Stack {
  readonly directory: string;
  binary: string;
  env: Environment;
  isWarm: boolean;

  constructor({ binary = "terraform", env, root = scratch(), isWarm = false }: StackOptions = {}) {
    this.isWarm = isWarm;
    this.directory = join(root, "stack");
    this.binary = binary;
    this.env = {
      ...cleanEnvironment(makeHome(join(root, "home"))),
      TF_INPUT: "0",
      TF_CLI_ARGS: "-no-color",
      ...env,
    };
    mkdirSync(this.directory);
    installProvider(this.directory);
  }

  /** Writes the configuration, in Terraform's JSON syntax, with our provider among the required ones. */
  write(config): this {
    const required_providers = {
      [PROVIDER_NAME]: { source: PROVIDER_SOURCE },
      ...config.terraform?.required_providers,
    };
    const terraform = { ...config.terraform, required_providers };
    return this.writeFiles({ "main.tf.json": JSON.stringify({ ...config, terraform }, null, 2) });
  }

  writeFiles(files: Record<string, string | Uint8Array>): this {
    writeFiles(this.directory, files);
    return this;
  }

  /** Starts a command, for tests that interrupt it. */
  spawn(...args: string[]) {
    return start(this.binary, args, this.directory, this.env);
  }

  /** Runs a command, whatever comes of it. */
  run(...args: string[]): Promise<Result> {
    return this.isWarm ? runWarm(this.binary, args, this.directory, this.env) : this.spawn(...args).done;
  }

  /** Throws when it fails. */
  async init(...args: string[]): Promise<Result> {
    return succeeded(await this.run("init", ...args));
  }

  /** Exit code 0 is no changes, 1 an error, 2 changes. The plan is saved as `tfplan`. */
  plan(...args: string[]): Promise<Result> {
    return this.run("plan", "-detailed-exitcode", "-out=tfplan", ...args);
  }

  /** The saved plan, as `terraform show -json` gives it. */
  async planJson() {
    return JSON.parse(succeeded(await this.run("show", "-json", "tfplan")).stdout);
  }

  /** Throws when it fails; `tryApply` does not. */
  async apply(...args: string[]): Promise<Result> {
    return succeeded(await this.tryApply(...args));
  }

  tryApply(...args: string[]): Promise<Result> {
    return this.run("apply", "-auto-approve", ...args);
  }

  /** The state file, parsed. */
  state() {
    return JSON.parse(readFileSync(join(this.directory, "terraform.tfstate"), "utf8"));
  }

  /** The stored attributes of the resource or data source with this name, if the state has it. */
  attributes(name: string) {
    return this.state().resources.find((resource) => resource.name === name)?.instances[0]?.attributes;
  }
}
