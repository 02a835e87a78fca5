import { expect, test } from "vitest";
import { BROKEN, open, source, variable } from "./pipeline.js";

const DECLARED = variable("size", 'default = "s"') + variable("same", 'default = "x"');

test("a staged version is promoted, rolled back and pruned", async () => {
  const it = await open();
  await it.seed({ "main.tf": source("a", DECLARED) }, { name: "v1", message: "First\x1b[2J\nand more" });
  await it.seed({ "main.tf": source("b", BROKEN) }, { name: "bad" });
  it.checkout({ "main.tf": source("c", DECLARED) });
  const stage = () => it.push("--name", "v2", "--var", "size=l", "--activate=false");
  const staged = await stage();
  expect([staged.active, (await it.active()).name]).toEqual([false, "v1"]);
  expect(await it.withoutWrites(stage)).toMatchObject({ changed: false, version: staged.version });

  expect(await it.json("promote", it.name, "v2")).toMatchObject({
    changed: true,
    version: staged.version,
    previousVersion: { name: "v1" },
    variables: ["size"],
  });
  await it.withoutWrites(async () => {
    expect(await it.json("promote", it.name, staged.version.id)).toMatchObject({ changed: false });
    expect((await it.run("promote", it.name, "bad")).stderr).toContain("its build is failed");
    expect((await it.run("promote", it.name, "v9")).stderr).toContain("newest first: v2, bad, v1");
    expect((await it.run("rollback", it.name, "--dry-run")).stdout).toContain("Would activate version v1");
  });

  const { stdout } = await it.run("versions", it.name);
  expect(stdout).toMatch(/^NAME.*\nv2 +active .*\nbad +failed .*\nv1 +previous .* First\\x1b\[2J\n$/);

  const back = await it.run("rollback", it.name);
  expect(back.stderr).toMatch(/Chose v1.*\n.*may revert: size\.\n/);
  expect([back.code, await it.values()]).toEqual([0, { size: "s", same: "x" }]);
  expect(await it.run("rollback", it.name)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no older version"),
  });

  const planned = await it.withoutWrites(() => it.json("prune", it.name, "--keep", "1", "--dry-run"));
  expect(planned.archived).toMatchObject([{ name: "bad" }]);
  expect((await it.json("prune", it.name, "--keep=0")).archived).toMatchObject([
    { name: "v2" },
    { name: "bad" },
  ]);
  expect((await it.json("versions", it.name)).versions).toMatchObject([{ name: "v1", active: true }]);
  expect((await it.json("versions", it.name, "--include-archived", "--limit=1")).versions).toMatchObject([
    { ...staged.version, archived: true, active: false, status: "succeeded" },
  ]);

  expect((await it.json("promote", it.name, "v2")).steps).toMatchObject([
    { kind: "unarchive" },
    { kind: "activate" },
  ]);
  expect((await it.active()).name).toBe("v2");
});

test("prune leaves the versions that workspaces use, and needs a count", async () => {
  const it = await open({});
  for (const name of ["v1", "v2", "v3"]) await it.seed({ "main.tf": source(name) }, { name });
  it.sandbox.addWorkspace((await it.versions())[0].id);
  expect((await it.run("prune", it.name, "--keep", "0")).stdout).toBe(
    `Archived 1 version of ${it.name}: v2. Kept, because in use: v1.\n`,
  );
  expect(await it.json("prune", it.name, "--keep", "0")).toMatchObject({
    changed: false,
    inUse: [{ name: "v1" }],
  });
  for (const flags of [[], ["--keep", ""], ["--keep", "-1"]])
    expect((await it.run("prune", it.name, ...flags)).code).toBe(2);
});

test("going back names the secrets, whose values cannot be compared", async () => {
  const it = await open({});
  const files = { "main.tf": source("a", variable("password", "sensitive = true")) };
  for (const value of ["old", "new"]) await it.seed(files, { variables: [{ name: "password", value }] });
  expect((await it.json("rollback", it.name)).variables).toEqual(["password"]);
});

test("a refused activation fails the command", async () => {
  const it = await open({});
  for (const name of ["v1", "v2"]) await it.seed({ "main.tf": source(name) }, { name });
  const { code, stdout } = await it.start(["rollback", it.name], {
    env: { CODER_SESSION_TOKEN: it.sandbox.tokens.alice },
  }).done;
  expect([code, stdout, (await it.active()).name]).toEqual([1, "", "v2"]);
});
