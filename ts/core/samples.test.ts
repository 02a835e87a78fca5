// Archives made by real tools. Each folder's expected.json says how, and what must come of them.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { pack, readArchive, readArchiveBase64, readStoredArchive, throwOnErrors } from "./index.js";

const fixture = (path) => readFileSync(new URL(`../../tests/fixtures/${path}`, import.meta.url));
const samples = ["archives", "dialects"].flatMap((folder) =>
  Object.entries(JSON.parse(fixture(`${folder}/expected.json`).toString())).map(([name, expected]) => [
    `${folder}/${name}`,
    expected,
  ]),
);

test.each(samples.filter(([, expected]) => expected.contentHash))("reads %s", (path, expected) => {
  const contents = readArchive(fixture(path));
  expect(contents.diagnostics).toEqual([]);
  expect(contents.contentHash).toBe(expected.contentHash);
  expect(contents.files).toHaveLength(expected.files);
  expect(readArchiveBase64(fixture(path).toString("base64")).contentHash).toBe(expected.contentHash);
  expect(pack(contents).length).toBe(contents.packedBytes);
  expect(readStoredArchive(pack(contents)).contentHash).toBe(expected.contentHash);
});

test.each(samples.filter(([, expected]) => expected.refusalNames))("refuses %s", (path, expected) => {
  expect(() => throwOnErrors(readArchive(fixture(path)).diagnostics)).toThrow(
    new RegExp(expected.refusalNames),
  );
});

test.each(["archives/gnu.tar.gz", "archives/info-zip.zip", "dialects/zip64.zip"])(
  "calls %s truncated wherever it is cut",
  (path) => {
    const bytes = fixture(path);
    for (let length = 4; length < bytes.length; length++) {
      expect(() => readArchive(bytes.subarray(0, length)), `cut at ${length}`).toThrow("truncated");
    }
  },
);

test.each(["archives/gnu.tar.gz", "dialects/jar.zip"])(
  "a flipped bit never garbles %s in silence",
  (path) => {
    const summary = (bytes) => {
      const { files, diagnostics } = readArchive(bytes);
      throwOnErrors(diagnostics);
      return files.map((file) => `${file.path} ${file.sha256}`).join();
    };
    const intact = summary(fixture(path));
    for (let offset = 0; offset < fixture(path).length; offset++) {
      const bytes = fixture(path);
      bytes[offset] ^= 1 << (offset % 8);
      let outcome;
      try {
        outcome = summary(bytes);
      } catch (error) {
        outcome = error.name;
      }
      expect([intact, "DiagnosticError"], `flipped at ${offset}`).toContain(outcome);
    }
  },
);
