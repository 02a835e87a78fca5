// The main routes, with nothing but Node, Git and Terraform, so that they run on Windows and macOS too.
import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { readFiles } from "../../ts/core/index.js";
import { forThisTest } from "../support/cdk.js";
import { CLI } from "../support/cli.js";
import { startStandIn } from "../support/coder.js";
import { activeVersion } from "../support/stored.js";
import { ROOT, scratch, writeFiles } from "../support/terraform.js";

async function project() {
  const [coder, cwd] = [await forThisTest(startStandIn()), scratch()];
  writeFiles(cwd, { terraformrc: "" });
  const env = {
    ...process.env,
    ...coder.env,
    CHECKPOINT_DISABLE: "1",
    TF_CLI_CONFIG_FILE: join(cwd, "terraformrc"),
    TF_VAR_licence_key: "a-key",
  };
  const run = (program: string, ...args: string[]) => promisify(execFile)(program, args, { cwd, env });
  const apply = async (folder = ".") => {
    for (const args of [["init"], ["apply", "-auto-approve"], ["plan", "-detailed-exitcode"]])
      await promisify(execFile)("terraform", args, { cwd: join(cwd, folder), env });
  };
  return { coder, cwd, run, apply, cli: (...args: string[]) => run(process.execPath, CLI, ...args) };
}

test("a checkout has the hash of its commit", async () => {
  const { cwd, run, cli } = await project();
  writeFiles(cwd, { "t/main.tf": "locals {}\r\n", "t/run.sh": "ls\r\n" });
  for (const args of [
    ["init"],
    ["config", "core.fileMode", "false"],
    ["add", "t"],
    ["update-index", "--chmod=+x", "t/run.sh"],
  ])
    await run("git", ...args);
  const { stdout } = await cli("push", "it", "-d", "t", "--line-endings=lf", "--json");
  expect(JSON.parse(stdout).version.contentHash).toBe(
    readFiles({ "main.tf": "locals {}\n", "run.sh": "ls\n" }, { executable: ["*.sh"] }).contentHash,
  );
});

test("plain Terraform applies", async () => {
  const { coder, cwd, cli, apply } = await project();
  cpSync(join(ROOT, "examples/hcl"), cwd, { recursive: true });
  await cli("install-provider", "--dir", "terraform.d/plugins");
  await apply();
  expect((await activeVersion(coder, "plain")).values.greeting).toBe("Hello from HCL");
});

test("a synthesized stack applies", async () => {
  const { coder, cwd, run, apply } = await project();
  const load = (path: string) => `require(${JSON.stringify(join(ROOT, path))})`;
  const app = `const cdk = ${load("node_modules/cdktf")}, coder = ${load("dist/constructs/cdktf.cjs")};
const app = new cdk.App(), stack = new cdk.TerraformStack(app, "main");
new coder.CoderProvider(stack, "coder");
new coder.CoderTemplate(stack, "it", { name: "it", versions: [{ directory: "t", active: true }] });
app.synth();`;
  writeFiles(cwd, { "t/main.tf": "locals {}\n", "main.cjs": app });
  await run(process.execPath, "main.cjs");
  await apply("cdktf.out/stacks/main");
  expect(Object.keys((await activeVersion(coder, "it")).files)).toEqual(["main.tf"]);
});
