// A limit on the size of files stands in for a full disk: the first write is short, and the next one fails.
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { replaceFiles } from "../../ts/cli/output/files.js";
import { CLI, runCli } from "../support/cli.js";
import { scratch, writeFiles } from "../support/terraform.js";

function open() {
  const root = scratch();
  writeFiles(root, {
    "a/main.tf": "",
    "t/main.tf": "",
    "t/big.txt": randomBytes(100_000).toString("hex"),
    "out/x.tar": "good",
    "out/r.html": "good",
  });
  return root;
}

test.for([
  "pack t > x.tar",
  "diff a t --json > x.json",
  "diff a t > x.txt",
  "pack t -o out/x.tar",
  "preview t -o out/r.html",
])("%s on a full disk fails in words, and replaces no file", (line) => {
  const root = open();
  const { status, stderr } = spawnSync(
    "sh",
    ["-c", `ulimit -f 16; "$0" "$1" ${line}`, process.execPath, CLI],
    { cwd: root, encoding: "utf8" },
  );
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: Cannot write .*: file too large$/m)]);
  expect(stderr).not.toContain("    at ");
  expect(readdirSync(`${root}/out`).map((name) => readFileSync(`${root}/out/${name}`, "utf8"))).toEqual([
    "good",
    "good",
  ]);
});

test("a tree is replaced whole or not at all", () => {
  const root = open();
  const files = ["out/x.tar", "out/new/deep/file", "out/r.html/below"].map((path) => ({
    path: `${root}/${path}`,
    bytes: "new",
  }));
  expect(() => replaceFiles(files)).toThrow("not a directory");
  expect([readdirSync(`${root}/out`), readFileSync(`${root}/out/x.tar`, "utf8")]).toEqual([
    ["r.html", "x.tar"],
    "good",
  ]);
});

test("--out writes through a link, and keeps the file's mode", async () => {
  const root = open();
  symlinkSync("out/x.tar", `${root}/link.tar`);
  chmodSync(`${root}/out/x.tar`, 0o600);
  expect((await runCli(root, ["pack", "t", "-o", "link.tar"])).code).toBe(0);
  const { size, mode } = statSync(`${root}/out/x.tar`);
  expect([lstatSync(`${root}/link.tar`).isSymbolicLink(), size > 200_000, mode & 0o777]).toEqual([
    true,
    true,
    0o600,
  ]);
});
