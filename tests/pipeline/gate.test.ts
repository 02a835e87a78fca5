// What stops an activation with no flag set, and what lets it through.
import { expect, onTestFinished, test } from "vitest";
import { newName } from "../../ts/engine/testing/names.js";
import { block, main, moved, parameter, resource, WHILE_RUNNING } from "../support/hcl.js";
import { writeFiles } from "../support/terraform.js";
import { createWorkspace } from "../support/workspaces.js";
import { open } from "./pipeline.js";

const [DISK, HOME] = [resource("disk"), resource("home")];
const MOVED = HOME + moved("terraform_data.disk", "terraform_data.home");
const volumes = (...keys: string[]) => resource("vol", `for_each = toset(${JSON.stringify(keys)})`);
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const acceptances = (text: string) => [...text.matchAll(/--accept '?([^\s']+@\w+)/g)].map((it) => it[1]);

/** Version v1, with one workspace on it. */
async function inhabited(blocks = DISK, standIn?) {
  const it = await open(standIn);
  await it.seed(main(blocks), { name: "v1" });
  const workspace = await createWorkspace(it.coder, (await it.active()).id);
  onTestFinished(workspace.remove);
  const attempt = async (blocks: string, ...flags: string[]) => {
    it.checkout(main(blocks));
    const { code, stdout, stderr } = await it.run("push", it.name, "-d", "t", "--json", ...flags);
    return { code, stderr, ...JSON.parse(stdout) };
  };
  return { ...it, workspace, attempt };
}

