// A scratch CDK project, and the real command lines to run in it. Run `npm run build` first.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { TestCoder } from "./coder.js";
import {
  cleanEnvironment,
  type Environment,
  makeHome,
  ROOT,
  runWarm,
  scratch,
  start,
  succeeded,
  writeFiles,
} from "./terraform.js";

export type Library = "cdktf" | "cdktn";

/** The compiler that `init` gives users. The `tsc` on the PATH may be the later one, which checks our source. */
export const TSC = join(ROOT, "node_modules/typescript/bin/tsc");

export const ENTRY_POINTS = { cdktf: "cdktf-coder", cdktn: "cdktf-coder/cdktn" };

export interface ProjectOptions {
  library?: Library;
  /** `terraform` or `tofu`. */
  binary?: string;
  /** Whether `terraform()` may use a kept provider: see `runWarm`. */
  isWarm?: boolean;
}

/** Closes the Coder when the current test ends. */
export async function forThisTest<Coder extends TestCoder>(starting: Promise<Coder>): Promise<Coder> {
  const coder = await starting;
  onTestFinished(() => coder.close());
  return coder;
}

export class CdkProject {
  readonly directory: string;
  readonly library: Library;
  readonly binary: string;
  readonly isWarm: boolean;
  /** Nothing in it is about this package but Coder's address and token. */
  readonly env: Environment;

  /** An empty project, which is removed when the current test ends. */
  constructor(
    coder: Pick<TestCoder, "env">,
    { library = "cdktf", binary = "terraform", isWarm = false }: ProjectOptions = {},
  ) {
    const root = scratch();
    this.directory = join(root, "my project");
    this.library = library;
    this.binary = binary;
    this.isWarm = isWarm;
    const home = makeHome(join(root, "home"));
    this.env = { ...cleanEnvironment(home), ...coder.env, CI: "1", TERRAFORM_BINARY_NAME: binary };
    // cdktn-cli also wants the app on Node 22. With cdktf, the package runs on the tests' own Node.
    if (library === "cdktn") {
      const node22 = execFileSync("node22", ["--print", "process.execPath"], {
        env: this.env,
        encoding: "utf8",
      });
      this.env.PATH = [dirname(node22), this.env.PATH].join(delimiter);
    }
    mkdirSync(this.directory);
  }

  path(...names: string[]): string {
    return join(this.directory, ...names);
  }

  /** What `npm install` would leave, without the wait. Only this project's CDK is there. */
  link(): this {
    for (const path of ["package.json", "dist/constructs", "dist/provider", "pkg/core_bg.wasm", "launcher"]) {
      cpSync(join(ROOT, path), this.path("node_modules/cdktf-coder", path), { recursive: true });
    }
    for (const name of [this.library, "constructs", ".bin/tsx"]) {
      mkdirSync(dirname(this.path("node_modules", name)), { recursive: true });
      symlinkSync(join(ROOT, "node_modules", name), this.path("node_modules", name));
    }
    return this.write({ "package.json": "{}" });
  }

  copyExample(name: string): this {
    const filter = (path: string) => !/node_modules$|cdktf\.out$|\.tfstate/.test(path.slice(ROOT.length));
    cpSync(join(ROOT, "examples", name), this.directory, { recursive: true, verbatimSymlinks: true, filter });
    return this;
  }

  /** Writes an app of one stack, `main`. The code has `stack`, `cdk` and this package's exports in scope. */
  app(code: string): this {
    return this.write({
      "cdktf.json": JSON.stringify({ language: "typescript", app: "node main.cjs", sendCrashReports: false }),
      "main.cjs": `const cdk = require("${this.library}");
        const { CoderProvider, CoderSecret, CoderTemplate, DataCoderTemplate } = require("${ENTRY_POINTS[this.library]}");
        const app = new cdk.App();
        const stack = new cdk.TerraformStack(app, "main");
        ${code}
        app.synth();`,
    });
  }

  write(files: Record<string, string | Uint8Array>): this {
    writeFiles(this.directory, files);
    return this;
  }

  read(path: string): string {
    return readFileSync(this.path(path), "utf8");
  }

  /** Replaces text in a file, and throws if it is not there. */
  edit(path: string, from: string, to: string): this {
    if (!this.read(path).includes(from)) throw new Error(`${path} does not hold ${from}`);
    return this.write({ [path]: this.read(path).replace(from, () => to) });
  }

  /** Runs a program in the project, and throws when it fails. */
  async run(program: string, ...args: string[]) {
    return succeeded(await start(program, args, this.directory, this.env).done);
  }

  /** The command line runs on Node 22, which both accept. */
  startCdk(...args: string[]) {
    const program = join(ROOT, "scripts/cdk-clis/node_modules/.bin", this.library);
    // Compiling its bundle takes a quarter of a run.
    const env = { ...this.env, NODE_COMPILE_CACHE: join(ROOT, ".tools/compile-cache") };
    // It ends before optimized code would pay for itself.
    return start("node22", ["--max-opt=1", "--liftoff-only", program, ...args], this.directory, env);
  }

  async cdk(...args: string[]) {
    return succeeded(await this.startCdk(...args).done);
  }

  deploy(...args: string[]) {
    return this.cdk("deploy", "--auto-approve", ...args);
  }

  /** Runs the app that cdktf.json names. It is for tests that are not about the command line. */
  synth() {
    const { app } = JSON.parse(this.read("cdktf.json"));
    return this.run("sh", "-c", app.replace(/^npx /, "node_modules/.bin/"));
  }

  /** Deploys the stacks without the command line, and gives what their applies printed. */
  async synthAndApply(...stacks: string[]): Promise<string> {
    await this.synth();
    let output = "";
    for (const stack of stacks) {
      await this.terraformIn(stack, "init");
      output += (await this.terraformIn(stack, "apply", "-auto-approve")).output;
    }
    return output;
  }

  /** Runs Terraform or OpenTofu in the directory of the only stack, and throws when it fails. */
  async terraform(...args: string[]) {
    const [stack] = readdirSync(this.path("cdktf.out/stacks"));
    return this.terraformIn(stack, ...args);
  }

  async terraformIn(stack: string, ...args: string[]) {
    const command = [this.binary, args, this.path("cdktf.out/stacks", stack), this.env] as const;
    return succeeded(await (this.isWarm ? runWarm(...command) : start(...command).done));
  }
}
