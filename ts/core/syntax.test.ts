import { describe, expect, test } from "vitest";
import { tarEntry } from "../../tests/support/trees.js";
import { readFiles, readStoredArchive } from "./index.js";

const problems = (files) =>
  readFiles(files, { maxArchiveBytes: 4_000_000 }).diagnostics.map(
    ({ severity, code, location }) => `${severity} ${code} ${Object.values(location ?? {}).join(":")}`,
  );
const local = (expression) => `locals {\n  a = ${expression}\n}\n`;
const latin1 = (text) => Buffer.from(text, "latin1");

describe("what Terraform accepts is not blocked", () => {
  test.each([
    ["a byte order mark", `\uFEFF${local("1")}`],
    ["a repeated object key", local("{ b = 1, b = 2 }")],
    ["CRLF after for", local("[for\r\n x in [1] : x]")],
    ["a line break after a sign", local("(-\n1)")],
    ["line breaks in a for's collection", local("[for x in true\n ? [1]\n : [2] : x]")],
    ["a heredoc line that starts with its word", local("<<EOT\nEOT is near\nEOT")],
    ["a heredoc inside a heredoc", local("<<A\n${<<B\nb\nB\n}\nA")],
    ["escapes inside a directive", local('"%{ if true }\\"%{ endif }"')],
    ["a number beyond 64 bits", local("1e400")],
    ["a provider's function, splats and an expanded argument", local("provider::p::f(a.*.b[*].c.0, d...)")],
    ["a name that is not ASCII", "locals {\n  größe = 1\n}"],
    ["a comment in Latin-1", latin1(`# caf\xe9\n${local("1")}`)],
    ["50,000 operators in a row", local(`1${" + 1".repeat(50_000)}`)],
    ["50,000 conditions in a row", local(`${"a ? 1 : ".repeat(50_000)}2`)],
    ["50,000 attributes in a row", local(`a${".b[0]".repeat(50_000)}`)],
  ])("%s", (_, text) => {
    const contents = readFiles({
      "main.tf": Buffer.concat([text, '\nvariable "v" {}'].map((part) => Buffer.from(part))),
    });
    expect(contents.diagnostics).toEqual([]);
    expect(contents.module).toMatchObject({ complete: true, variables: [{ name: "v" }] });
  });

  test("files that it never loads may be broken", () => {
    const broken = "}{";
    const files = { "main.tf": "", ".old.tf": broken, "main.tf~": broken, "examples/a/main.tf": broken };
    expect(readFiles(files, { include: [".old.tf"] }).diagnostics).toEqual([]);
  });

  test.each([
    ["main.tf", latin1("locals {\n  caf\xe9 = 1\n}"), "2:6"],
    ["main.tf.json", '{"locals": {"a": "\\ud800"}}', "1:18"],
  ])("what it may accept in %s is a warning", (path, text, place) => {
    expect(problems({ [path]: text })).toEqual([`warning unread-file ${path}:${place}`]);
    expect(readFiles({ [path]: text }).module.complete).toBe(false);
  });
});

describe("a syntax error has its place and cause, and quotes nothing", () => {
  test.each([
    ["main.tf", local('"hunter2\n  b = "x"'), "2:7", /not closed on its line/],
    ["main.tf", 'locals {\n  a = "hunter2"\n', "1:8", /never closed/],
    ["main.tf", local('["é" "hunter2"]'), "2:12", /comma/],
    ["main.tf", "\uFEFFa = 'hunter2'", "1:5", /double quotes/],
    ["main.tf", local("“hunter2”"), "2:7", /typographic/],
    ["main.tf", local('"C:\\hunter2"'), "2:10", /backslash/],
    ["main.tf", local("<<EOT\nhunter2"), "2:7", /never ends/],
    ["main.tf", local('"%{ if a }hunter2"'), "2:8", /endif/],
    ["main.tf", local("1.2.3"), "2:7", /not a number/],
    ["main.tf", local('1\r\n  a = "hunter2"'), "3:3", /only once/],
    ["main.tf", "locals { a = 1, b = 2 }", "1:15", /one line/],
    ["main.tf", Buffer.from(`\uFEFF${local("1")}`, "utf16le"), "1:1", /UTF-8/],
    ["main.tf.json", '{\n"a": "hunter2",\n}', "2:15", /comma/],
    ["main.tf.json", "\uFEFF{}", "1:1", /byte order mark/],
    ["terraform.tfvars", "a {\n}", "1:1", /not blocks/],
    ["terraform.tfvars", '# old\ra = "hunter2"\r', "1:6", /carriage return/],
    ["main.tf", local("<<EOT \nhunter2\nEOT"), "2:7", /without a space/],
    ["terraform.tfvars", "```hcl\na = 1\n```", "1:1", /Markdown/],
    ["terraform.tfvars", "\x1b[32ma = 1", "1:1", /colour code/],
    ["terraform.tfvars.json", "\n", "1:1", /empty/],
    ["terraform.tfvars.json", '["hunter2"]', "1:1", /one JSON object/],
  ])("%s: %j", (path, text, place, cause) => {
    const files = { "other.tf": "", [path]: text };
    expect(problems(files)).toEqual([`error syntax-error ${path}:${place}`]);
    expect(readFiles(files).diagnostics[0].detail).toMatch(cause);
    expect(JSON.stringify(readFiles(files).diagnostics)).not.toContain("hunter2");
  });

  test("the other blocks of a broken file are still read", () => {
    const { module } = readFiles({ "main.tf": 'variable "a" {}\nlocals {\n  x = [\nvariable "b" {}\n' });
    expect(module.variables.map(({ name, location }) => [name, location.line])).toEqual([
      ["a", 1],
      ["b", 4],
    ]);
    expect(module.complete).toBe(false);
  });

  test("an uploaded tfvars file that Coder could not parse is a warning", () => {
    expect(problems({ "main.tf": "", "env/prod.tfvars": "a = " })).toEqual([
      "warning syntax-error env/prod.tfvars:1:5",
    ]);
  });
});