test("a renamed disk is refused, and goes live with the advised block", async () => {
  const it = await inhabited();
  const refused = await it.withoutWrites(() =>
    it.attempt(HOME, "--silence", "warnings,workspace-loses-data"),
  );
  expect([refused.code, codes(refused)]).toEqual([1, ["workspace-loses-data"]]);
  expect(refused.stderr).toMatch(/moved \{[^]*--accept resource-destroyed:terraform_data\.disk@\w{8}\n/);
  expect(await it.attempt(MOVED)).toMatchObject({ code: 0, active: true, diagnostics: [] });
});

test("a template with no workspaces, or only a test's leftover, is never stopped by a risk", async () => {
  const it = await open({});
  await it.seed(main(DISK), { name: "v1" });
  it.checkout(main(HOME));
  expect(await it.push()).toMatchObject({ active: true, diagnostics: [] });
  it.sandbox.addWorkspace((await it.active()).id, { name: newName(0) });
  it.checkout(main(DISK));
  expect(await it.push()).toMatchObject({ active: true, diagnostics: [] });
});

test("a workspace whose update failed is judged from its last success too", async () => {
  const it = await inhabited();
  const size = parameter("size", 'default = "s"', "mutable = true");
  const onlySmall = block(
    "precondition",
    'condition = data.coder_parameter.size.value == "s"',
    'error_message = "No."',
  );
  await it.seed(main(HOME, size, resource("machine", WHILE_RUNNING, block("lifecycle", onlySmall))), {
    name: "v2",
  });
  expect((await it.workspace.build("start", (await it.active()).id, { size: "l" })).job.status).toBe(
    "failed",
  );

  expect(codes(await it.attempt(HOME + size))).toContain("workspace-loses-data");
  expect(await it.attempt(MOVED + size)).toMatchObject({ code: 0, active: true });
});

test("an acceptance lets no later loss through, and is named once it matches nothing", async () => {
  const it = await inhabited(volumes("cache", "home"), {});
  const [accept] = acceptances((await it.attempt(volumes("home"))).stderr);
  expect(await it.attempt(volumes("home"), "--accept", accept)).toMatchObject({
    active: true,
    diagnostics: [{ code: "risk-accepted" }],
  });
  for (const flags of [[], ["--accept", accept]]) {
    const later = await it.attempt(volumes("other"), ...flags);
    expect([later.code, codes(later)[0]]).toEqual([1, "workspace-loses-data"]);
  }
  const misspelt = await it.attempt(`${volumes("home")}# News\n`, "--accept", "resource-destroyed:nothing");
  expect([misspelt.code, codes(misspelt)]).toEqual([0, expect.arrayContaining(["accept-unused"])]);
});

test("a run that only finishes an activation's marks needs no acceptance", async () => {
  const it = await inhabited(DISK, {});
  it.sandbox.inject({
    kind: "reply",
    status: 403,
    body: { message: "No." },
    method: "PATCH",
    path: "/templateversions/",
  });
  const accepted = await it.attempt(HOME, "--accept", "resource-destroyed:terraform_data.disk");
  expect([accepted.active, codes(accepted)]).toEqual([true, ["risk-accepted", "mark-unwritten"]]);
  expect(await it.attempt(HOME)).toMatchObject({ code: 0, diagnostics: [] });
  expect((await it.active()).message).toBe("");
});

test("one template's acceptance is its own", async () => {
  const it = await open({});
  for (const name of ["one", "two"]) {
    const id = await it.seed(main(DISK), {}, { name });
    it.sandbox.addWorkspace((await it.client.template(id)).active_version_id);
    writeFiles(`${it.root}/all/${name}`, main(HOME));
  }
  const pushAll = async (...flags: string[]) => {
    const { stdout, stderr } = await it.run("push", "--all", "all", "--json", ...flags);
    return { stderr, statuses: JSON.parse(stdout).templates.map(({ status }) => status) };
  };
  const shared = await pushAll("--accept", "resource-destroyed:terraform_data.disk");
  expect([shared.statuses, shared.stderr]).toEqual([
    ["failed", "failed"],
    expect.stringContaining("fits 2 templates"),
  ]);

  // The test sees the same loss, and lets it through too.
  const own = await pushAll("--test", "--accept", acceptances(shared.stderr)[0]);
  expect(own.statuses).toEqual(["published", "failed"]);
  expect(own.stderr).toContain("one: accepted: 1 workspace would lose data");
});

test("the gate is measured again after a test", async () => {
  const it = await open({});
  await it.seed(main(DISK), { name: "v1" });
  const during = { kind: "hold", method: "POST", path: "/users/me/workspaces" } as const;
  const push = await it.pushThrough(during, main(HOME), "--test", "--no-upgrade");
  it.sandbox.addWorkspace((await it.active()).id);
  expect(await push.finish()).toMatchObject({ code: 1, diagnostics: [{ code: "workspace-loses-data" }] });
  expect((await it.active()).name).toBe("v1");
});

test("a rollback past a moved block is refused, with advice that can be followed", async () => {
  const it = await inhabited();
  await it.attempt(MOVED);
  await it.workspace.build("start", (await it.active()).id);
  const { code, stderr } = await it.withoutWrites(() => it.run("rollback", it.name, "-y"));
  expect([code, stderr]).toEqual([1, expect.stringContaining("Go forward instead")]);
  expect(stderr).not.toContain("moved {");
  expect((await it.json("rollback", it.name, "--accept", acceptances(stderr)[0])).version.name).toBe("v1");
});

test("a version that failed its test is activated only with a pass or --force", async () => {
  const it = await open();
  await it.seed(main(DISK), { name: "v1" });
  it.checkout(
    main(DISK, resource("machine", WHILE_RUNNING, block('provisioner "local-exec"', 'command = "exit 1"'))),
  );
  await it.push("--name", "v2", "--activate=false");
  expect((await it.run("test", it.name, "v2")).code).toBe(1);
  for (const command of [
    ["promote", it.name, "v2"],
    ["push", it.name, "-d", "t"],
  ])
    expect((await it.withoutWrites(() => it.run(...command))).stderr).toContain("has not passed its test");
  expect((await it.json("promote", it.name, "v2", "--force")).changed).toBe(true);
});
