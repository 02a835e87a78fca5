// What other programs make of the tar that is uploaded.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pack, readArchive } from "../../ts/core/index.js";
import { loadContents } from "../../ts/engine/sources.js";
import { cleanEnvironment, scratch, writeFiles } from "../support/terraform.js";
import { hashOf, randomTree, toTar } from "../support/trees.js";

function run(program, args, cwd, input?) {
  const env = { ...cleanEnvironment(cwd), LC_ALL: "C.UTF-8" };
  return execFileSync(program, args, { cwd, env, input, encoding: "utf8" });
}

function unpack(program, contents) {
  const folder = scratch();
  run(program, ["-xf", "-"], folder, pack(contents));
  return folder;
}

test.each(["tar", "bsdtar"])("%s unpacks any tree as it was", (program) => {
  for (let seed = 0; seed < 25; seed++) {
    const folder = unpack(program, readArchive(toTar(randomTree(seed))));
    const files = readdirSync(folder, { recursive: true }).flatMap((path) => {
      const stats = statSync(join(folder, path));
      const executable = (stats.mode & 0o100) !== 0;
      return stats.isFile()
        ? [{ path: path.normalize(), bytes: readFileSync(join(folder, path)), executable }]
        : [];
    });
    expect(hashOf(files), `seed ${seed}`).toBe(hashOf(randomTree(seed)));
  }
});

const USES_COMMON =
  'module "common" {\n  source = "./common"\n}\noutput "image" {\n  value = module.common.image\n}\n';

function repository() {
  const root = scratch();
  writeFiles(root, {
    "cdktf.json": "{}",
    "modules/common/main.tf": 'output "image" {\n  value = file("${path.module}/image.txt")\n}\n',
    "modules/common/image.txt": "ubuntu:22.04",
    "templates/a/main.tf": USES_COMMON,
    "templates/b/main.tf": `# b\n${USES_COMMON}`,
    "templates/c/main.tf": 'output "image" {\n  value = "alpine"\n}\n',
  });
  for (const name of ["a", "b"]) symlinkSync("../../modules/common", join(root, "templates", name, "common"));
  const load = (name) => loadContents({ directory: `templates/${name}` }, { baseDirectory: root });
  return { root, load };
}

test("Terraform validates a template whose shared module came through a link", () => {
  const contents = repository().load("a");
  expect(contents.diagnostics).toEqual([]);
  const folder = unpack("tar", contents);
  run("terraform", ["init"], folder);
  expect(JSON.parse(run("terraform", ["validate", "-json"], folder))).toMatchObject({ valid: true });
});

test("editing a shared module changes exactly the templates that use it", () => {
  const { root, load } = repository();
  const before = Object.fromEntries(["a", "b", "c"].map((name) => [name, load(name).contentHash]));
  writeFiles(root, { "modules/common/image.txt": "ubuntu:24.04" });
  expect(["a", "b", "c"].filter((name) => load(name).contentHash !== before[name])).toEqual(["a", "b"]);
});

test("an archive of the repository gives the hash of its checkout", () => {
  const { root, load } = repository();
  const archiveFile = join(scratch(), "repository.tgz");
  run("tar", ["-czf", archiveFile, "."], root);
  const contents = loadContents({ archiveFile, subdirectory: "templates/b" }, { baseDirectory: root });
  expect(contents.contentHash).toBe(load("b").contentHash);
});
