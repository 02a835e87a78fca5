// A CDK app over many templates, synthesized with the built package and applied with Terraform.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build, type BuildOptions } from "esbuild";
import { NODE_BUNDLE } from "../scripts/bundle.js";
import { PROVIDER_BUNDLE, STACK_HOME } from "../ts/installation/packages.js";
import type { Sandbox } from "../ts/sandbox/index.js";
import { template, write } from "./templates.js";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
const inRoot = (path: string) => JSON.stringify(join(ROOT, path));

// With BASELINE it does the same CDK work, and none of ours.
const APP = `
const { App, TerraformResource, TerraformStack } = require(${inRoot("node_modules/cdktf")});
const app = new App({ outdir: process.env.BASELINE ? "baseline" : "out" });
const stack = new TerraformStack(app, "bench");
const coder = process.env.BASELINE ? undefined : require(${inRoot("dist/constructs/cdktf.cjs")});
if (coder) new coder.CoderProvider(stack, "coder");
for (const name of require("node:fs").readdirSync("templates")) {
  const acl = process.env.ACL ? { groups: [{ name: "platform", role: "use" }] } : undefined;
  if (coder) new coder.CoderTemplate(stack, name, { name, acl, versions: [{ directory: "templates/" + name, active: true }] });
  else new TerraformResource(stack, name, { terraformResourceType: "terraform_data" });
}
app.synth();
`;

const RECORD_MEMORY = `
process.on("exit", () => require("node:fs").appendFileSync(__dirname + "/memory", process.resourceUsage().maxRSS + "\\n"));
`;

export type Environment = Record<string, string>;

/** Throws unless the program succeeds. It sees none of the developer's logins or settings. */
export function run(program: string, args: string[], cwd: string, env: Environment = {}): Promise<unknown> {
  const clean = {
    PATH: process.env.PATH,
    HOME: cwd,
    CHECKPOINT_DISABLE: "1",
    CDKTF_CODER_OFFLINE: "1",
    ...env,
  };
  return promisify(execFile)(program, args, { cwd, env: clean, maxBuffer: 1 << 28 });
}

export class Workspace {
  constructor(
    readonly directory: string,
    readonly env: Environment = {},
  ) {}

  terraform(args: string[], env: Environment = {}): Promise<unknown> {
    return run("terraform", args, this.directory, { ...this.env, ...env });
  }

  async deploy(...initArgs: string[]): Promise<this> {
    await this.terraform(["init", ...initArgs]);
    await this.terraform(["apply", "-auto-approve"]);
    return this;
  }

  /** Throws if it finds changes. */
  plan(env: Environment = {}): Promise<unknown> {
    return this.terraform(["plan", "-detailed-exitcode"], env);
  }
}

export function loginTo(sandbox: Sandbox): Environment {
  return { CODER_URL: sandbox.url, CODER_SESSION_TOKEN: sandbox.token };
}

export class Project extends Workspace {
  readonly names: string[];

  constructor(
    readonly root: string,
    prefix: string,
    count: number,
    env: Environment = {},
  ) {
    super(join(root, "out/stacks/bench"), env);
    this.names = Array.from({ length: count }, (_, index) => `${prefix}-${index}`);
    mkdirSync(root, { recursive: true });
    write(root, { "main.cjs": APP, "cdktf.json": "{}" });
    for (const name of this.names) write(this.folderOf(name), template(name));
  }

  folderOf(name: string): string {
    return join(this.root, "templates", name);
  }

  async synth(env: Environment = {}): Promise<this> {
    await run(process.execPath, ["main.cjs"], this.root, env);
    return this;
  }

  /** A copy of the deployed stack, whose provider is built from other source. */
  async withProvider(name: string, source: BuildOptions): Promise<Workspace> {
    const directory = join(this.root, name);
    cpSync(this.directory, directory, { recursive: true });
    await build({ ...NODE_BUNDLE, ...source, outfile: join(directory, STACK_HOME, PROVIDER_BUNDLE) });
    return new Workspace(directory, this.env);
  }

  peakMegabytes(work: (env: Environment) => Promise<unknown>): Promise<number> {
    return peakMegabytes(this.root, work);
  }
}

/** The most memory that any Node process held while `work` ran with the given environment. */
export async function peakMegabytes(
  folder: string,
  work: (env: Environment) => Promise<unknown>,
): Promise<number> {
  write(folder, { "memory.cjs": RECORD_MEMORY, memory: "" });
  await work({ NODE_OPTIONS: `--require ${JSON.stringify(join(folder, "memory.cjs"))}` });
  return (
    (Math.max(...readFileSync(join(folder, "memory"), "utf8").trim().split("\n").map(Number)) * 1024) / 1e6
  );
}

export function cli(args: string[], cwd: string, env: Environment): Promise<unknown> {
  return run(process.execPath, [join(ROOT, "dist/cli/main.cjs"), ...args], cwd, env);
}
