import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { pack, readArchive, readArchiveBase64, readStoredArchive, throwOnErrors } from "./index.js";

const sample = (name) => readFileSync(new URL(`../../tests/fixtures/archives/${name}`, import.meta.url));
const samples = Object.entries(JSON.parse(sample("expected.json").toString()));

test.each(samples.filter(([, expected]) => expected.contentHash))("reads %s", (name, expected) => {
  const contents = readArchive(sample(name));
  throwOnErrors(contents.diagnostics);
  expect(contents.contentHash).toBe(expected.contentHash);
  expect(contents.files).toHaveLength(expected.files);
  expect(readArchiveBase64(sample(name).toString("base64"))).toEqual(contents);
  expect(pack(contents)).toHaveLength(contents.packedBytes);
  expect(readStoredArchive(pack(contents)).files).toEqual(contents.files);
});

test.each(samples.filter(([, expected]) => expected.refusalNames))("refuses %s", (name, expected) => {
  expect(() => throwOnErrors(readArchive(sample(name)).diagnostics)).toThrow(
    new RegExp(expected.refusalNames),
  );
});
