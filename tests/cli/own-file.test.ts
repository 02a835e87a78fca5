// The commands that read a template's own file.
import { expect, test } from "vitest";
import { pack, readFiles } from "../../ts/core/index.js";
import { open } from "../pipeline/pipeline.js";
import { DISK, openFleet } from "../rollout/fleet.js";
import { main, parameter, resource } from "../support/hcl.js";
import { writeFiles } from "../support/terraform.js";

const OWN = ".cdktf-coder.yaml";
const LOSS = "resource-destroyed:terraform_data.disk";

test("push takes its organization, tags and test from the file, and flags win", async () => {
  const it = await open({ provisioners: [{}, { pool: "a", gpu: "1" }, { pool: "b", gpu: "1" }] });
  const own =
    "organization: research\nprovisionerTags: { pool: a, gpu: 1 }\ntest:\n  parameters: { team: 007 }\n";
  const sent = () =>
    it.sandbox.requests
      .filter(({ path }) => path.endsWith("/me/workspaces"))
      .map(({ body }) => JSON.parse(body).rich_parameter_values);
  it.checkout({ ...main(parameter("team")), [OWN]: own });

  const byFlags = await it.push("--org=default", "--provisioner-tag=pool=b", "--parameter=team=flag");
  expect([byFlags.template.organizationId, (await it.active()).job.tags]).toMatchObject([
    it.coder.organizationId,
    { pool: "b", gpu: "1" },
  ]);
  expect(sent()).toEqual([[{ name: "team", value: "flag" }]]);
  expect(byFlags.version.contentHash).toBe(readFiles(main(parameter("team"))).contentHash);
  await it.json("test", `default/${it.name}`, "-d", "t");
  expect(sent()[1]).toEqual([{ name: "team", value: "007" }]);

  const byFile = await it.push("--no-test", "--provisioner-tag=-");
  const { id } = it.sandbox.state.organizations.research;
  expect(byFile).toMatchObject({ created: true, test: null, template: { organizationId: id } });
  expect((await it.json("impact", it.name, "-d", "t")).template.organizationId).toBe(id);
});

test("a broken file stops its own template before any write, and one in an archive is not read", async () => {
  const it = await open({});
  writeFiles(it.root, { "all/a/main.tf": "", [`all/a/${OWN}`]: "\nacept: []", "all/b/main.tf": "" });
  const { code, stdout } = await it.run("push", "--all", "all", "--json");
  expect([code, JSON.parse(stdout).templates]).toMatchObject([
    1,
    [
      { name: "a", diagnostics: [{ location: { file: `all/a/${OWN}`, line: 2 } }] },
      { name: "b", created: true },
    ],
  ]);

  const contents = readFiles({ "main.tf": "", own: "test: true" });
  const files = contents.files.map((file) => (file.path === "own" ? { ...file, path: OWN } : file));
  writeFiles(it.root, { "t.tar": pack({ ...contents, files }) });
  expect(await it.json("push", "b", "-d", "t.tar", "--include=.*")).toMatchObject({
    changed: false,
    diagnostics: [{ code: "own-file-ignored" }],
  });
});

test("its accept lets a version go live, and only rollout.accept lets a rollout destroy a disk", async (context) => {
  const it = await openFleet(context, [DISK], { standIn: {} });
  const workspace = await it.workspace("alice", "a");
  const folder = `templates/${it.name}`;
  const write = (own: string) =>
    writeFiles(`${it.root}/${folder}`, { ...main(resource("home")), [OWN]: own });

  write("");
  expect((await it.json("impact", it.name, "-d", folder)).causes).toMatchObject([{ accepted: false }]);
  write(`accept: [${LOSS}]`);
  expect((await it.json("impact", it.name, "-d", folder)).causes).toMatchObject([{ accepted: true }]);
  const pushed = await it.json("push", "--all", "templates", "--name=v2", "--rollout");
  expect([pushed.code, pushed.templates[0].rollout.counts.skipped, await workspace.state()]).toEqual([
    0,
    1,
    "stopped v1",
  ]);

  write(`rollout:\n  accept: [${LOSS}]\n  search: owner:bob`);
  expect(await it.rollout()).toMatchObject({
    workspaces: [],
    stderr: expect.stringContaining(`Using ${folder}/${OWN}`),
  });
  expect((await it.rollout("--search=owner:alice", "--dry-run")).results).toEqual({ a: "updated" });
  expect((await it.json("rollout", "--all", "--search=owner:alice", "--dry-run")).counts.updated).toBe(1);

  write(`rollout:\n  accept: [${LOSS}]\n  serch: owner:bob`);
  for (const all of [["--all"], ["--all", "templates"], ["--all", "-d", "templates"]])
    expect(await it.withoutWrites(() => it.json("rollout", ...all))).toMatchObject({
      code: 1,
      templates: [],
    });

  write(`rollout:\n  accept: [${LOSS}]`);
  await it.json("push", it.name, "-d", folder, "--rollout");
  expect(await workspace.state()).toBe("stopped v2");
});
