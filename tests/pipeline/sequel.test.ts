// What follows an activation.
import { expect, test } from "vitest";
import { main, options, parameter, resource } from "../support/hcl.js";
import { writeFiles } from "../support/terraform.js";
import { open } from "./pipeline.js";

const edition = (text: string) => main(resource("disk"), `# ${text}\n`);

/** Version v1 with two stopped workspaces, and an edit in the checkout. */
async function fleet() {
  const it = await open({});
  await it.seed(edition("one"), { name: "v1" });
  for (const owner of ["alice", "bob"] as const)
    it.sandbox.addWorkspace((await it.active()).id, { owner, isStopped: true });
  it.checkout(edition("two"));
  const owner = Object.values(it.sandbox.state.users).find(({ role }) => role === "owner")!;
  const running = () => [...it.sandbox.state.workspaces].map(({ builds: [latest] }) => latest.version.name);
  return { ...it, asOwner: ["--token", owner.token], running };
}

test("an activation names the workspaces that it leaves behind, and the command that moves them", async () => {
  const it = await fleet();
  expect((await it.push()).stderr).toContain(
    `2 workspaces are left on other versions. \`cdktf-coder rollout ${it.name}\``,
  );
  expect((await it.push()).stderr).not.toContain("left on");
  expect((await it.json("rollback", it.name)).stderr).not.toContain("left on");
});

test("push --rollout moves them, and rollback --rollout moves them back", async () => {
  const it = await fleet();
  const dry = await it.withoutWrites(() => it.push("--rollout", "--dry-run", ...it.asOwner));
  expect(dry.rollout).toBeNull();
  expect((await it.push("--name", "v2", "--rollout", ...it.asOwner)).rollout.counts.updated).toBe(2);
  expect(it.running()).toEqual(["v2", "v2"]);
  expect((await it.run("rollback", it.name, "--rollout", ...it.asOwner)).stdout).toMatch(
    /^Activated version v1.*\n2 workspaces: 2 updated/,
  );
  expect(it.running()).toEqual(["v1", "v1"]);
  expect(await it.withoutWrites(() => it.push("--rollout", ...it.asOwner))).toMatchObject({
    active: false,
    rollout: null,
  });
});

test("a summary says what a rollout can answer, and advises nothing that is done or concerns nobody", async () => {
  const it = await open({});
  const choice = (name: string, ...values: string[]) =>
    parameter(name, 'default = "new"', "mutable = true", options("new", ...values));
  await it.seed(main(choice("image", "old"), choice("size", "old")), { name: "v1" });
  it.sandbox.addWorkspace((await it.active()).id, { values: { image: "old" } });
  it.checkout(main(choice("image"), choice("size")));

  const plain = (await it.push("--dry-run")).stderr;
  expect(plain).toMatch(/\nRisks\n[^]*A rollout can answer for them, with --answer image=VALUE\./);
  expect(plain).toMatch(/no workspace has this today.*\n.*"size".*\n\n/);
  const answered = (await it.push("--dry-run", "--rollout", "--answer=image=new")).stderr;
  expect(answered).toMatch(/"image".*\n +This run's rollout is given an answer for them\.\n +note/);

  await it.push("--name=v2", "--activate=false");
  expect((await it.json("promote", it.name, "v2")).stderr).toMatch(
    /\nTake care: .*would need an answer.*"image"/,
  );
});

test("push --all --rollout rolls out an unchanged template too", async () => {
  const it = await fleet();
  await it.push("--name", "v2");
  writeFiles(`${it.root}/all/${it.name}`, edition("two"));
  const { templates } = await it.json("push", "--all", "all", "--rollout", ...it.asOwner);
  expect(templates).toMatchObject([{ status: "unchanged", rollout: { counts: { updated: 2 } } }]);
});

test("a token that may not build others' workspaces is refused before anything is published", async () => {
  const it = await fleet();
  const { code, stderr } = await it.withoutWrites(() => it.run("push", it.name, "-d", "t", "--rollout"));
  expect([code, stderr]).toEqual([1, expect.stringContaining("may not build other people's workspaces")]);
  expect((await it.run("push", it.name, "-d", "t", "--rollout", "--activate=false")).code).toBe(2);
});
