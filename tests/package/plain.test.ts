// Plain Terraform and OpenTofu, from a mirror that install-provider writes.
import { chmodSync, cpSync, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lockEntry, mirrorLauncher, stackLauncher } from "../../ts/installation/packages.js";
import { open, source, variable } from "../pipeline/pipeline.js";
import { CdkProject } from "../support/cdk.js";
import { CLI } from "../support/cli.js";
import { activeVersion } from "../support/stored.js";
import { launcherFailure, ROOT, scratch, start, writeFiles } from "../support/terraform.js";

async function plain(binary = "terraform") {
  const it = await open();
  const project = new CdkProject(it.coder, { binary })
    .copyExample("hcl")
    .edit("main.tf", 'name = "plain"', `name = "${it.name}"`);
  project.env.TF_VAR_licence_key = "hunter2-hunter2";
  const cli = (...args: string[]) => project.run("node", CLI, ...args);
  return { ...it, project, cli, terraform: (...args: string[]) => project.run(binary, ...args) };
}

test("the launchers have the digests that users' lock files hold", () => {
  expect(
    [stackLauncher(), mirrorLauncher()].map((it) => [it.version, ...lockEntry(it).match(/h1:[^"]+/g)!]),
  ).toEqual([
    [
      "1.0.0",
      "h1:GrCJC7WbZQj/CQPC2f7lmmNdqVo5dxjD+BhUeyPIkX0=",
      "h1:d6W7T81nUErvgY5v5o/akWjagbio229DMLPjGMI8VTE=",
    ],
    [
      "1.1.0",
      "h1:2FQRABJQUucuVSF6fg6T817eSL0XTKrCa+m+eAXAs1c=",
      "h1:d6W7T81nUErvgY5v5o/akWjagbio229DMLPjGMI8VTE=",
    ],
  ]);
});

test.for(["terraform", "tofu"])(
  "%s applies the example once the package is gone, and plans no change",
  async (binary) => {
    const { project, terraform, coder, name } = await plain(binary);
    const copy = scratch();
    for (const path of ["dist/cli", "dist/provider", "pkg", "launcher"])
      cpSync(join(ROOT, path), join(copy, path), { recursive: true });
    await project.run("node", join(copy, "dist/cli/main.cjs"), "install-provider");
    rmSync(copy, { recursive: true });

    await terraform("init");
    await terraform("apply", "-auto-approve");
    await terraform("plan", "-detailed-exitcode");
    expect((await activeVersion(coder, name)).values).toEqual({
      greeting: "Hello from HCL",
      licence_key: "*redacted*",
    });
    expect(project.read("terraform.tfstate")).not.toContain("hunter2");
    expect(existsSync(join(project.env.HOME!, ".terraformrc"))).toBe(false);
  },
);

test("a committed lock file holds on another machine, with a mirror, a plugin cache and another release", async () => {
  const { project, cli, terraform } = await plain();
  await cli("install-provider");
  await terraform("init");
  await terraform("apply", "-auto-approve");

  const [home, mirror] = [scratch(), join(scratch(), "my mirror")];
  const { stdout } = await cli("install-provider", "--dir", mirror);
  writeFiles(home, {
    ".terraformrc": stdout.slice(stdout.indexOf("provider_installation")),
    "cache/.keep": "",
  });
  writeFiles(mirror, {
    ".codercdk/dist/provider/main.cjs": `${readFileSync(join(ROOT, "dist/provider/main.cjs"))}\n;require("fs").writeFileSync("ran", "");`,
  });
  Object.assign(project.env, { HOME: home, TF_PLUGIN_CACHE_DIR: join(home, "cache") });
  rmSync(project.path(".terraform"), { recursive: true });
  await terraform("init", "-lockfile=readonly");
  await terraform("plan", "-detailed-exitcode");
  expect(existsSync(project.path("ran"))).toBe(true);
  expect((await cli("install-provider", "--dir", mirror)).output).not.toContain("warning");
});

test("a conflicting mirror, an unwritable folder and a missing Node each name the fix", async () => {
  const { project, cli, terraform } = await plain();
  const configuration =
    'provider_installation {\n  network_mirror {\n    url = "https://mirror.invalid/"\n  }\n}\n';
  writeFiles(project.env.HOME!, { ".terraformrc": configuration });
  expect((await cli("install-provider")).output).toMatch(
    /does not lead to the provider.*filesystem_mirror.*mirror-conflict/,
  );
  expect(readFileSync(join(project.env.HOME!, ".terraformrc"), "utf8")).toBe(configuration);
  const part = join(project.env.HOME!, ".terraform.d/mirror.tfrc");
  renameSync(join(project.env.HOME!, ".terraformrc"), part);
  expect((await cli("install-provider")).output).toContain("mirror.tfrc does not lead to the provider");
  // Terraform does read such a file.
  writeFiles(project.env.HOME!, { ".terraform.d/mirror.tfrc": "provider_installation {\n}\n" });
  await expect(terraform("init")).rejects.toThrow("codercdk");
  rmSync(part);
  await expect(cli("install-provider", "--dir", "main.tf/below")).rejects.toThrow(
    "--dir terraform.d/plugins",
  );

  await terraform("init");
  const binary = (await project.run("sh", "-c", "command -v terraform")).stdout.trim();
  const plan = () => start(binary, ["plan"], project.directory, { ...project.env, PATH: scratch() }).done;
  expect(await launcherFailure(plan)).toContain("Install Node.js");
});

test("adopt --hcl imports without a write, and a second run adds only what is new", async () => {
  const it = await open({});
  const text = '${file("absent")} %{ if } " \\ \n \u202e \x08';
  await it.seed(
    { "main.tf": source("a", variable("myNote")) },
    { variables: [{ name: "myNote", value: text }] },
    { description: text, autostop_requirement: { days_of_week: ["sunday"], weeks: 2 } },
  );
  const project = new CdkProject(it.coder);
  const adopt = () => project.run("node", CLI, "adopt", "--hcl", "--with-versions", "-o", ".");
  await adopt();
  await project.run("node", CLI, "install-provider", "--dir", "terraform.d/plugins");
  await project.run("terraform", "init", "-lockfile=readonly");
  await it.withoutWrites(() => project.run("terraform", "apply", "-auto-approve"));

  await it.seed({ "main.tf": source("b") }, {}, { name: "2nd" });
  expect((await adopt()).stdout).toContain("Added 1 template");
  expect((await it.withoutWrites(() => project.run("terraform", "apply", "-auto-approve"))).output).toContain(
    "1 imported",
  );
  await project.run("terraform", "plan", "-detailed-exitcode");
  await project.run("terraform", "fmt", "-check");
});

test("adopt adds to a CDK project that init wrote, and init overwrites nothing", async () => {
  const it = await open({});
  await it.seed({ "main.tf": source("a") });
  const project = new CdkProject(it.coder);
  await project.run("node", CLI, "init");
  await expect(project.run("node", CLI, "init", "--hcl")).rejects.toThrow("would be overwritten");
  expect(existsSync(project.path("main.tf"))).toBe(false);
  await project.run("node", CLI, "adopt", "-o", ".");
  project
    .link()
    .edit("main.ts", "app.synth", "adopt(stack);\napp.synth")
    .edit("main.ts", "const app", 'import { adopt } from "./adopted";\nconst app');
  expect(await project.synthAndApply("templates")).toContain("1 imported, 1 added");
});

test("the Python example deploys through cdktf get", async () => {
  const it = await open({});
  const project = new CdkProject(it.coder).copyExample("python");
  project.env.PATH = `${join(ROOT, ".tools/python/bin")}:${project.env.PATH}`;
  await project.run("node", CLI, "install-provider");
  await project.cdk("get");
  await project.deploy("--skip-provider-lock");
  expect(`${(await activeVersion(it.coder, "snake")).files["main.tf"]}`).toBe(
    project.read("template/main.tf"),
  );
});

test("a login in the keyring is asked of Coder's CLI, if that has the command", async () => {
  const it = await open({});
  await it.seed({ "main.tf": source("a") });
  const home = scratch();
  const run = (commands: string) => {
    const script = `#!/bin/sh\nif [ "$2" = --help ]; then printf '${commands}'; else [ "$CODER_URL" = ${it.coder.url} ] && touch asked && echo ${it.coder.token}; fi\n`;
    writeFiles(home, { url: it.coder.url, coder: script });
    chmodSync(join(home, "coder"), 0o755);
    return it.start(["versions", it.name], {
      env: { PATH: `${home}:/usr/bin:/bin`, CODER_CONFIG_DIR: home, CODER_URL: "", CODER_SESSION_TOKEN: "" },
    }).done;
  };
  expect([
    (await run("OPTIONS:\\n  --use-token-as-session bool\\n")).code,
    existsSync(join(it.root, "asked")),
  ]).toEqual([1, false]);
  expect((await run("SUBCOMMANDS:\\n    token    Print the current session token\\n")).code).toBe(0);
});

test("completions offer commands and flags", async () => {
  const it = await open({});
  for (const shell of ["bash", "zsh", "fish"])
    expect((await it.run("completion", shell)).stdout).toContain("cdktf-coder complete");
  expect((await it.run("complete", "--", "pu")).stdout).toMatch(/^push\t[^]*^pull\t/m);
  expect((await it.run("complete", "--", "push", "--fro")).stdout).toMatch(/^--front-matter\t/);
});
