// push --all, review, and publishing from a version that Coder has.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readFiles } from "../../ts/core/index.js";
import { open as openStack } from "../lifecycle/project.js";
import { CdkProject } from "../support/cdk.js";
import { block, main, region, resource } from "../support/hcl.js";
import { activeVersion } from "../support/stored.js";
import { writeFiles } from "../support/terraform.js";
import { BROKEN, open, source, variable } from "./pipeline.js";

const SHARED = block('module "m"', 'source = "../../modules/x"');
const statuses = ({ stdout }) =>
  JSON.parse(stdout).templates.map(({ name, status }) => `${name.replace(/-.*/, "")} ${status}`);

async function repository(standIn?: object) {
  const it = await open(standIn);
  const [a, b, c] = ["a", "b", "c"].map((prefix) => it.coder.uniqueName(prefix));
  const write = (files) => writeFiles(it.root, files);
  write({
    [`templates/${a}/main.tf`]: SHARED + variable("size", 'default = "s"'),
    [`templates/${b}/main.tf`]: main(region("eu", "us"))["main.tf"],
    [`templates/${c}/main.tf`]: source("c", variable("size", 'default = "s"')),
    "templates/notes/README.md": "No template",
    "modules/x/main.tf": resource("disk"),
  });
  return {
    ...it,
    a,
    b,
    c,
    write,
    all: (...flags: string[]) => it.run("push", "--all", "templates", ...flags),
  };
}

test("push --all publishes what changed, and one failure stops no other", async () => {
  const it = await repository();
  it.write({
    [`templates/${it.a}/README.md`]:
      "\uFEFF---\r\ndisplay_name: Alpha\r\nicon: ../../.icons/a.svg\r\ndescription: First\r\n---\r\n# A",
  });
  expect(statuses(await it.all("--dry-run", "--json"))).toEqual(["a created", "b created", "c created"]);
  expect(await it.client.templateByName("default", it.a)).toBeNull();

  const first = await it.all();
  expect([first.code, first.stdout]).toEqual([
    0,
    expect.stringMatching(/^TEMPLATE +RESULT[^]*\n\n3 templates: 3 created\.\n$/),
  ]);
  expect(first.stderr).toContain("Skipped the README's icon");
  expect(await it.client.templateByName("default", it.a)).toMatchObject({
    display_name: "Alpha",
    description: "First",
    icon: "",
  });

  it.write({ "modules/x/main.tf": resource("disk", "input = 1") });
  expect(statuses(await it.all("--json"))).toEqual(["a published", "b unchanged", "c unchanged"]);

  it.write({ [`templates/${it.b}/broken.tf`]: BROKEN, "templates/no_name/main.tf": "" });
  const last = await it.all("--json", "--var", "size=l", "--fail-on", "variable-undeclared");
  expect([last.code, statuses(last)]).toEqual([
    1,
    ["a published", "b failed", "c published", "no_name failed"],
  ]);
  expect(last.stderr).toMatch(/"no_name" is no valid name[^]*letters and digits/);

  await it.json("pull", it.a, "pulled");
  expect(await it.json("diff", "pulled", `templates/${it.a}`)).toMatchObject({ publishes: false, files: [] });
});

test("push --all asks once, tests each template, and reports them in one file", async () => {
  const it = await repository({});
  const { child, says, done } = it.start(["push", "--all", "templates", "--test", "--junit", "all.xml"], {
    terminal: true,
  });
  await says("Go ahead?");
  child.stdin.write("y\n");
  const { code, stdout } = await done;
  expect([code, stdout.match(/Go ahead\?/g)!.length, it.sandbox.state.workspaces.size]).toEqual([0, 1, 0]);
  expect(readFileSync(join(it.root, "all.xml"), "utf8").match(/<testsuite /g)).toHaveLength(3);
});

test("a new value builds from the stored file, and uploads only if Coder withholds that", async (context) => {
  const project = await openStack(context);
  const files = { "main.tf": source("a", variable("size")) };
  const deploy = (size: string) => project.deploy({ versions: [{ files, active: true, tf_vars: { size } }] });
  const uploads = () => project.takeWrites().filter((it) => it === "POST /files").length;
  await deploy("s");
  expect(uploads()).toBe(1);
  await deploy("m");
  expect([uploads(), await project.values()]).toEqual([0, { size: "m" }]);

  project.front.inject({
    kind: "reply",
    status: 404,
    body: { message: "File not found." },
    method: "POST",
    path: "/templateversions",
  });
  await deploy("l");
  expect([uploads(), await project.values()]).toEqual([1, { size: "l" }]);
});

test("a push by another user builds from the stored file too", async () => {
  const it = await repository({});
  await it.all();
  it.sandbox.requests.length = 0;
  it.write({ "values.yaml": "size: xl\n" });
  expect(
    statuses(await it.all("--json", "--variables-file=values.yaml", "--token", it.sandbox.tokens.orgadmin)),
  ).toEqual(["a published", "b unchanged", "c published"]);
  expect(it.sandbox.writes.filter(({ path }) => path.endsWith("/files"))).toEqual([]);
});

