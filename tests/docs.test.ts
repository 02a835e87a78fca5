// The manual's code compiles, its commands exist, and its links lead somewhere.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import MarkdownIt from "markdown-it";
import ts from "typescript";
import { expect, test } from "vitest";
import { runCli } from "./support/cli.js";
import { cleanEnvironment, ROOT, scratch } from "./support/terraform.js";

const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
const parse = (page: string) => new MarkdownIt().parse(read(page), {});

const PAGES = ts.sys
  .readDirectory(ROOT, [".md"], [], ["*.md", "docs/*.md", "examples/*.md"])
  .map((path) => path.slice(ROOT.length));

const blocks = (language: string) =>
  PAGES.flatMap((page) =>
    parse(page)
      .filter(({ type, info }) => type === "fence" && info === language)
      .map(({ content, map }) => ({ place: `${page}:${map![0] + 1}`, content })),
  );

/** What a fragment may take for granted. */
const GIVEN = `export {};
declare global {
  const stack: import("cdktf").TerraformStack;
  const CoderSecret: typeof import("cdktf-coder").CoderSecret;
  const CoderTemplate: typeof import("cdktf-coder").CoderTemplate;
}`;

test("the README's example is the minimal one, which the tests deploy", () => {
  expect(read("README.md")).toContain(`\`\`\`ts\n${read("examples/minimal/main.ts")}\`\`\``);
});

test("TypeScript compiles against the built package", () => {
  const files = new Map(
    blocks("ts").map(({ place, content }) => [join(ROOT, `${place}.ts`), `${content}\nexport {};`]),
  );
  expect(files.size).toBeGreaterThan(5);
  files.set(join(ROOT, "given.ts"), GIVEN);
  const options = {
    strict: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    types: ["node"],
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => files.get(path) ?? ts.sys.readFile(path);
  const program = ts.createProgram([...files.keys()], options, host);
  expect(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host)).toBe("");
});

test("HCL blocks parse", () => {
  expect(blocks("hcl").length).toBeGreaterThan(1);
  for (const { content } of blocks("hcl"))
    execFileSync("terraform", ["fmt", "-"], { input: content, env: cleanEnvironment(scratch()) });
});

test("shell blocks parse, and use commands and flags that exist", async () => {
  const used = new Map<string, string[]>();
  for (const { content } of blocks("sh")) {
    execFileSync("bash", ["-n"], { input: content });
    const lines = content
      .replaceAll("\\\n", " ")
      .matchAll(/(?:^|npx |\| |\$\()cdktf-coder ([\w-]+)([^#|>)\n]*)/gm);
    for (const [, command, rest] of lines)
      used.set(command, [...(used.get(command) ?? []), ...(rest.match(/(?<= )--?[a-zA-Z][\w-]*/g) ?? [])]);
  }
  expect([...used.keys()]).toContain("push");
  for (const [command, flags] of used) {
    const help = (await runCli(ROOT, [command, "--help"])).stdout;
    expect(help).toContain(`Usage: cdktf-coder ${command}`);
    const options = help.slice(0, help.indexOf("Example")).match(/--?[a-zA-Z][\w-]*/g);
    expect(options).toEqual(expect.arrayContaining(flags));
  }
});

test.for(PAGES)("the links of %s lead to files and headings", (page) => {
  const anchorsOf = (path: string) =>
    parse(path)
      .filter((_, index, tokens) => tokens[index - 1]?.type === "heading_open")
      .map(({ content }) =>
        content
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
  const broken = parse(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
    .filter((target) => {
      const [file, anchor] = String(target).split("#");
      const path = file ? join(dirname(page), file) : page;
      if (file.startsWith("https://")) return false;
      return !existsSync(join(ROOT, path)) || (anchor && !anchorsOf(path).includes(anchor));
    });
  expect(broken).toEqual([]);
});
