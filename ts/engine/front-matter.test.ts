import { expect, test } from "vitest";
import { readFiles } from "../core/index.js";
import { readFrontMatter } from "./front-matter.js";

const read = (readme: string) => readFrontMatter(readFiles({ "main.tf": "", "README.md": readme }));

test.for(["\n", "\r\n", "\r"])("front matter is read with the line end %j", (end) => {
  const lines = ["---", "display_name: 1.10", "icon: /icon/go.svg", "---", "description: not this"];
  expect(read(lines.join(end))).toEqual({
    settings: { displayName: "1.10", icon: "/icon/go.svg" },
    notes: [],
  });
});

test.for([
  [`description: ${"x".repeat(200)}`, /description/],
  ["display_name: [a, b]", /display_name/],
  ["icon: ./a.svg", /icon/],
  ["a: [", /not valid YAML/],
] as const)("%s is skipped with a note", ([line, note]) => {
  expect(read(`---\n${line}\n---\n`)).toEqual({ settings: {}, notes: [expect.stringMatching(note)] });
});
