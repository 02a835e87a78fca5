import { execFileSync } from "node:child_process";
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../support/terraform.js";
import { BROKEN, open, source, variable } from "./pipeline.js";

const DECLARED = variable("image", 'default = "ubuntu"') + variable("zones", "type = list(string)");
const SECRET = variable("password", "sensitive = true");

test("a push creates the template, then writes only when something changed", async () => {
  const it = await open();
  const checkout = (label: string) =>
    it.checkout({ "main.tf": source(label, DECLARED), "terraform.tfvars": 'zones = ["a"]\n', ".env": "x" });
  checkout("one");
  expect(await it.withoutWrites(() => it.push("--dry-run"))).toMatchObject({
    changed: true,
    dryRun: true,
    created: true,
    template: { id: null },
    version: { id: null },
  });

  const first = await it.push("--name=v1", "-m", "First", "--var", "image=debian", "--ignore-lockfile");
  const { contentHash } = await it.json("inspect", "t");
  const template = await it.template();
  expect(first).toMatchObject({
    changed: true,
    template: { id: template.id, name: it.name, organizationId: template.organization_id },
    version: { id: template.active_version_id, name: "v1", contentHash },
    previousVersion: null,
  });
  expect(first.stderr).toMatch(/Left out \.env[^]*\nSafe to publish .*no workspaces yet/);
  expect(first.stderr).not.toContain("Detecting persistent resources");
  expect(await it.active()).toMatchObject({ name: "v1", message: "First" });

  checkout("one");
  const again = await it.withoutWrites(() => it.push("--name", "v2", "--variable", "image=debian"));
  expect(again).toMatchObject({
    changed: false,
    version: first.version,
    steps: [],
    diagnostics: [{ code: "name-unused" }],
  });

  const settings = await it.client.updateSettings(template.id, {
    description: "Kept",
    default_ttl_ms: 7_200_000,
  });
  checkout("two");
  const { code, stdout, stderr } = await it.run("push", it.name, "-d", "t", "--var", 'zones=["a","b"]');
  expect(code, stderr).toBe(0);
  expect(stdout).toContain('-  input = "one"\n+  input = "two"\n');
  expect(stdout).toContain(
    'Variables\n- zones = ["a"]  # given\n+ zones = ["a","b"]  # given\nPublished and activated',
  );
  expect(stdout).not.toContain("tfvars");
  expect(stderr).toContain("keeps the stored value of image");
  expect(await it.values()).toEqual({ image: "debian", zones: '["a","b"]' });
  expect(await it.template()).toMatchObject({ description: settings.description, default_ttl_ms: 7_200_000 });

  const forced = await it.push("--force", "--verbose", "--var", 'zones=["a","b"]');
  expect(forced.stderr).toContain("Detecting persistent resources");
  expect(forced.version.name).toBe(`${forced.previousVersion.name}-2`);
});

test("another user's push of what Coder's CLI published writes nothing, from a folder or an archive", async () => {
  const it = await open({});
  it.checkout({
    "main.tf": source("a", DECLARED),
    "bin/run": "#!/bin/sh\n",
    "terraform.tfvars": 'zones = ["a&b"]',
  });
  chmodSync(join(it.root, "t/bin/run"), 0o750);
  const tar = (...args: string[]) => execFileSync("tar", args, { cwd: join(it.root, "t") });
  await it.seed(tar("-c", "bin", "main.tf"), { variables: [{ name: "zones", value: '["a\\u0026b"]' }] });
  tar("-czf", "../t.tgz", ".");

  const env = { CODER_SESSION_TOKEN: it.sandbox.tokens.pipeline };
  for (const [from, input] of [["t"], ["t.tgz"], ["-", tar("-c", ".")]] as const) {
    const { code, stdout } = await it.withoutWrites(
      () => it.start(["push", it.name, "-d", from], { env, input }).done,
    );
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^No changes/)]);
  }
});

test("a link that Coder's CLI left dangling is published as its target", async () => {
  const it = await open({});
  it.checkout({ "main.tf": source("a") });
  symlinkSync("main.tf", join(it.root, "t/copy.txt"));
  await it.seed(execFileSync("tar", ["-c", "."], { cwd: join(it.root, "t") }));
  expect((await it.push()).diff.files).toMatchObject([{ status: "added", path: "copy.txt" }]);
});

test("a given secret publishes and says why, and is never printed", async () => {
  const it = await open();
  it.checkout({ "main.tf": source("a", SECRET + DECLARED) });
  writeFiles(it.root, { "vars.yaml": `password: hunter2-hunter2\nimage: 012345678901\nzones: '["x"]'\n` });
  await it.push("--variables-file", "vars.yaml");
  expect(await it.values()).toMatchObject({ image: "012345678901", zones: '["x"]' });

  const { output } = await it.run(
    "push",
    it.name,
    "-d",
    "t",
    "--variables-file",
    "vars.yaml",
    "--var",
    "image=1.10",
  );
  expect(output).toContain("Coder does not reveal secrets, so there is no comparing password");
  expect(output).not.toContain("hunter2");
  expect(await it.values()).toMatchObject({ image: "1.10" });
  expect(await it.withoutWrites(() => it.push())).toMatchObject({ changed: false });
});

