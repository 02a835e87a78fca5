// What makes one commit one tree: bundled modules, line ends, and the modes in Git's index.
import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { pack, readArchive, readFiles } from "../../ts/core/index.js";
import { loadContents } from "../../ts/engine/sources.js";
import { block } from "../support/hcl.js";
import { scratch, writeFiles } from "../support/terraform.js";

const call = (source: string, name = "m") => block(`module "${name}"`, `source = "${source}"`);
const texts = ({ files }) =>
  Object.fromEntries(files.map(({ path, bytes }) => [path, Buffer.from(bytes).toString()]));

function load(files, options = {}, root = scratch()) {
  writeFiles(root, { "cdktf.json": "{}", ...files });
  return loadContents({ directory: "templates/a", ...options }, { baseDirectory: root });
}

describe("a module outside the template", () => {
  const PROJECT = {
    "templates/a/main.tf": `\uFEFF# é\r\n${call("../../modules/x")}${call("./inner", "n")}`,
    "templates/a/inner/main.tf.json": '{"module": {"m": {"source": "../../common"}}}',
    "templates/common/main.tf": call("../../modules/y"),
    "modules/x/main.tf": call("../y") + call("./deep", "n"),
    "modules/x/deep/main.tf": call("../../../templates/a/inner"),
    "modules/x/terraform.tfvars": 'key = "private"',
    "modules/x/.terraform/litter": "",
    "modules/y/main.tf": "",
    "modules/unused/main.tf": "",
  };

  test("is bundled with those that it calls, and only the sources that must change do", () => {
    const contents = load(PROJECT);
    expect(contents.diagnostics).toEqual([]);
    expect(texts(contents)).toEqual({
      "_shared/common/main.tf": call("../modules/y"),
      "_shared/modules/x/deep/main.tf": call("../../../../inner"),
      "_shared/modules/x/main.tf": PROJECT["modules/x/main.tf"],
      "_shared/modules/y/main.tf": "",
      "inner/main.tf.json": '{"module": {"m": {"source": "../_shared/common"}}}',
      "main.tf": `\uFEFF# é\r\n${call("./_shared/modules/x")}${call("./inner", "n")}`,
    });
    expect(contents.adjusted).toContainEqual(
      expect.objectContaining({ path: "_shared/modules/x", from: "../../modules/x" }),
    );
  });

  test("has one hash from a folder, a file map, an archive and its own upload", () => {
    const contents = load(PROJECT);
    const root = scratch();
    writeFiles(root, PROJECT);
    const subdirectory = "templates/a";
    const others = [
      readFiles(PROJECT, { subdirectory }),
      readArchive(execFileSync("tar", ["-cz", "."], { cwd: root }), { subdirectory }),
      readArchive(pack(contents)),
      readFiles(texts(contents)),
    ];
    expect(others.map((it) => it.contentHash)).toEqual(Array(4).fill(contents.contentHash));
  });

  test("never takes the place of other files", () => {
    const files = {
      "templates/a/main.tf": call("../x") + call("../../x", "n"),
      "templates/a/_shared/x/own.txt": "",
      "templates/x/main.tf": "# near",
      "x/main.tf": "# far",
    };
    expect(texts(load(files))).toMatchObject({
      "_shared/x/own.txt": "",
      "_shared-2/x/main.tf": "# near",
      "_shared-3/x/main.tf": "# far",
    });
  });

  test.for(["../../../outside", "../../link", "../absent", "../", "../../.terraform/m"])(
    "%s is refused",
    (source) => {
      const expected = source === "../absent" ? "module-not-uploaded" : "module-outside-template";
      const top = scratch();
      writeFiles(top, { "outside/main.tf": "", "project/.terraform/m/main.tf": "" });
      symlinkSync("../outside", join(top, "project/link"));
      const { files, diagnostics } = load({ "templates/a/main.tf": call(source) }, {}, join(top, "project"));
      expect([files.length, diagnostics.map(({ code }) => code)]).toEqual([1, [expected]]);
    },
  );

  test("counts towards the size limit", () => {
    const files = { "templates/a/main.tf": call("../x"), "templates/x/big": "x".repeat(2 ** 20) };
    expect(load(files).diagnostics.map(({ code }) => code)).toEqual(["too-large"]);
  });
});

test("lineEndings evens out text, and nothing else", () => {
  const files = (end: string) => ({
    "main.tf": `locals {}${end}`,
    "run.sh": `a${end}b\rc`,
    binary: "\0\r\n",
  });
  const evened = readFiles(files("\r\n"), { lineEndings: "lf" });
  expect([evened.contentHash, evened.adjusted!.map(({ path }) => path)]).toEqual([
    readFiles(files("\n")).contentHash,
    ["main.tf", "run.sh"],
  ]);
  expect(texts(readFiles(files("\r\n")))).toEqual(files("\r\n"));
});

describe("in a checkout whose file system", () => {
  function checkout() {
    const root = scratch();
    const git = (...args: string[]) => execFileSync("git", args, { cwd: root });
    writeFiles(root, { "templates/a/main.tf": "", "templates/a/é.sh": "" });
    chmodSync(join(root, "templates/a/é.sh"), 0o755);
    symlinkSync("main.tf", join(root, "templates/a/link"));
    git("init", "--quiet");
    git("add", "--all");
    const read = () => load({}, {}, root);
    return {
      git,
      read,
      hash: read().contentHash,
      chmod: (path: string, mode: number) => chmodSync(join(root, path), mode),
      root,
    };
  }

  test.for([
    ["calls no file executable", 0o644],
    ["calls every file executable", 0o755],
  ] as const)("%s, Git's index says which are", ([, mode]) => {
    const { git, read, hash, chmod } = checkout();
    git("config", "core.fileMode", "false");
    for (const path of [".git/HEAD", "templates/a/main.tf", "templates/a/é.sh"]) chmod(path, mode);
    expect(read().contentHash).toBe(hash);
  });

  test("has no links, one that became text is an error", () => {
    const { git, read, root } = checkout();
    git("config", "core.symlinks", "false");
    rmSync(join(root, "templates/a/link"));
    git("checkout", "--", ".");
    expect(read().diagnostics).toMatchObject([
      { code: "link-as-text", detail: expect.stringContaining("core.symlinks") },
    ]);
  });
});