test("a tested version goes to another organization, and to another deployment by its hash", async () => {
  const [staging, production] = [await open({}), await open()];
  const files = { "main.tf": source("a", variable("zones", 'type = list(string)\ndefault = ["none"]')) };
  await staging.seed(files, { name: "tested", variables: [{ name: "zones", value: '["staging"]' }] });
  await staging.seed({ "main.tf": source("later") });
  const { contentHash } = readFiles(files);
  const tested = `coder:${staging.name}@tested`;
  expect(await staging.json("push", "research/there", "-d", tested)).toMatchObject({
    version: { contentHash },
    template: { organizationId: staging.sandbox.state.organizations.research.id },
  });

  const tar = join(production.root, "tested.tar");
  expect((await staging.json("pack", tested, "--out", tar)).contentHash).toBe(contentHash);
  writeFiles(production.root, { "values.yaml": "zones:\n  - a\n  - b\n" });
  const push = (hash: string) =>
    production.run("push", production.name, "-d", tar, "--expect-hash", hash, "--variables-file=values.yaml");
  expect((await production.withoutWrites(() => push("0".repeat(64)))).code).toBe(1);
  expect([(await push(contentHash)).code, await production.values()]).toEqual([0, { zones: '["a","b"]' }]);
});

test("review reports every template, worst first, against Coder or another checkout", async () => {
  const it = await repository({});
  await it.all();
  for (const folder of ["templates", "modules"])
    cpSync(join(it.root, folder), join(it.root, "base", folder), { recursive: true });
  it.sandbox.addWorkspace((await activeVersion(it.coder, it.b)).id, {
    name: "private-name",
    values: { region: "us" },
  });
  it.write({
    [`templates/${it.b}/main.tf`]: main(region("eu"))["main.tf"],
    "modules/x/main.tf": resource("home"),
    "templates/d/main.tf": "",
    "base/templates/e/main.tf": "",
  });
  const review = (...flags: string[]) => it.withoutWrites(() => it.run("review", "templates", ...flags));

  expect(statuses(await review("--json"))).toEqual(["b error", "a changed", "d new", "c unchanged"]);
  const { code, stdout } = await review();
  expect(stdout).toMatch(
    /^This cannot be published: in b-[\w-]+, 1 workspace would be unable to update, since option "us" .*\.\n\nLosses\n[^]*option "us"[^]*1 workspace: 1 stuck[^]*4 templates: 1 error, 1 changed, 1 new, 1 unchanged\.\n$/,
  );
  expect([code, stdout]).toEqual([1, expect.not.stringContaining("private-name")]);

  it.sandbox.requests.length = 0;
  const offline = await review("--base", "base/templates", "--json", "--annotate");
  expect([statuses(offline), it.sandbox.requests]).toEqual([
    ["b error", "a error", "e removed", "d new", "c unchanged"],
    [],
  ]);
  expect(offline.stderr).toContain(
    `::warning file=templates/${it.b}/main.tf,line=7,title=${it.b}%3A stuck::option "us"`,
  );
  expect(offline.stderr).toMatch(/::warning file=modules\/x\/main.tf,line=1,.*add:%0A {2}moved/);
});

test("review of a synthesized stack shows its values and settings, and what only Terraform knows", async () => {
  const it = await open();
  const project = new CdkProject(it.coder)
    .link()
    .write({ "t/main.tf": source("a", variable("note") + variable("key", "sensitive = true")) });
  const app = (note: string, icon: string) =>
    project.app(`new CoderProvider(stack, "coder");
new CoderTemplate(stack, "it", { name: "${it.name}", icon: "${icon}", versions: [{ directory: "t", active: true,
  tfVars: { note: ${JSON.stringify(note)} }, sensitiveTfVars: { key: new CoderSecret(stack, "key") } }] });`);
  const review = async (...flags: string[]) =>
    (await it.json("review", project.path("cdktf.out"), ...flags)).templates[0];
  await app("${a} $", "/a.svg").synth();
  expect(await review()).toMatchObject({ status: "new" });

  project.env.TF_VAR_key = "hunter2-hunter2";
  await project.terraform("init");
  await project.terraform("apply", "-auto-approve");
  expect(await review()).toMatchObject({
    status: "unknown",
    variables: [],
    notes: [expect.stringContaining("the variable key")],
  });

  cpSync(project.path("cdktf.out"), project.path("base"), { recursive: true });
  await app("b", "/b.svg").synth();
  for (const flags of [[], ["--base", project.path("base")]]) {
    expect(await review(...flags)).toMatchObject({
      status: "changed",
      settings: [{ name: "icon", before: "/a.svg", after: "/b.svg" }],
      variables: [{ name: "note", before: { value: "${a} $" }, after: { value: "b" } }],
    });
  }
});
