import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratch, writeFiles } from "../../tests/support/terraform.js";
import { hashOf, randomTree, toZip } from "../../tests/support/trees.js";
import { readDirectory, throwOnErrors } from "../core/index.js";
import { openDirectory } from "./disk.js";
import { loadContents } from "./sources.js";

/** A project with a template in `t`. Links are given as path and target. */
function project(files = {}, links = {}) {
  const root = join(scratch(), "project");
  writeFiles(root, { "cdktf.json": "{}", "t/main.tf": "", "../outside/secret": "", ...files });
  for (const [path, target] of Object.entries(links))
    symlinkSync(target.replace("ROOT", root), join(root, path));
  return root;
}

function paths(root, source = {}, place = {}) {
  const contents = loadContents({ directory: "t", ...source }, { baseDirectory: root, ...place });
  throwOnErrors(contents.diagnostics);
  return contents.files.map((file) => file.path);
}

test("a directory, an archive file and base64 give one hash", () => {
  for (const seed of [1, 2, 3, 4, 5]) {
    const [root, tree] = [scratch(), randomTree(seed)];
    for (const { path, bytes, executable } of tree) {
      writeFiles(join(root, "t"), { [path.normalize("NFD")]: bytes });
      chmodSync(join(root, "t", path.normalize("NFD")), executable ? 0o700 : 0o664);
    }
    mkdirSync(join(root, "t/empty"));
    writeFileSync(join(root, "t.zip"), toZip(tree));
    const archiveBase64 = readFileSync(join(root, "t.zip"), "base64");
    for (const source of [
      { directory: "t" },
      { directory: ".", subdirectory: "t" },
      { archiveFile: "t.zip" },
      { archiveBase64 },
    ]) {
      expect(loadContents(source, { baseDirectory: root }).contentHash).toBe(hashOf(tree));
    }
  }
});

test("what is left out is neither listed nor read", () => {
  const files = [
    "t/.terraform/a/b",
    "t/.venv/a/b",
    "t/docs/a/b",
    "t/.config/keep",
    "t/.config/cache/x",
    "t/x.tfstate",
  ];
  const reader = openDirectory(
    join(project(Object.fromEntries(files.map((path) => [path, ""]))), "t"),
    undefined,
  );
  const touched = new Set();
  const watched = { ...reader };
  for (const name of ["list", "stat", "read"]) {
    watched[name] = (path, limit) => (touched.add(path), reader[name](path, limit));
  }
  readDirectory(watched, { exclude: ["docs"], include: ["**/.env"] });
  expect([...touched].sort()).toEqual(["t", "t/main.tf"]);
  const { excluded } = readDirectory(watched, { exclude: ["docs"], include: [".config/keep"] });
  expect([...touched].sort()).toEqual(["t", "t/.config", "t/.config/keep", "t/main.tf"]);
  expect(excluded.map(({ path }) => path)).toEqual([
    ".config/cache",
    ".terraform",
    ".venv",
    "docs",
    "x.tfstate",
  ]);
});

describe("links", () => {
  test("are followed inside the project, however they are spelled", () => {
    const links = { "t/a": "../shared", "t/b": "ROOT/shared/x", "t/c": "../../project/shared/x", alias: "t" };
    const root = project({ "shared/x": "", "shared/.terraform/y": "" }, links);
    expect(paths(root)).toEqual(["a/x", "b", "c", "main.tf"]);
    expect(paths(root, { directory: "alias" })).toEqual(paths(root));
  });

  test.each([
    ["gone", '"link" is dangling'],
    ["main.tf/x", '"link" is dangling'],
    ["link", '"link" makes a cycle'],
    ["..", '"link" makes a cycle'],
    ["../../outside/secret", /"link" leads outside the project ".*project"/],
    ["../hop/secret", '"link" leads outside'],
    ["../.git/config", '"link" leads to ".git/config", which is never uploaded'],
    ["../terraform.tfstate", "never uploaded"],
    ["../terraform.tfvars", "never uploaded"],
  ])("to %s are refused", (target, message) => {
    const files = { ".git/config": "", "terraform.tfstate": "", "terraform.tfvars": "" };
    expect(() => paths(project(files, { "t/link": target, hop: "../outside" }))).toThrow(message);
  });

  test("stay inside the given project, else the nearest cdktf.json, else the repository", () => {
    const root = project(
      { "../.git/HEAD": "", "../other/main.tf": "" },
      { "t/a": "../../outside", "../other/a": "../outside" },
    );
    expect(() => paths(root)).toThrow("leads outside");
    expect(paths(root, {}, { projectDirectory: join(root, "..") })).toEqual(["a/secret", "main.tf"]);
    expect(paths(root, { directory: "../other" }, { projectDirectory: root })).toEqual([
      "a/secret",
      "main.tf",
    ]);
  });

  test("work in a template that itself lies under .terraform", () => {
    const root = project({ ".terraform/m/main.tf": "" }, { ".terraform/m/copy": "main.tf" });
    expect(paths(root, { directory: ".terraform/m" })).toEqual(["copy", "main.tf"]);
  });
});

