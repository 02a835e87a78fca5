import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, cpSync, readFileSync, renameSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pack, readFiles } from "../../ts/core/index.js";
import { scratch, Stack } from "../support/terraform.js";
import { entry, live, open, source, variable } from "./project.js";

test("each real change makes one version, and the plan says why", async (context) => {
  const project = await open(context);
  const { stack } = project;
  project.sandbox?.addProvisioner({ zone: "eu" });
  const path = (name: string) => join(stack.directory, "t", name);
  const main = (size: string) =>
    source("a", variable("size", `default = "${size}"`) + variable("image", 'default = "x"'));
  stack.writeFiles({ "t/main.tf": main("small"), "t/a.sh": "true\n" });
  const version: Record<string, unknown> = { directory: "t", active: true };
  await project.deploy({ versions: [version] });

  const changes = {
    "added b.sh; removed a.sh": () => renameSync(path("a.sh"), path("b.sh")),
    "changed the mode of b.sh": () => chmodSync(path("b.sh"), 0o755),
    "added empty": () => stack.writeFiles({ "t/empty": "" }),
    "changed variable image": () => stack.writeFiles({ "t/terraform.tfvars": 'image = "from-a-file"' }),
    "changed main.tf; changed variable size": () => stack.writeFiles({ "t/main.tf": main("large") }),
    // A real server's built-in provisioners take no job with a tag.
    ...(project.sandbox && { "changed tag zone": () => (version.provisioner_tags = { zone: "eu" }) }),
    "changed trigger build": () => (version.triggers = { build: "2" }),
  };
  let count = 1;
  for (const [reason, change] of Object.entries(changes)) {
    change();
    await project.declare({ versions: [version] });
    const { output } = await stack.apply();
    expect(output).toContain(`-> "Build a version: ${reason}"`);
    expect(output).not.toContain("from-a-file");
    expect(await project.versions()).toHaveLength(++count);
  }
  await project.expectNoChanges();
  expect(await project.values()).toEqual({ size: "large", image: "from-a-file" });
  expect((await project.active()).job.tags.zone).toBe(project.sandbox && "eu");
});

test("an equal tree makes no version, however it is kept", async (context) => {
  const project = await open(context);
  const { stack } = project;
  const files = { "main.tf": source("a"), "docs/notes.md": "notes\n" };
  const directory = join(stack.directory, "t");
  stack.writeFiles({ "t/main.tf": files["main.tf"], "t/docs/notes.md": files["docs/notes.md"] });
  await project.deploy({ versions: [{ directory: "t", active: true }, entry("b")] });
  const before = await project.versions();

  utimesSync(join(directory, "main.tf"), 1, 1);
  chmodSync(join(directory, "main.tf"), 0o600);
  stack.writeFiles({ "t/.terraform/cache": "x", "t/terraform.tfstate": "{}" });
  await project.expectNoChanges();

  execFileSync("bsdtar", ["-a", "-cf", "../t.zip", "."], { cwd: directory });
  const archive_base64 = readFileSync(join(stack.directory, "t.zip"), "base64");
  for (const kind of [{ archive_file: "t.zip" }, { archive_base64 }, { files }]) {
    await project.declare({ versions: [entry("b"), { ...kind, active: true }] });
    expect((await stack.apply()).output).not.toContain("known after apply");
  }
  await project.expectNoChanges();
  expect(await project.versions()).toEqual(before);
});

test("a message-only change is sent, and builds nothing", async (context) => {
  const project = await open(context);
  await project.deploy({ versions: [live("a", { message: "First" })] });
  await project.deploy({ versions: [live("a", { message: "Second" })] });
  expect((await project.versions()).map(({ message }) => message)).toEqual(["Second"]);
});

test("a value that is no longer given yields to the default, and someone else's is kept", async (context) => {
  const project = await open(context);
  const declared = variable("ours", 'default = "default"') + variable("theirs", 'default = "default"');
  await project.deploy({ versions: [live("a", { tf_vars: { ours: "given" } }, declared)] });
  await project.pushOutside(
    { "main.tf": source("a", declared) },
    { variables: [{ name: "theirs", value: "by hand" }] },
  );
  await project.declare({ versions: [live("b", { tf_vars: { thiers: "typo" } }, declared)] });
  expect((await project.stack.plan()).output).toMatch(/Error: .*Did you mean "theirs"\?/);
  const { output } = await project.deploy({ versions: [live("b", {}, declared)] });
  expect(output).toContain("keeps the stored value of theirs");
  expect(await project.values()).toEqual({ ours: "default", theirs: "by hand" });
});

