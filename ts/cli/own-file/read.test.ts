import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { ownFileSchema, SCHEMA_PATH } from "../../../scripts/own-file-schema.js";
import { scratch, writeFiles } from "../../../tests/support/terraform.js";
import { readOwnFile } from "./read.js";

const NAME = ".cdktf-coder.yaml";
const WHOLE = `organization: research
accept:
  - resource-destroyed:docker_volume.home@0a1b2c3d
  # A comment.
  - "option-removed:region"
test:
  cover: in-use
  upgrade: false
  timeoutMs: 60000
  parameters: &values
    cores: 4
    go: 1.20
    zip: 01234
    spot: True
rollout:
  waves: [1, 10%]
  answer: *values
provisionerTags: { gpu: true }
`;

function folderWith(files: Record<string, string | Uint8Array>) {
  const folder = scratch();
  writeFiles(folder, files);
  return folder;
}

const read = (text: string | Uint8Array, name = NAME) => ({
  ...readOwnFile(folderWith({ [name]: text })),
  path: undefined,
});

/** Such as `3: there is no key x`, for each. */
function faultsOf(work: () => unknown): string {
  try {
    work();
  } catch (error) {
    return error.diagnostics.map((it) => `${it.location?.line ?? "-"}: ${it.summary}`).join("\n");
  }
  return "none";
}

test("the schema is the one that the props give (node --import tsx scripts/own-file-schema.ts writes it)", async () => {
  expect(readFileSync(SCHEMA_PATH, "utf8")).toBe(await ownFileSchema());
});

test("each acceptance has its line, and a value is the text that was typed", () => {
  const values = { cores: "4", go: "1.20", zip: "01234", spot: "True" };
  expect(read(WHOLE)).toEqual({
    organization: "research",
    accept: [
      { text: "resource-destroyed:docker_volume.home@0a1b2c3d", line: 3 },
      { text: "option-removed:region", line: 5 },
    ],
    test: { cover: "in-use", upgrade: false, timeoutMs: 60_000, parameters: values },
    rollout: { waves: ["1", "10%"], answer: values },
    provisionerTags: { gpu: "true" },
  });
});

test("a file reads the same however it was saved", () => {
  for (const text of [
    `\ufeff${WHOLE}`,
    WHOLE.replaceAll("\n", "\r\n"),
    WHOLE.replaceAll("\n", " \r"),
    WHOLE.trim(),
  ])
    expect(read(text)).toEqual(read(WHOLE));
  expect(read(WHOLE, ".cdktf-coder.yml")).toEqual(read(WHOLE));
});

test.for([
  ["accept:\n  - a\ntest: true\n", ["a 2", "b 5", "c 7"]],
  ["accept:\n- a\n", ["a 2", "b 4", "c 6"]],
  ["accept: [a]\n", ["a 1", "b 3", "c 5"]],
  ["accept: []\n", ["b 3", "c 5"]],
  ["accept:\n", ["b 3", "c 5"]],
])("acceptances that are pasted below %j add up", ([text, expected]) => {
  const { accept } = read(`${text}accept:\n  - b\naccept:\n  - c\naccept:\n`);
  expect(accept.map(({ text, line }) => `${text} ${line}`)).toEqual(expected);
});

test("what is left empty says nothing", () => {
  for (const text of [
    "",
    "# Nothing yet.\n",
    "---\n",
    "accept:\nrollout:\nprovisionerTags:\n",
    "test: false",
  ])
    expect(read(text)).toEqual({ accept: [] });
  expect(read("test: true").test).toEqual({});
  expect(readOwnFile(folderWith({ "main.tf": "" }))).toBeUndefined();
});

test.for<[string | Uint8Array, string]>(
  [
    ["\nacept: [a]\ntest:\n  covers: in-use", "2: there is no key acept\n4: there is no key test.covers"],
    ["constructor: 1", "1: there is no key constructor"],
    ["\naccept: a", "2: accept must be a list, but is text"],
    ["accept:\n  - a\n  - b: c", "3: accept.1 must be text, but is a map of keys"],
    ["accept:\n  - a\n  -\n", "3: accept.1 must be text, but is empty"],
    ["test:\n", "1: test must be true or false, or a map of keys, but is empty"],
    ["test:\n  upgrade: no", "2: test.upgrade must be true or false, but is text"],
    ["test:\n  cover: all", '2: test.cover must be "in-use" or "presets"'],
    ["test:\n  timeoutMs: 0", "2: test.timeoutMs cannot be 0"],
    ["test:\n  parameters:\n    a:", "3: test.parameters.a must be text, but is empty"],
    ["rollout:\n  parallel: 1\n  bake: soon", '3: "soon" is not a duration'],
    ["rollout:\n  search: ''", "2: rollout.search is empty"],
    ["organization: 5", "1: organization must be text, but is a number"],
    ["organization: *missing", "1: organization is an alias with no anchor"],
    ["provisionerTags: &a\n  b: *a", "2: provisionerTags.b must be text, but is a map of keys"],
    ["provisionerTags:\n  <<: { a: b }", "2: a merge key, <<, is not read"],
    ["- accept", "1: the file must be a map of keys, but is a list"],
    ["test: true\naccept: [a]\ntest: false", "3: test is set twice"],
    ["test:\n  parameters:\n    accept: a\n    accept: b", "4: test.parameters.accept is set twice"],
    ["test:\n\tcover: in-use", "2: the template's own file is indented with a tab"],
    ["test:\n  cover:in-use", "2: the template's own file has no space after a colon"],
    ["test: true\n```yaml\naccept: [a]\n```", "2: the template's own file holds a Markdown fence"],
    ["test: true\n---\ntest: false", "2: the template's own file holds more than one YAML document"],
    [Buffer.from("\ufefftest: true", "utf16le"), "is not UTF-8 text"],
    [Buffer.from("test: true", "utf16le"), "is not UTF-8 text"],
    ["#".repeat(65 * 1024), "exceeds the limit of 64 KiB"],
  ].map(([text, fault]) => [fault, text]),
)("it refuses, with %s", ([fault, text]) => {
  expect(faultsOf(() => read(text))).toContain(fault);
});

test("a file that might be passed over is refused, as is a link out of the project", () => {
  const faultIn = (files) => faultsOf(() => readOwnFile(folderWith(files)));
  expect(faultIn({ "cdktf-coder.yaml": "" })).toContain("is misnamed");
  expect(faultIn({ [NAME]: "", ".cdktf-coder.yml": "" })).toContain("has .cdktf-coder.yml beside it");

  const project = folderWith({ "shared.yaml": "test: true" });
  mkdirSync(`${project}/t`);
  symlinkSync("../shared.yaml", `${project}/t/${NAME}`);
  expect(readOwnFile(`${project}/t`, { project })!.test).toEqual({});
  expect(faultsOf(() => readOwnFile(`${project}/t`, { project: `${project}/t` }))).toContain(
    "leads out of the project",
  );
});