test("tags are kept unless others, or none, are given", async () => {
  const it = await open({ provisioners: [{}, { team: "web", zone: "eu" }] });
  const tagsAfter = async (label: string, ...flags: string[]) => {
    it.checkout({ "main.tf": source(label) });
    await it.push(...flags);
    const { scope, owner, ...tags } = (await it.active()).job.tags;
    expect([scope, owner]).toEqual(["organization", ""]);
    return tags;
  };
  expect(await tagsAfter("a", "--provisioner-tag", "team=web,zone=eu")).toEqual({ team: "web", zone: "eu" });
  expect(await tagsAfter("b")).toEqual({ team: "web", zone: "eu" });
  expect(await tagsAfter("b", "--provisioner-tag", "team=web")).toEqual({ team: "web" });
  expect(await tagsAfter("b", "--provisioner-tag=-")).toEqual({});
  await it.withoutWrites(() => it.push("--provisioner-tag=-"));

  const stuck = await it.run(
    "push",
    it.name,
    "-d",
    "t",
    "--provisioner-tag=team=db",
    "--build-timeout-ms=1000",
  );
  expect([stuck.code, stuck.stderr]).toEqual([1, expect.stringContaining("No provisioner matches the tags")]);
  expect((await it.versions()).at(-1)!.job.status).toBe("canceled");
});

test("a failed build leaves the active version and the name free, and shows its log once", async () => {
  const it = await open();
  await it.seed({ "main.tf": source("a") }, { name: "v1" });
  it.checkout({ "main.tf": source("b", BROKEN) });
  const { code, stdout, stderr } = await it.run("push", it.name, "-d", "t", "--name", "v2", "--json");
  expect([code, JSON.parse(stdout).diagnostics[0].code]).toEqual([1, "build-failed"]);
  expect(stderr.split("Parsing template parameters")).toHaveLength(2);
  expect((await it.active()).name).toBe("v1");

  it.checkout({ "main.tf": source("b") });
  expect((await it.withoutWrites(() => it.run("push", it.name, "-d", "t", "--name", "v1"))).stderr).toContain(
    '"v1" is taken',
  );
  await it.push("--name", "v2");
  expect((await it.active()).name).toBe("v2");
});

test("a push ends with its summary, and reads a build's log only for a failure, masked", async () => {
  const it = await open({});
  const logReads = () => it.sandbox.requests.filter(({ path }) => path.includes("/logs")).length;
  it.checkout({ "main.tf": source("a") });
  await it.push();
  it.sandbox.addWorkspace((await it.active()).id);
  it.checkout({ "main.tf": source("b"), "terraform.tfvars": "misspelt = 1\n" });
  const summary =
    /\nSafe to publish .*\(1 workspace: 1 fine; 1 warning\)\.\n\nWarnings\n.*\[variable-undeclared\]/;
  expect((await it.push("--dry-run")).stderr).toMatch(summary);
  const { stderr, verdict, impact } = await it.push();
  expect(stderr.slice(stderr.indexOf("Activate the new version"))).toMatch(summary);
  expect([verdict, impact.counts.fine, logReads()]).toEqual([expect.stringMatching(/^Safe/), 1, 0]);

  it.checkout({ "main.tf": source("c", SECRET + BROKEN.replace("absent", "hunter2-hunter2")) });
  const failed = await it.run("push", "other", "-d", "t", "--var", "password=hunter2-hunter2");
  expect([failed.code, logReads()], failed.stderr).toEqual([1, 1]);
  expect(failed.stderr).toMatch(/Coder's log:[^]*\(sensitive\)\.txt/);
  expect(failed.output).not.toContain("hunter2");
});

test("the organization comes from --org or the template's name", async () => {
  const it = await open({});
  it.checkout({ "main.tf": source("a") });
  const created = await it.json("push", `research/${it.name}`, "-d", "t", "--activate=false");
  expect(created).toMatchObject({
    active: true,
    template: { organizationId: it.sandbox.state.organizations.research.id },
  });
  expect(await it.push("-O", "research")).toMatchObject({ changed: false, template: created.template });
  expect(await it.push()).toMatchObject({ created: true });
});

test.for([
  [["--var", "hunter2"], 2, "--variable takes name=value"],
  [["--vars=password=hunter2"], 2, "unknown option '--vars'"],
  [["--name", "1.0+build"], 2, '--name cannot be "1.0+build"'],
  [["--activate=maybe"], 2, "Give true or false"],
  [["--var", "password=ab,hunter2=c"], 1, "a comma in --variable password="],
  [["--variables-file", "absent.yaml"], 1, 'Cannot read "absent.yaml"'],
  [["-d", ""], 1, "is empty"],
  [["-O", "nowhere"], 1, 'no organization "nowhere"'],
  [[], 1, 'required variable "password" has no value'],
] as const)("push %j is refused before any write", async ([flags, status, message]) => {
  const it = await open({});
  it.checkout({ "main.tf": source("a", SECRET) });
  const { code, output } = await it.withoutWrites(() => it.run("push", it.name, "-d", "t", ...flags));
  expect([code, output]).toEqual([status, expect.stringContaining(message)]);
  expect(output).not.toContain("hunter2");
});
