// Versions read back from Coder: as a source, and by pull.
import { execFileSync } from "node:child_process";
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI } from "../support/cli.js";
import { writeFiles } from "../support/terraform.js";
import { tarEntry } from "../support/trees.js";
import { open, source, variable } from "./pipeline.js";

const DECLARED =
  variable("image", 'default = "ubuntu"') +
  variable("size", 'default = "s"') +
  variable("password", 'sensitive = true\n  default = "default-hunter2"');

const folder = (path: string) => tarEntry({ path, type: "Directory", mode: 0o755 });
const file = (path: string, text = "", mode = 0o644) => tarEntry({ path, mode }, Buffer.from(text));

test("inspect, diff, pack and preview read a version, and mask its secrets", async () => {
  const it = await open();
  const variables = Object.entries({ image: "debian", password: "given-hunter2" }).map(([name, value]) => ({
    name,
    value,
  }));
  const withValues = [
    file("main.tf", source("a", DECLARED)),
    file("terraform.tfvars", 'password = "file-hunter2"\n'),
  ];
  await it.seed(Buffer.concat(withValues), { name: "v1", variables });
  await it.seed({ "main.tf": source("b", DECLARED) }, { name: "v2" });
  const [first, active] = [`coder:default/${it.name}@v1`, `coder:${it.name}`];

  const inspected = await it.json("inspect", active);
  expect(inspected.variables).toMatchObject([
    { name: "image", value: "debian", origin: "given" },
    { name: "password", value: null },
    { name: "size", value: "s", origin: "default" },
  ]);
  await it.run("pack", active, "-o", "v2.tar");
  expect((await it.json("inspect", "v2.tar")).contentHash).toBe(inspected.contentHash);

  // Neither a value that is carried over nor one that equals the default is a change.
  it.checkout({ "main.tf": source("b", DECLARED), "terraform.tfvars": 'size = "s"\n' });
  expect(await it.json("diff", active, "t", "--exit-code")).toMatchObject({
    publishes: false,
    files: [],
    variables: [],
  });
  expect(await it.push("--dry-run")).toMatchObject({ changed: false });
  writeFiles(it.root, { "t/terraform.tfvars": 'image = "arch"\npassword = "local-hunter2"\n' });
  const changed = await it.json("diff", active, "t");
  expect(changed).toMatchObject({
    publishes: true,
    variables: [{ before: { value: "debian" }, after: { value: "arch" } }, { name: "password" }],
    diagnostics: [{ code: "secret-not-compared" }],
  });

  const shown = await Promise.all([
    it.run("inspect", first),
    it.run("diff", first, active),
    it.run("diff", first, "t", "--markdown"),
    it.run("preview", first, "t", "--out", "report.html"),
  ]);
  expect(shown.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
  expect(shown[1].stdout).toContain('-password = "(sensitive)"');
  const page = readFileSync(join(it.root, "report.html"), "utf8");
  const embedded = [...page.matchAll(/"\$base64":"([^"]*)"/g)].map(([, text]) => atob(text)).join("\n");
  expect(embedded).toContain('input = "a"');
  expect(JSON.stringify([inspected, changed, shown]) + page + embedded).not.toContain("hunter2");
});

test("a version that cannot be had is named", async () => {
  const it = await open({});
  await it.seed({ "main.tf": source("a") });
  const member = { env: { CODER_SESSION_TOKEN: it.sandbox.tokens.alice } };
  const results = await Promise.all([
    it.run("inspect", "coder:"),
    it.run("inspect", `coder:${it.name}@`),
    it.run("pull", it.name, "--version", "v9"),
    it.start(["pull", it.name], member).done,
  ]);
  expect(results.map(({ code, stderr }) => `${code} ${stderr}`)).toEqual(
    ['no template ""', 'no version ""', 'no version "v9"', "cannot be read"].map((text) =>
      expect.stringMatching(`^1 .*${text}`),
    ),
  );
});

test("pull keeps executable bits, and prints the flags with which a push is unchanged", async () => {
  const it = await open();
  const entries = [file("main.tf", source("a")), folder("bin/"), file("bin/run", "#!/bin/sh\r\n", 0o700)];
  await it.seed(Buffer.concat([...entries, folder(".config/"), file(".config/.a"), file("bin/.it's [*] ")]));
  const { stdout } = await it.run("pull", it.name);
  const runs = (path: string) => (statSync(join(it.root, it.name, path)).mode & 0o100) !== 0;
  expect([runs("bin/run"), runs("main.tf")]).toEqual([true, false]);

  const flags = /pass: (.*)/.exec(stdout)![1];
  const hashWith = (words: string) =>
    JSON.parse(
      `${execFileSync("sh", ["-c", `"$0" "$1" inspect ${it.name} --json ${words}`, process.execPath, CLI], { cwd: it.root })}`,
    ).contentHash;
  const { version, include } = await it.json("pull", it.name, "other", "--version", "latest");
  expect(include).toHaveLength(2);
  expect([hashWith(flags) === version.contentHash, hashWith("") === version.contentHash]).toEqual([
    true,
    false,
  ]);
});

test("pull writes over nothing without --force, and never outside its target", async () => {
  const it = await open({});
  const entries = [
    file("a.txt", "new"),
    file("main.tf", source("a")),
    folder("sub/"),
    file("sub/b.txt", "new"),
  ];
  const link = tarEntry({ path: "link", type: "SymbolicLink", linkpath: "../outside" });
  await it.seed(Buffer.concat([...entries, link, folder(".git/"), file(".git/config", "new")]));
  const at = (path: string) => join(it.root, path);
  const read = (path: string) => readFileSync(at(path), "utf8");
  writeFiles(it.root, { "outside/mine.txt": "mine", "t/notes.txt": "mine" });
  symlinkSync("../outside/mine.txt", at("t/a.txt"));
  linkSync(at("outside/mine.txt"), at("t/main.tf"));

  expect(await it.run("pull", it.name, "t")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("overwritten: a.txt, main.tf"),
  });
  expect(existsSync(at("t/sub"))).toBe(false);
  const { excluded, diagnostics } = await it.json("pull", it.name, "t", "--force");
  expect([excluded, diagnostics]).toMatchObject([
    [{ path: "link" }, { path: ".git/config" }],
    [{ code: "not-reproducible" }],
  ]);
  expect(readdirSync(at("t")).sort()).toEqual(["a.txt", "main.tf", "notes.txt", "sub"]);
  expect([read("t/a.txt"), read("t/notes.txt"), read("outside/mine.txt")]).toEqual(["new", "mine", "mine"]);

  mkdirSync(at("linked"));
  symlinkSync("../outside", at("linked/sub"));
  expect(await it.run("pull", it.name, "linked", "--force")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("is a link"),
  });
  expect([readdirSync(at("outside")), readdirSync(at("linked"))]).toEqual([["mine.txt"], ["sub"]]);

  const { id } = await it.active();
  it.sandbox.state.versions.get(id)!.job.file.bytes = Buffer.concat([...entries, file("../escaped.txt")]);
  expect((await it.run("pull", it.name, "fresh")).code).toBe(1);
  expect([existsSync(at("escaped.txt")), existsSync(at("fresh"))]).toEqual([false, false]);
});
