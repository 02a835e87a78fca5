// What docs/setup.md describes.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CdkProject, forThisTest } from "../support/cdk.js";
import { startCoder } from "../support/coder.js";
import { activeVersion } from "../support/stored.js";
import { launcherFailure, ROOT, scratch, start, succeeded } from "../support/terraform.js";

const MAIN_TF = 'resource "terraform_data" "it" {}\n';

async function synthesized(providerProps = {}, binary = "terraform") {
  const coder = await forThisTest(startCoder());
  const name = coder.uniqueName();
  const project = new CdkProject(coder, { binary }).link().write({ "template/main.tf": MAIN_TF }).app(`
    new cdk.LocalBackend(stack, { path: "terraform.tfstate" });
    new CoderProvider(stack, "coder", ${JSON.stringify(providerProps)});
    new CoderTemplate(stack, "it", { name: "${name}", versions: [{ directory: "template", active: true }] });`);
  await project.synth();
  return { coder, name, project };
}

/** Leaves only a copy of the stack directory, on a "machine" whose PATH has Terraform alone. */
function moveToWorker(project: CdkProject) {
  const root = scratch();
  const filter = (path: string) => !path.endsWith("/.terraform");
  cpSync(project.path("cdktf.out/stacks/main"), join(root, "run"), { recursive: true, filter });
  rmSync(project.directory, { recursive: true });
  const terraform = execFileSync("sh", ["-c", "command -v terraform"], {
    env: project.env,
    encoding: "utf8",
  });
  mkdirSync(join(root, "bin"));
  symlinkSync(terraform.trim(), join(root, "bin/terraform"));
  return (...args: string[]) =>
    start("terraform", args, join(root, "run"), { ...project.env, PATH: join(root, "bin") }).done;
}

test("with nodeBinary, a saved plan applies from the stack directory alone, with no node on PATH", async () => {
  const { coder, name, project } = await synthesized({ nodeBinary: process.execPath });
  await project.terraform("init");
  await project.terraform("plan", "-out=plan");

  const terraform = moveToWorker(project);
  succeeded(await terraform("init", "-lockfile=readonly"));
  succeeded(await terraform("apply", "plan"));
  expect((await activeVersion(coder, name)).files).toEqual({ "main.tf": Buffer.from(MAIN_TF) });
  succeeded(await terraform("plan", "-detailed-exitcode"));
});

test.for([
  [{}, "there is no node on PATH. Install Node.js 20.18.1 or later, or set nodeBinary"],
  [{ nodeBinary: "template/main.tf" }, "nodeBinary does not run on this machine"],
] as const)("a worker with no Node that runs is told so (%j)", async ([props, message]) => {
  const terraform = moveToWorker((await synthesized(props)).project);
  succeeded(await terraform("init"));
  expect(await launcherFailure(() => terraform("plan"))).toContain(message);
});

test.for(["terraform", "tofu"])(
  "the manual's provider_installation block lets %s find the provider",
  async (binary) => {
    const { project } = await synthesized({}, binary);
    const [, block] = /```hcl\n(provider_installation.*?)```/s.exec(
      readFileSync(join(ROOT, "docs/setup.md"), "utf8"),
    )!;
    project.env.TF_CLI_CONFIG_FILE = project.path("terraformrc");

    project.write({
      terraformrc: `provider_installation {\n  filesystem_mirror {\n    path = "${scratch()}"\n  }\n}\n`,
    });
    await expect(project.terraform("init")).rejects.toThrow("codercdk.invalid/cdktf-coder/codercdk");

    await project.write({ terraformrc: block }).terraform("init");
    expect((await project.terraform("plan", "-no-color")).output).toContain("1 to add");
  },
);