test("a pipe is reported and never opened", () => {
  const root = project({}, { "t/link": "pipe" });
  execFileSync("mkfifo", [join(root, "t/pipe"), join(root, "t/terraform.tfvars")]);
  const { excluded, diagnostics } = loadContents({ directory: "t" }, { baseDirectory: root });
  expect(diagnostics).toEqual([]);
  expect(excluded).toEqual(
    ["link", "pipe", "terraform.tfvars"].map((path) => ({ path, reason: expect.stringContaining("pipe") })),
  );
});

// Simulated, because permissions do not hold for root, who often runs tests.
test.each([
  ["read", "t/d/x", 'Cannot read "d/x": permission denied'],
  ["list", "t/d", 'Cannot read "d": permission denied'],
])("a failure to %s is an error", (method, denied, message) => {
  const reader = openDirectory(join(project({ "t/d/x": "" }), "t"), undefined);
  const failing = (path, limit) => {
    if (path === denied) throw Object.assign(new Error("EACCES"), { code: "EACCES" });
    return reader[method](path, limit);
  };
  expect(readDirectory({ ...reader, [method]: failing }).diagnostics).toMatchObject([
    { severity: "error", summary: message },
  ]);
});

// Other systems do not allow such names.
describe.runIf(process.platform === "linux")("names", () => {
  test("that differ only in normalization collide", () => {
    expect(() => paths(project({ "t/\u00e9": "", "t/e\u0301": "" }))).toThrow('collide at the path "\u00e9"');
  });

  test("that are not UTF-8 are refused unless left out", () => {
    const root = project();
    writeFileSync(Buffer.concat([Buffer.from(join(root, "t/caf")), Buffer.from([0xe9])]), "");
    expect(() => paths(root)).toThrow("not valid UTF-8");
    expect(paths(root, { exclude: ["caf*"] })).toEqual(["main.tf"]);
  });
});

test("a huge file is named without being read", () => {
  const root = project({ "t/disk.img": "" });
  truncateSync(join(root, "t/disk.img"), 5 * 2 ** 30);
  expect(() => paths(root)).toThrow(/too large[^]*5 GiB {2}"disk.img"/);
  expect(() => paths(root, { directory: "." })).toThrow(/no \.tf[^]*template's own folder/);
});

test.each([
  [{ directory: "gone" }, "directory", /Cannot read "gone": no such file/],
  [{ archiveFile: "gone.zip" }, "archiveFile", /Cannot read "gone.zip": no such file/],
  [{ directory: "cdktf.json" }, "directory", /not a directory/],
  [{ archiveFile: "t" }, "archiveFile", /is a directory/],
  [{ directory: "" }, "directory", /is empty/],
  [{ directory: "t", subdirectory: "gone" }, "subdirectory", /does not exist/],
  [{}, undefined, /exactly one/],
  [{ directory: "t", files: {} }, undefined, /exactly one/],
])("refuses %j", (source, attribute, summary) => {
  const diagnostics = [expect.objectContaining({ attribute, summary: expect.stringMatching(summary) })];
  expect(() => loadContents(source, { baseDirectory: project() })).toThrow(
    expect.objectContaining({ diagnostics }),
  );
});