test("promoting activates and unmarks, and going back builds nothing even from the archive", async (context) => {
  const project = await open(context);
  await project.deploy({ versions: [live("a"), entry("b", { name: "canary" })] });
  const [a, b] = project.state().versions;
  project.takeWrites();
  await project.deploy({ versions: [live("b")] });
  expect(project.takeWrites()).toEqual(["PATCH /templates/*/versions", "PATCH /templateversions/*"]);
  expect(project.state().active_version_id).toBe(b.id);

  await project.client.archive(a.id);
  project.takeWrites();
  expect((await project.deploy({ versions: [live("a")] })).output).toContain(
    `Reuse version ${a.name}: changed main.tf`,
  );
  expect(project.takeWrites()).toEqual([
    "POST /templateversions/*/unarchive",
    "PATCH /templates/*/versions",
    "PATCH /templateversions/*",
  ]);
});

test("keep_versions archives old versions, and a later rollback still finds them", async (context) => {
  const project = await open(context);
  const deploy = (label: string) =>
    project.deploy({ keep_versions: 0, versions: [live(label), entry("staged", { name: "staged" })] });
  await deploy("a");
  await project.pushOutside({ "main.tf": source("pipeline") });
  await deploy("b");
  const archived = async () => (await project.versions()).map((version) => version.archived);
  expect(await archived()).toEqual([true, false, false, false]);
  await deploy("a");
  expect(await archived()).toEqual([false, false, false, true]);

  await project.client.archive(project.state().versions[1].id);
  await deploy("a");
  expect(await archived()).toEqual([false, false, false, true]);
});

test("keep_versions spares a version that a workspace uses, and the plan stays empty", async (context) => {
  const project = await open(context, { standIn: {} });
  await project.deploy({ keep_versions: 0, versions: [live("a")] });
  project.sandbox.addWorkspace(project.state().active_version_id);
  await project.deploy({ keep_versions: 0, versions: [live("b")] });
  expect((await project.versions()).map((version) => version.archived)).toEqual([false, false]);
});

test("a saved plan applies from a copy of the stack directory, unless the contents differ", async (context) => {
  const project = await open(context);
  const tar = (label: string) => pack(readFiles({ "main.tf": source(label) }));
  const staged_hash = createHash("sha256").update(tar("a")).digest("hex");
  project.stack.writeFiles({ "staged.tar": tar("a") });
  await project.declare({ versions: [{ archive_file: "staged.tar", staged_hash, active: true }] });
  await project.stack.plan();

  const elsewhere = new Stack({ root: scratch(), env: project.coder.env });
  const restore = async () => {
    rmSync(elsewhere.directory, { recursive: true });
    cpSync(project.stack.directory, elsewhere.directory, {
      recursive: true,
      filter: (path) => !path.endsWith(".terraform"),
    });
    await elsewhere.init();
  };
  await restore();
  elsewhere.writeFiles({ "staged.tar": tar("tampered") });
  expect((await elsewhere.tryApply("tfplan")).output).toMatch(/Error: .*staged\.tar has changed since synth/);
  expect(await project.template()).toBeNull();

  await restore();
  await elsewhere.apply("tfplan");
  expect(await project.versions()).toHaveLength(1);
});

test("many templates share an upload, wait out the limit and plan in two requests each", async (context) => {
  const project = await open(context, { standIn: { rateLimits: { files: 12, windowMs: 3000 } } });
  const versions = [{ active: true, files: { "main.tf": source("${count.index % 60}") } }];
  await project.configure({
    resource: { codercdk_template: { it: { count: 66, name: "t${count.index}", versions } } },
  });
  project.stack.env.TF_LOG_PROVIDER = "info";
  expect((await project.stack.apply()).output).toMatch(/coder: .*upload/i);
  expect(await project.client.templates()).toHaveLength(66);
  const uploads = project.sandbox.requests.filter(
    ({ path, status }) => path.endsWith("/files") && status !== 429,
  );
  expect(uploads).toHaveLength(60);

  project.takeWrites();
  await project.expectNoChanges();
  const perTemplate = project.sandbox.requests.filter(({ path }) => !/buildinfo|entitlements/.test(path));
  expect(perTemplate).toHaveLength(2 * 66);
  expect(project.takeWrites()).toEqual([]);
});
