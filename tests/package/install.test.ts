// The package as users get it. npm works on a copy of the source, so the dist/ that other tests run stays put.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { CdkProject, ENTRY_POINTS, forThisTest, type Library, TSC } from "../support/cdk.js";
import { startStandIn } from "../support/coder.js";
import { activeVersion } from "../support/stored.js";
import { lastingScratch, ROOT, start, succeeded } from "../support/terraform.js";

const root = lastingScratch();
const [source, bin] = [join(root, "source"), join(root, "bin")];
const tool = (name: string) => join(ROOT, "node_modules/.bin", name);
const pinned = (name: string) =>
  `${name}@${JSON.parse(readFileSync(join(ROOT, "node_modules", name, "package.json"), "utf8")).version}`;
let tarball: string;
let packed: string[];

/** With the developer's registry and cache, but a PATH that has only Node, git and what git calls. */
async function npm(cwd: string, ...args: string[]) {
  const env = {
    ...process.env,
    PATH: bin,
    NODE_ENV: undefined,
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
  return succeeded(await start("npm", args, cwd, env).done);
}

beforeAll(async () => {
  mkdirSync(bin);
  for (const name of ["node", "npm", "sh", "git", "sed", "basename", "uname"]) {
    symlinkSync(
      execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(),
      join(bin, name),
    );
  }
  const git = (cwd: string, ...args: string[]) => execFileSync("git", args, { cwd, encoding: "utf8" });
  for (const path of git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")) {
    if (path && existsSync(join(ROOT, path)))
      cpSync(join(ROOT, path), join(source, path), { recursive: true, verbatimSymlinks: true });
  }
  git(source, "init", "--quiet");
  git(source, "add", "--all");
  git(
    source,
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "--no-gpg-sign",
    "--no-verify",
    "-m",
    "Copy",
  );

  symlinkSync(join(ROOT, "node_modules"), join(source, "node_modules"));
  const [result] = JSON.parse((await npm(source, "pack", "--json", "--pack-destination", root)).stdout);
  tarball = join(root, result.filename);
  packed = result.files.map(({ path }) => path);
});

afterAll(() => rmSync(root, { recursive: true, force: true }));

/** An example in an empty project, with only its own CDK beside the package. */
async function install(spec: string, library: Library, example: string) {
  const coder = await forThisTest(startStandIn());
  const project = new CdkProject(coder, { library }).write({ "package.json": "{}" });
  await npm(project.directory, "install", spec, pinned(library), pinned("tsx"));
  return { coder, project: project.copyExample(example) };
}

async function expectLoads(project: CdkProject) {
  const other = project.library === "cdktf" ? "cdktn" : "cdktf";
  const [entry, wrongEntry] = [ENTRY_POINTS[project.library], ENTRY_POINTS[other]];
  expect(readdirSync(project.path("node_modules"))).not.toContain(other);

  const use = 'console.log(CoderTemplate.name, readFiles({ "main.tf": "" }).files[0].path);';
  project.write({
    "load.cjs": `const { CoderTemplate } = require("${entry}"), { readFiles } = require("cdktf-coder/core"); ${use}`,
    "load.mjs": `import { CoderTemplate } from "${entry}"; import { readFiles } from "cdktf-coder/core"; ${use}`,
    "wrong.cjs": `require("${wrongEntry}");`,
  });
  for (const file of ["load.cjs", "load.mjs"])
    expect((await project.run("node", file)).stdout).toBe("CoderTemplate main.tf\n");
  await expect(project.run("node", "wrong.cjs")).rejects.toThrow(
    `"${wrongEntry}" needs the ${other} package`,
  );

  const { stdout } = await project.run("node_modules/.bin/cdktf-coder", "inspect", "template", "--json");
  expect(JSON.parse(stdout).files).toMatchObject([{ path: "main.tf" }]);
}

/** A project of its own, which outlives the copy that wrote it. */
async function expectInitDeploys(installed: CdkProject, coder, kind: string) {
  const project = new CdkProject(coder, { library: installed.library });
  await installed.run("node_modules/.bin/cdktf-coder", "init", project.directory, kind);
  rmSync(installed.path("node_modules"), { recursive: true });
  project.edit(
    kind === "--hcl" ? "main.tf" : "main.ts",
    /name(:| +=) "hello"/.exec(project.read(kind === "--hcl" ? "main.tf" : "main.ts"))![0],
    `name${kind === "--hcl" ? " =" : ":"} "fresh"`,
  );
  // The tests have the CDK's command line already, and it is slow to install.
  if (kind !== "--hcl")
    await npm(project.directory, "pkg", "delete", `devDependencies.${installed.library}-cli`);
  await npm(project.directory, "install");
  if (kind === "--hcl")
    for (const args of [["init"], ["apply", "-auto-approve"]]) await project.run("terraform", ...args);
  else await project.deploy();
  expect(`${(await activeVersion(coder, "fresh")).files["main.tf"]}`).toBe(
    project.read("templates/hello/main.tf"),
  );
}

function typeCheck(project: CdkProject, ...files: string[]) {
  const types = ["--types", "node", "--typeRoots", join(ROOT, "node_modules/@types")];
  return project.run(
    TSC,
    "--noEmit",
    "--strict",
    "--skipDefaultLibCheck",
    "--module",
    "node16",
    "--lib",
    "es2022",
    ...types,
    ...files,
  );
}

test("the tarball holds only what users need", () => {
  expect(packed).toEqual(expect.arrayContaining(["README.md", "docs/commands.md", "examples/hcl/main.tf"]));
  expect(packed.filter((path) => !/^(docs|examples)\/|\.md$/.test(path)).sort()).toEqual([
    "LICENSE",
    "cdktf-coder.schema.json",
    "dist/THIRD-PARTY-NOTICES.txt",
    "dist/cli/completion.cjs",
    "dist/cli/main.cjs",
    "dist/cli/proxy-agent.cjs",
    "dist/constructs/cdktf.cjs",
    "dist/constructs/cdktf.d.cts",
    "dist/constructs/cdktn.cjs",
    "dist/constructs/cdktn.d.cts",
    "dist/core/browser.d.ts",
    "dist/core/browser.js",
    "dist/core/index.cjs",
    "dist/core/index.d.cts",
    "dist/preview/index.html",
    "dist/provider/main.cjs",
    "dist/provider/provider.cjs",
    "dist/provider/proxy-agent.cjs",
    "launcher/launcher.exe",
    "package.json",
    "pkg/core_bg.wasm",
  ]);
});

test("the notices cover the provider, the constructs, the command, the previewer and the wasm", () => {
  const notices = readFileSync(join(source, "dist/THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const name of ["@msgpack/msgpack", "semver", "commander", "preact", "zlib-rs"]) {
    expect(notices).toMatch(new RegExp(`^${name} \\d`, "m"));
  }
});

test.for([
  ["publint", "--strict"],
  ["attw", "--no-definitely-typed"],
])("%s finds nothing", async ([name, flag]) => {
  const { code, output } = await start(tool(name), [tarball, flag], root, process.env).done;
  expect(code, output).toBe(0);
});

// npm weighs the peers of an optional peer that is not installed, and cdktn refuses the newest `constructs`.
// So package.json names cdktn in `peerDependenciesMeta` alone, which is an optional peer to pnpm and Yarn.
test.for([
  ["cdktf", /^npm install git\S+ (.+)$/m],
  ["cdktn", /cdktn example, install `(.+?)`/],
] as const)("the examples' packages for %s resolve beside this one", async ([library, pattern]) => {
  const project = new CdkProject({ env: {} }).write({ "package.json": "{}" });
  const names = pattern.exec(readFileSync(join(ROOT, "examples/README.md"), "utf8"))[1].split(" ");
  await npm(project.directory, "install", "--package-lock-only", tarball, ...names);
  expect(JSON.parse(project.read("package-lock.json")).packages).toHaveProperty([`node_modules/${library}`]);
});

test("the tarball installs beside cdktf, loads, types the examples and deploys", async () => {
  const { coder, project } = await install(tarball, "cdktf", "minimal");
  await expectLoads(project);

  const examples = readdirSync(join(source, "examples")).filter(
    (name) => name !== "cdktn" && existsSync(join(source, "examples", name, "main.ts")),
  );
  cpSync(join(source, "examples"), project.path("examples"), { recursive: true });
  project.write({ "core.mts": 'export { readArchive, type Contents } from "cdktf-coder/core";' });
  project.write({ "typed.ts": readFileSync(join(ROOT, "tests/fixtures/typed.ts.txt")) });
  await typeCheck(
    project,
    "core.mts",
    "typed.ts",
    "examples/unit-tests/devbox.test.ts",
    ...examples.map((name) => `examples/${name}/main.ts`),
  );

  await project.deploy();
  expect(`${(await activeVersion(coder, "hello")).files["main.tf"]}`).toBe(project.read("template/main.tf"));
  await expectInitDeploys(project, coder, "--hcl");
});

test("a git URL installs beside cdktn, loads, types its example and deploys", async () => {
  const { coder, project } = await install(`git+file://${source}`, "cdktn", "cdktn");
  await expectLoads(project);
  await typeCheck(project, "main.ts");

  project.env.TF_VAR_licence_key = "a-key";
  await project.deploy();
  expect((await activeVersion(coder, "licensed-tools")).values).toEqual({
    seats: "25",
    licence_key: "*redacted*",
  });
  await expectInitDeploys(project, coder, "--cdktn");
});
