import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { readFiles } from "../../ts/core/index.js";
import { loadContents } from "../../ts/engine/sources.js";
import { runCli } from "../support/cli.js";
import { scratch, writeFiles } from "../support/terraform.js";

function sides(before, after) {
  const directory = scratch();
  writeFiles(join(directory, "a"), { "main.tf": "", ...before });
  writeFiles(join(directory, "b"), { "main.tf": "", ...after });
  const run = (args, env = {}) => runCli(directory, ["diff", ...args], env);
  return { directory, run };
}

const main = 'variable "image" {}\nvariable "token" { sensitive = true }\n';

test("prints files, then variables, with secrets masked", async () => {
  const { run } = sides(
    { "main.tf": main, "logo.png": "\0a", "terraform.tfvars": 'image = "a"\ntoken = "hunter2"\n' },
    { "main.tf": main, "logo.png": "\0b", "terraform.tfvars": 'image = "b"\ntoken = "hunter3"\n' },
  );
  const { code, stdout, stderr } = await run(["a", "b"]);
  expect(stdout).toBe(`diff --git a/logo.png b/logo.png
Binary files a/logo.png and b/logo.png differ
diff --git a/terraform.tfvars b/terraform.tfvars
--- a/terraform.tfvars
+++ b/terraform.tfvars
@@ -1,2 +1,2 @@
-image = "a"
-token = "(sensitive)"
+image = "b"
+token = "(sensitive)"

Variables
- image = a  # from tfvars
+ image = b  # from tfvars
- token = (sensitive)  # from tfvars
+ token = (sensitive)  # from tfvars, value changed
`);
  expect(stderr).toBe("2 files (+2 -2) and 2 variables changed. This would publish a new version.\n");
  expect(code).toBe(0);

  const json = await run(["a", "b", "--json", "--exit-code"]);
  expect(JSON.parse(json.stdout)).toMatchObject({ publishes: true, after: { source: "b" }, diagnostics: [] });
  expect(json.stdout).not.toContain("hunter");
  expect(json.code).toBe(1);
  expect(await run(["a", "a", "--exit-code"])).toMatchObject({ code: 0, stdout: "" });
});

test("Git can apply the output, with its renames and modes", async () => {
  const text = "one\ntwo\nthree\nfour\n";
  const after = { "new name.txt": `${text}five`, "run.sh": "x\n", 'say "é"': "hi\n", empty: "" };
  const { directory, run } = sides({ "old.txt": text, "run.sh": "x\n", gone: "y" }, after);
  chmodSync(join(directory, "b/run.sh"), 0o755);
  const input = (await run(["a", "b"])).stdout;
  expect(input).toContain("rename from old.txt\nrename to new name.txt\n");
  expect(spawnSync("git", ["apply"], { cwd: join(directory, "a"), input, encoding: "utf8" }).stderr).toBe("");
  expect(loadContents({ directory: "a" }, { baseDirectory: directory }).contentHash).toBe(
    readFiles({ "main.tf": "", ...after }, { executable: ["run.sh"] }).contentHash,
  );
});

test("only the new side's errors fail it, and bad usage exits with 2", async () => {
  const { run } = sides({ "main.tf": "}" }, {});
  expect(await run(["a", "b"])).toMatchObject({ code: 0, stderr: expect.stringContaining("a has 1 error") });
  expect(await run(["b", "a", "--markdown"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("cannot be published"),
    stderr: expect.stringContaining("main.tf:1:1"),
  });
  expect((await run(["-", "-"])).code).toBe(2);
  expect((await run(["a", "b", "--json", "--markdown"])).code).toBe(2);
});

const hostile = {
  "main.tf": 'variable "v" { default = "\\u001b[2J\\n```\\n<img>" }',
  "```` <img> \u202e.md": "```\n`````\n~~~\n# <img>\r```\r\x1b]0;title\x07\x9b2J\n",
};

test("its own colours are the only control sequences", async () => {
  const { run } = sides({}, hostile);
  const { stdout } = await run(["a", "b"], { FORCE_COLOR: "1" });
  expect(stdout).toContain("\x1b[32m+~~~\x1b[39m");
  const parts = stdout.split("\x1b").map((part, at) => (at > 0 && !/^\[\d+m/.test(part) ? "\0" : part));
  expect(parts.join("")).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
});

test("nothing breaks out of the Markdown's fences, and it fits a comment", async () => {
  const { run } = sides({}, { ...hostile, "big.txt": "a long line\n".repeat(10_000) });
  const { stdout } = await run(["a", "b", "--markdown"], { FORCE_COLOR: "1" });
  const tokens = new MarkdownIt({ html: true }).parse(stdout, {});
  expect(tokens.filter(({ type }) => type === "fence")).toHaveLength(3);
  expect(new MarkdownIt({ html: true }).render(stdout)).not.toContain("<img");
  expect(stdout).toMatch(/^<!-- cdktf-coder diff -->\n## ✅ Safe to publish b[^]*did not fit here: 1 diff\./);
  expect(stdout).not.toContain("\x1b");
});
