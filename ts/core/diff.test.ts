import { describe, expect, test } from "vitest";
import { diff, readFiles } from "./index.js";

const read = (files, options = {}) => readFiles({ "main.tf": "", ...files }, options);
const numbered = (count, name = "line") =>
  Array.from({ length: count }, (_, index) => `${name} ${index}\n`).join("");

/** Rebuilds the new text from the old one and the hunks, checking the line numbers on the way. */
function patch(text, hunks) {
  const old = text.split(/(?<=\n)/).filter(Boolean);
  const result = [];
  let taken = 0;
  for (const { beforeStart, beforeCount, lines } of hunks) {
    while (taken < beforeStart - Math.sign(beforeCount)) result.push(old[taken++]);
    for (const { kind, text, before, after, noNewline } of lines) {
      const line = noNewline ? text : `${text}\n`;
      if (kind !== "added" && (old[taken++] !== line || before !== taken)) throw new Error("wrong old line");
      if (kind !== "removed" && result.push(line) !== after) throw new Error("wrong new line");
    }
  }
  return [...result, ...old.slice(taken)].join("");
}

function randomLines(seed, count, kinds) {
  const next = () => (seed = (seed * 48271) % 2147483647);
  return Array.from({ length: count }, () => `${next() % kinds}\n`);
}

describe("files", () => {
  test("each kind of change is told apart", () => {
    const before = read({
      edited: "a\n",
      gone: "b\n",
      mode: "c\n",
      moved: "d\n",
      old: numbered(9),
      png: "\0a",
      same: "e",
    });
    const after = read(
      {
        added: "f\n",
        edited: "a\r\n",
        mode: "c\n",
        new: `${numbered(9)}more\n`,
        png: "\0b",
        same: "e",
        "z/moved": "d\n",
      },
      { executable: ["mode"] },
    );
    expect(diff(before, after)).toMatchObject({
      publishes: true,
      files: [
        { path: "added", status: "added", additions: 1 },
        { path: "edited", status: "changed", additions: 1, deletions: 1 },
        { path: "gone", status: "removed", deletions: 1 },
        { path: "mode", bytesChanged: false, before: { executable: false }, after: { executable: true } },
        { path: "new", status: "renamed", before: { path: "old" }, additions: 1, deletions: 0 },
        { path: "png", binary: true, bytesChanged: true, hunks: [] },
        { path: "z/moved", status: "renamed", before: { path: "moved" }, bytesChanged: false },
      ],
    });
    expect(diff(after, after)).toEqual({ publishes: false, files: [], variables: [], risks: [] });
  });

  test("hunks turn any old text into the new", () => {
    for (let seed = 1; seed <= 200; seed++) {
      const lines = randomLines(seed, seed % 60, 5);
      const dice = randomLines(seed + 1000, lines.length, 12);
      const edited = lines.map((line, at) => ({ "0\n": "", "1\n": `new\n${line}` })[dice[at]] ?? line);
      const [a, b] = [lines.join("") + (seed % 3 ? "" : "end"), edited.join("") + (seed % 5 ? "" : "end")];
      expect(patch(a, diff(read({ f: a }), read({ f: b })).files[0]?.hunks ?? [])).toBe(b);
    }
  });

  test("text that is costly to align is shown as replaced, and too many lines are not shown", () => {
    const [a, b] = [1, 2].map((seed) => randomLines(seed, 60_000, 2).join(""));
    const [costly, huge] = diff(read({ costly: a }), read({ costly: b, huge: "\n".repeat(200_001) })).files;
    expect(costly.hunks).toHaveLength(1);
    expect(patch(a, costly.hunks) === b).toBe(true);
    expect(huge).toMatchObject({ tooLarge: true, hunks: [] });
  });
});

describe("variables", () => {
  const main = 'variable "v" {\n type = list(number)\n default = [1]\n}\n';
  const side = (values, tf = main) => read({ "main.tf": tf, "terraform.tfvars": values });

  test.each([
    ["a changed value", side("v = [1]"), side("v = [2]"), {}, true],
    ["a value that is no longer given", side("v = [2]"), side(""), {}, true],
    ["a given value over the file's", side("v = [1]"), side("v = [1]"), { afterValues: { v: "[2]" } }, true],
    ["the same value from elsewhere", side("v = [1]"), side(""), { afterValues: { v: "[ 1.0 ]" } }, false],
    ["a comment", side("v = [1]"), side("v = [1] # one"), {}, false],
    ["an undeclared name", side("w = 1"), side("w = 2"), {}, false],
    ["a name that may be declared", side("w = 1", "}"), side("w = 2", "}"), {}, true],
  ])("%s", (_, before, after, options, publishes) => {
    const result = diff(before, after, options);
    expect([result.publishes, result.variables.length]).toEqual([publishes, Number(publishes)]);
  });

  test.each([
    ["number", "1e3", "1000", false],
    ["bool", "1", "true", false],
    ["string", "1.0", "1", true],
    ["any", "abc", '"abc"', false],
    ["map(string)", '{"b":"\\u003c","a":"$${x}"}', '{ a = "\\u0024{x}", b = "<" }', false],
    ["list(string)", '["${x}"]', '["$${x}"]', false],
    ["list(string)", '["a","b"]', '["b","a"]', true],
  ])("as %s, %j and %j differ: %s", (type, a, b, differ) => {
    const contents = side("", `variable "v" { type = ${type} }`);
    expect(diff(contents, contents, { beforeValues: { v: a }, afterValues: { v: b } }).publishes).toBe(
      differ,
    );
  });

  test.each([
    [true, true],
    [true, false],
    [false, true],
  ])("a secret shows only that it changed (sensitive before: %s, after: %s)", (first, second) => {
    const secret = (sensitive, word) =>
      read({
        "main.tf": `variable "v" {\n sensitive = ${sensitive}\n default = <<EOT\nhunter\n${word}\nEOT\n}\n`,
        "terraform.tfvars": `v = "${word}"\n`,
        "env/prod.tfvars.json": `{"v": "${word}"}`,
      });
    const result = diff(secret(first, "hunter2"), secret(second, "hunter3"));
    expect(JSON.stringify(result)).not.toContain("hunter");
    expect(result.variables).toMatchObject([{ sensitive: true, valueChanged: true, after: { value: null } }]);
    const added = result.files.map(
      ({ hunks }) => hunks[0].lines.findLast(({ kind }) => kind === "added").text,
    );
    expect(added).toEqual(['{"v": "(sensitive)"}', "(sensitive)", 'v = "(sensitive)"']);
  });
});
