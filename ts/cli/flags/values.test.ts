import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { readPairs } from "./values.js";
import { readVariablesFile } from "../variables-file.js";

describe("--variable", () => {
  const read = (...texts: string[]) => readPairs("--variable", texts, (name) => ["a", "b"].includes(name));

  test.for([
    ["a=1", { a: "1" }],
    ["a=", { a: "" }],
    ["a=x==", { a: "x==" }],
    ["a= 1 ", { a: " 1 " }],
    ["a=1,b=2", { a: "1", b: "2" }],
    ["a=1, b=2", { a: "1", b: "2" }],
    ['"a=[""x"",""y""]",b=2', { a: '["x","y"]', b: "2" }],
    ['"a=1,c=2"', { a: "1,c=2" }],
    ['a=["x","y"]', { a: '["x","y"]' }],
    ['a={ k = "v", b = "w" }', { a: '{ k = "v", b = "w" }' }],
    ["a=x,y", { a: "x,y" }],
    ["a=x,", { a: "x," }],
    ["a=one\ntwo\n", { a: "one\ntwo\n" }],
    ["", {}],
  ] as const)("%j gives %j", ([text, values]) => expect(read(text)).toEqual(values));

  test("the last value wins", () => expect(read("a=1", "a=2")).toEqual({ a: "2" }));
  test.for(["a", "=1", " "])("%j is no pair", (text) => expect(() => read(text)).toThrow("takes name=value"));
  test("a comma before an undeclared name is ambiguous", () =>
    expect(() => read("a=1,c=2")).toThrow("repeat --variable"));
});

describe("--variables-file", () => {
  const folder = mkdtempSync(join(tmpdir(), "cdktf-coder-test-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const read = (bytes: string | Buffer) => {
    writeFileSync(join(folder, "vars.yaml"), bytes);
    return readVariablesFile(join(folder, "vars.yaml"));
  };

  test.for([
    "012345678901",
    "1.10",
    "yes",
    "NO",
    "True",
    "0x1F",
    "1e3",
    "12:30",
    "2024-01-02",
    "123456789012345678901",
    "a#b",
  ])("%s stays as typed", (value) =>
    expect(read(`a: ${value}\n`)).toEqual({ values: { a: value }, places: expect.anything(), warnings: [] }),
  );

  test.for([
    ["\uFEFFa: 1\r\nb: |\r\n  x\r\n  y\r\n", { a: "1", b: "x\ny\n" }],
    ["a: [x, 1, '2', 1.10, 007, true, no, null]\n", { a: '["x",1,"2","1.10","007",true,"no",null]' }],
    ["a:\n  k: [ '${x}' ]\n  1: -0.5\n", { a: '{"1":-0.5,"k":["\\u0024{x}"]}' }],
    ["a: 1\rb: 2\r", { a: "1", b: "2" }],
    ["---\n# Note\na: 1  \n\n...\n", { a: "1" }],
    ['{"a": 1.10, "b": "null"}', { a: "1.10", b: "null" }],
    ["a: &same x\nb: *same\n<<: { c: y }\n", { a: "x", b: "x", c: "y" }],
    ["a: |\n  // x\n  b = 1\n", { a: "// x\nb = 1\n" }],
  ] as const)("%j gives %j", ([text, values]) =>
    expect(read(text)).toEqual({ values, places: expect.anything(), warnings: [] }),
  );

  test("an empty file gives a warning", () => {
    expect(read("")).toMatchObject({
      values: {},
      warnings: [{ summary: "the variables file sets nothing" }],
    });
  });

  test.for(["", "null", "~", "#fff", "&secret"])(
    "a: %s is empty, as for Coder's CLI, with a warning",
    (value) => {
      expect(read(`b: 1\na: ${value}\n`)).toMatchObject({
        values: { a: "" },
        warnings: [{ location: { line: 2 } }],
      });
    },
  );

  test.for([
    ["a: 1\na: hunter2\n", /sets a name twice\n.*:2/],
    ["a: !hunter2\n", "not valid YAML"],
    ["a: hunter2: x\n", "not valid YAML"],
    ["a: *hunter2\n", "starts with `*`"],
    ["a: {{ hunter2 }}\n", "a key that is empty, a list or a map"],
    ["a: &loop [hunter2, *loop]\n", "nests deeper"],
    ['a = "hunter2"\n', "A tfvars file"],
    ["my hunter2: x\n", "no variable's name"],
    ["```yaml\na: hunter2\n```\n", "Markdown fence"],
    ['{\n  // Note\n  "a": "hunter2"\n}', "// comment"],
    ["a: 1\nb:\u00a0hunter2\n", /no-break space\n.*:2/],
    ["a:hunter2\n", "no space after a colon"],
    ["a: 1\n---\nb: hunter2\n", "more than one"],
    [Buffer.from("\uFEFFa: hunter2\n", "utf16le"), "Save it as UTF-8"],
    [Buffer.from("a: hunter2é\n", "latin1"), "Save it as UTF-8"],
    [Buffer.alloc(2 ** 20 + 1, "#"), "exceeds the limit"],
  ] as const)("fault %# is named, and no value is", ([bytes, message]) => {
    expect(() => read(bytes)).toThrow(message);
    expect(() => read(bytes)).not.toThrow("hunter2");
  });
});