describe("limits", () => {
  const nestings = [
    ["lists", "[", "]"],
    ["objects", "{a=", "}"],
    ["parentheses with every operator", "true||true&&1==1<1+1*(", ")?1:1"],
    ["signs", "-", ""],
    ["conditions", "true?", ":1"],
    ["strings", '"${', '}"'],
    ["heredocs", "<<A\n${", "}\nA\n"],
  ];

  test.each(nestings)("%s nest 128 deep and no deeper", (_, open, close) => {
    const read = (depth) =>
      readFiles({ "main.tf": "", "terraform.tfvars": `a = ${open.repeat(depth)}1${close.repeat(depth)}\n` });
    expect(read(128).diagnostics).toEqual([]);
    expect(read(128).values).toHaveLength(1);
    for (const depth of [129, 30_000]) {
      expect(read(depth).diagnostics).toMatchObject([
        { code: "limit-exceeded", summary: expect.stringContaining("128") },
      ]);
    }
  });

  test.each([
    ["main.tf", "a {\n".repeat(100_000)],
    ["main.tf", `a = "${"%{if a}".repeat(100_000)}`],
    ["main.tf", `a = ${"f(a[".repeat(100_000)}`],
    ["main.tf.json", '{"a":['.repeat(100_000)],
    ["terraform.tfvars.json", "[".repeat(100_000)],
  ])("deep nesting in %s is refused (%#)", (path, text) => {
    expect(readFiles({ "other.tf": "", [path]: text }).diagnostics).toMatchObject([
      { code: "limit-exceeded", summary: expect.stringContaining("nests deeper") },
    ]);
  });

  test("a value that would expand without bound is refused", () => {
    const bomb = `${"[for x in [1,2,3,4,5,6,7,8,9] : ".repeat(40)}x${"]".repeat(40)}`;
    const { diagnostics } = readFiles({ "main.tf": "", "terraform.tfvars": `a = ${bomb}\nb = 1e99999` });
    expect(diagnostics.map(({ detail }) => detail)).toEqual([
      expect.stringMatching(/limit of 2 MiB/),
      expect.stringMatching(/exponent/),
    ]);
  });

  test.each(["1e999", '-"1e999"', `${"[for x in [1,2,3,4,5,6,7] : ".repeat(3)}x]]]`])(
    "values that each expand a little, like %s, share the limit",
    (value) => {
      const lines = Array.from({ length: 5000 }, (_, index) => `v${index} = ${value}\n`).join("");
      const { values, diagnostics } = readFiles({ "main.tf": "", "terraform.tfvars": lines });
      expect(values[0].name).toBe("v0");
      expect(diagnostics[0].detail).toContain("limit of 2 MiB");
    },
  );

  test("a literal value may fill its file", () => {
    const list = `[${"1,".repeat(500_000)}1]`;
    expect(readFiles({ "main.tf": "", "terraform.tfvars": `a = ${list}` }).values[0].value === list).toBe(
      true,
    );
  });

  test("more than 4 MiB of source is not parsed", () => {
    const stored = tarEntry({ path: "main.tf" }, Buffer.alloc(4 * 2 ** 20 + 1, "#"));
    expect(readStoredArchive(stored).diagnostics).toMatchObject([
      { code: "limit-exceeded", summary: expect.stringContaining("Terraform source") },
    ]);
  });

  test("only the first 100 errors are listed", () => {
    const values = Array.from({ length: 150 }, (_, index) => `v${index} = var.x\n`).join("");
    const { diagnostics } = readFiles({ "main.tf": "", "terraform.tfvars": values });
    expect(diagnostics).toHaveLength(101);
    expect(diagnostics.at(-1).summary).toMatch(/^50 more/);
  });
});
