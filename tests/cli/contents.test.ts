import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readArchive } from "../../ts/core/index.js";
import { startCli } from "../pipeline/pipeline.js";
import { runCli } from "../support/cli.js";
import { scratch, writeFiles } from "../support/terraform.js";

const MAIN = `variable "image" { default = "ubuntu" }
variable "cpus" { type = number }
variable "region" {}
variable "token" { sensitive = true }
`;

function template(files = {}) {
  const root = scratch();
  const values = 'cpus = 4\ntoken = "hunter2"\n';
  writeFiles(join(root, "t"), {
    "main.tf": MAIN,
    "run.sh": "true\n",
    ".env": "",
    "terraform.tfvars": values,
    ...files,
  });
  return root;
}

describe("the command line", () => {
  test("has an example in every help", async () => {
    const root = scratch();
    const help = await runCli(root, ["--help"]);
    const commands = [...help.stdout.split("Commands:")[1].matchAll(/^ {2}(?!help|cdktf-coder)([a-z]+) /gm)];
    expect(commands.map(([, name]) => name)).toEqual(expect.arrayContaining(["inspect", "pack"]));
    for (const [, name] of commands) {
      expect(await runCli(root, [name, "--help"])).toMatchObject({
        code: 0,
        stdout: expect.stringContaining(`  cdktf-coder ${name}`),
      });
    }
  });

  test.each([
    [[], "Usage:"],
    [["inspct"], "Did you mean inspect?"],
    [["inspect"], "missing required argument"],
    [["inspect", "t", "--bogus\x1b"], "--bogus\\x1b"],
    [["inspect", "t", "--max-archive-bytes", "2MB"], "number of bytes"],
    [["pack", "t", "--json"], "--json needs --out"],
    [["pack", "t", "--out", "t.zip"], ".tar.gz"],
    [["pack", "t/main.tf", "--out", "./t/main.tf"], "overwrite the source"],
  ])("exits with 2 for %j", async (args, message) => {
    expect(await runCli(template(), args)).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });

  test("exits with 1 on failure, and still gives JSON when asked", async () => {
    const { code, stdout, stderr } = await runCli(scratch(), ["inspect", "gone", "--json"]);
    expect([code, JSON.parse(stdout).diagnostics[0].code]).toEqual([1, "unreadable"]);
    expect(stderr).toMatch(/^error: Cannot read "gone": no such file/);
  });

  test("colours only a terminal, unless told to", async () => {
    const output = async (env) =>
      (await runCli(template(), ["inspect", "t"], { NO_COLOR: "", ...env })).stdout;
    expect(await output({})).not.toContain("\x1b");
    expect(await output({ FORCE_COLOR: "1" })).toContain("\x1b[1mFiles\x1b[22m");
  });
});

describe("inspect", () => {
  test("explains a template", async () => {
    const { code, stdout, stderr } = await runCli(template(), ["inspect", "t", "--executable", "*.sh"]);
    expect([code, stderr]).toEqual([0, ""]);
    expect(stdout.replace(/[0-9a-f]{64}/, "HASH")).toBe(`t (directory)
2 files, 3 KiB as uploaded
Content hash HASH

Files
  main.tf  ${MAIN.length} B
  run.sh     5 B  executable

Left out
  .env              hidden; name it in --include to upload it
  terraform.tfvars  read as variable values, not uploaded

Variables
  cpus    4            terraform.tfvars:1
  image   ubuntu       default
  region  (unset)      required
  token   (sensitive)  terraform.tfvars:2
`);
  });

  test("gives JSON without secrets", async () => {
    const { stdout } = await runCli(template(), [
      "inspect",
      "t",
      "--json",
      "--include",
      ".env",
      "--exclude",
      "a",
      "--exclude",
      "*.sh",
    ]);
    expect(stdout).not.toContain("hunter2");
    expect(JSON.parse(stdout)).toMatchObject({
      format: "directory",
      files: [{ path: ".env" }, { path: "main.tf", size: MAIN.length, executable: false }],
      excluded: [{ path: "run.sh", reason: expect.stringContaining('"*.sh"') }, { path: "terraform.tfvars" }],
      variables: [
        { value: "4" },
        { value: "ubuntu" },
        { name: "region", value: null },
        { name: "token", value: null },
      ],
    });
  });

  test("shows what it could read of a faulty template, and fails", async () => {
    const { code, stdout, stderr } = await runCli(template({ big: "x".repeat(2 ** 20) }), ["inspect", "t"]);
    expect([code, stdout, stderr]).toEqual([
      1,
      expect.stringMatching(/big +1 MiB/),
      expect.stringContaining("too large"),
    ]);
  });

  test.each([[[]], [["--json"]]])(
    "prints no control sequence from names or values, with %j",
    async (flags) => {
      const attack = "\x1b]0;x\x07\x9b2J\r\u202e";
      const files = {
        [`.a${attack}`]: "",
        [`b${attack}`]: "",
        "a.auto.tfvars.json": JSON.stringify({ image: attack }),
      };
      const { stdout, stderr } = await runCli(template(files), ["inspect", "t", ...flags]);
      expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
      expect(stderr).toContain("control character");
      if (flags.length) expect(JSON.parse(stdout).variables[1].value).toBe(attack);
      else expect(stdout).toContain(".a\\x1b]0;x\\x07\\x9b2J\\r\\u202e");
    },
  );
});

describe("pack", () => {
  test("writes the same tar to a file and to a pipe, and inspect reads it back", async () => {
    const root = template();
    const { contentHash } = JSON.parse((await runCli(root, ["inspect", "t", "--json"])).stdout);
    const piped = await runCli(root, ["pack", "t"]);
    expect(piped.stderr).toContain("Left out terraform.tfvars");
    expect(piped.stdout).not.toContain("hunter2");
    expect(JSON.parse((await runCli(root, ["pack", "t", "-o", "t.tar", "--json"])).stdout)).toMatchObject({
      contentHash,
      size: 3072,
    });
    expect(readFileSync(join(root, "t.tar")).equals(piped.bytes)).toBe(true);
    const readBack = await startCli(root, ["inspect", "-", "--json"], { input: piped.bytes }).done;
    expect(JSON.parse(readBack.stdout)).toMatchObject({ contentHash, format: "tar" });
    await runCli(root, ["pack", "t", "-o", "t.tgz"]);
    expect(readArchive(readFileSync(join(root, "t.tgz")))).toMatchObject({ contentHash, format: "tar.gz" });
  });

  test("writes nothing for a template with an error", async () => {
    const root = template();
    expect((await runCli(root, ["pack", "t", "-o", "t.tar", "--exclude", "*.tf"])).code).toBe(1);
    expect(existsSync(join(root, "t.tar"))).toBe(false);
  });

  test("neither packs its own earlier output nor overwrites a file of the template", async () => {
    const root = template();
    expect(await runCli(root, ["pack", "t", "-o", "t/main.tf"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("itself one of"),
    });
    expect(readFileSync(join(root, "t/main.tf"), "utf8")).toBe(MAIN);
  });

  test("says why it cannot write", async () => {
    expect((await runCli(template(), ["pack", "t", "-o", "gone/t.tar"])).stderr).toContain(
      'Cannot write "gone/t.tar": no such file',
    );
  });
});
