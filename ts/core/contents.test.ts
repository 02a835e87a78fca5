import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { hashOf, randomTree, seeded, toTar, toZip } from "../../tests/support/trees.js";
import { DiagnosticError, pack, packWithValues, readArchive, readFiles, throwOnErrors } from "./index.js";

const SEEDS = Array.from({ length: 100 }, (_, seed) => seed);
const EMPTY = new Uint8Array();

describe("any tree", () => {
  test("survives each format, whatever its order, times and owners", () => {
    for (const seed of SEEDS) {
      const tree = randomTree(seed);
      const wrapped = tree.map((file) => ({ ...file, path: `wrapper/${file.path.normalize("NFD")}` }));
      const upload = pack(readArchive(toTar(tree, seed)));
      const archives = [
        upload,
        gzipSync(toTar(tree, seed + 1)),
        toZip(tree, seed),
        toTar(wrapped),
        toZip(wrapped),
      ];
      for (const archive of archives) {
        const contents = readArchive(archive);
        expect(contents.diagnostics, `seed ${seed}`).toEqual([]);
        expect([contents.contentHash, hashOf(contents.files)], `seed ${seed}`).toEqual([
          hashOf(tree),
          hashOf(tree),
        ]);
        expect(Buffer.compare(pack(contents), upload), `seed ${seed}`).toBe(0);
        expect(contents.packedBytes, `seed ${seed}`).toBe(upload.length);
      }
      const map = Object.fromEntries(tree.map((file) => [file.path, file.bytes]));
      const executable = tree
        .filter((file) => file.executable)
        .map((file) => `/${file.path.replace(/[* ]/g, "\\$&")}`);
      expect(readFiles(map, { executable }).contentHash, `seed ${seed}`).toBe(hashOf(tree));
    }
  });

  test("changes its hash with any path, byte or executable flag", () => {
    for (const seed of SEEDS) {
      const pick = seeded(seed);
      const [file] = randomTree(seed).slice(-1);
      const others = randomTree(seed).slice(0, -1);
      const flipped = Buffer.from(file.bytes.length ? file.bytes : [1, 1]);
      flipped[pick(flipped.length)] ^= 1 << pick(8);
      const changes = [
        {},
        { path: `${file.path}x` },
        { path: `moved/${file.path}` },
        { bytes: flipped },
        { bytes: Buffer.concat([file.bytes, Buffer.alloc(1)]) },
        { executable: !file.executable },
      ];
      const trees = [others, ...changes.map((change) => [...others, { ...file, ...change }])];
      expect(new Set(trees.map((tree) => readArchive(toTar(tree)).contentHash)).size, `seed ${seed}`).toBe(
        trees.length,
      );
    }
  });
});

test("a file map's text and bytes arrive unaltered", () => {
  const text = "\ufeffa ${b} $${c} %{d} e\u0301\r\n";
  const foreign = runInNewContext("new Uint8Array([9, 0, 255, 9]).subarray(1, 3)");
  const { files } = readFiles({ "main.tf": "", text, bytes: foreign, ["__proto__"]: "x" });
  expect(files.map((file) => [file.path, Buffer.from(file.bytes)])).toEqual([
    ["__proto__", Buffer.from("x")],
    ["bytes", Buffer.from([0, 255])],
    ["main.tf", Buffer.alloc(0)],
    ["text", Buffer.from(text)],
  ]);
});

test("values travel in packWithValues, and never in pack", () => {
  const contents = readFiles(
    { "main.tf": 'variable "a" {}', "terraform.tfvars": "a = 1", "b.auto.tfvars": "a = 2", ".env": "" },
    { include: [".env"] },
  );
  const staged = readArchive(packWithValues(contents));
  expect(staged.values).toMatchObject([{ name: "a", value: "2" }]);
  expect({ ...staged, format: "files" }).toEqual(contents);
  expect(readArchive(pack(contents))).toMatchObject({ contentHash: contents.contentHash, valueFiles: [] });
});

test.each([
  ["contents that are undefined", () => readFiles({ "main.tf": undefined }), '"main.tf" must be a string'],
  ["an archive as text", () => readArchive("PK"), "Uint8Array"],
  ["one pattern in place of a list", () => readFiles({}, { exclude: "*.md" }), "lists of strings"],
  ["a size as text", () => readFiles({}, { maxArchiveBytes: "2MB" }), "a number"],
])("refuses %s", (_, read, message) => {
  expect(read).toThrow(DiagnosticError);
  expect(read).toThrow(message);
});

test.each([
  ["checksum", -8],
  ["length", -4],
])("a gzip whose %s is wrong is damaged", (_, offset) => {
  const gzip = gzipSync(toTar(randomTree(1)));
  gzip[gzip.length + offset] ^= 1;
  expect(() => readArchive(gzip)).toThrow("does not match its checksum");
});

describe("a zip", () => {
  const CENTRAL = Buffer.from("PK\x01\x02");
  const read = (zip, options?) => () => throwOnErrors(readArchive(zip, options).diagnostics);

  test("is unpacked only where it is needed", () => {
    const zip = Buffer.from(
      zipSync({ "a/main.tf": EMPTY, "b/main.tf": Buffer.from("# INTACT") }, { level: 0 }),
    );
    zip.write("BROKEN", zip.indexOf("INTACT"));
    expect(read(zip, { subdirectory: "a" })).not.toThrow();
    expect(read(zip, { subdirectory: "b" })).toThrow(/"b\/main.tf" is corrupt/);
  });

  test("that understates a file's size is damaged", () => {
    const zip = Buffer.from(zipSync({ "main.tf": new Uint8Array(1e6) }));
    zip.writeUInt32LE(10, zip.indexOf(CENTRAL) + 24);
    expect(read(zip)).toThrow("damaged");
  });

  test("that is cut short is not taken for a zip stored inside it", () => {
    const zip = Buffer.from(zipSync({ "lib.jar": zipSync({ "main.tf": EMPTY }) }, { level: 0 }));
    expect(read(zip.subarray(0, zip.lastIndexOf(CENTRAL)))).toThrow("truncated");
  });

  test("cannot hold one path twice", () => {
    expect(read(zipSync({ "main.tf": EMPTY, "a/b": EMPTY, "a\\b": EMPTY }))).toThrow(
      'collide at the path "a/b"',
    );
  });

  test("may name its root with a slash, but nothing else", () => {
    expect(read(zipSync({ "/": EMPTY, "main.tf": EMPTY }))).not.toThrow();
    expect(read(zipSync({ "..\\x": EMPTY, "main.tf": EMPTY }))).toThrow("leaves the root");
  });
});

test("the deepest path allowed is read and packed", () => {
  const path = `${"d/".repeat(511)}ff`;
  const contents = readFiles({ "main.tf": "", [path]: "" }, { maxArchiveBytes: 2e6 });
  expect(readArchive(pack(contents), { maxArchiveBytes: 2e6 }).files[0].path).toBe(path);
});

test("a template that is too large names the folder that takes the room", () => {
  const many = Array.from({ length: 1200 }, (_, at) => [`app/node_modules/p${at}/index.js`, "x"]);
  const { diagnostics } = readFiles({
    "main.tf": "",
    "app/big.txt": "x".repeat(9000),
    ...Object.fromEntries(many),
  });
  expect(diagnostics).toMatchObject([
    { code: "too-large", detail: expect.stringContaining('folder "app/node_modules"') },
  ]);
});
