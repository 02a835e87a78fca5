// Input past a limit is refused by name, in bounded memory, and leaves the core usable.
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { DiagnosticError, readArchive, readArchiveBase64, readFiles } from "../../ts/core/index.js";
import { CLI } from "../support/cli.js";
import { cleanEnvironment, scratch, writeFiles } from "../support/terraform.js";
import { hashOf, tarEntry } from "../support/trees.js";

const MIB = 2 ** 20;
const MAIN = tarEntry({ path: "main.tf" });
const EMPTY = new Uint8Array();

const times = (count, make) => Array.from({ length: count }, (_, number) => make(number));
const link = (path, linkpath) => tarEntry({ path, linkpath, type: "SymbolicLink" });
const gzipped = (entries) => gzipSync(Buffer.concat([MAIN, ...entries]), { level: 1 });

/** A gzip of `start` and then of `piece` many times, as members so that it is quick to make. */
function repeating(start, count, piece) {
  return Buffer.concat([gzipped([start]), ...Array(count).fill(gzipSync(piece))]);
}

/** Runs a shell line in which `inspect` is the command. The shell keeps this process out of the peak memory. */
function inspect(folder, line) {
  writeFiles(folder, {
    "peak.cjs": 'process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS));',
  });
  const script = `inspect() { "$NODE" -r ./peak.cjs "$CLI" inspect "$@"; }; ${line}; exit $?`;
  const env = { ...cleanEnvironment(folder), NODE: process.execPath, CLI };
  const { status, stdout, stderr } = spawnSync("sh", ["-c", script], { cwd: folder, env, encoding: "utf8" });
  return { status, stdout, stderr, peakBytes: Number(/peak (\d+)/.exec(stderr)[1]) * 1024 };
}

function expectRefusal(folder, line, message) {
  const { status, stderr, peakBytes } = inspect(folder, line);
  expect(status).toBe(1);
  expect(stderr).toContain(message);
  expect(peakBytes).toBeLessThan(200e6);
}

function zipClaiming(size) {
  const zip = Buffer.from(zipSync({ "main.tf": EMPTY, zeros: new Uint8Array(MIB) }));
  zip.writeUInt32LE(size, zip.lastIndexOf("PK\x01\x02") + 24);
  return zip;
}

test.each([
  [
    "a gzip of a 1 GiB file",
    () => repeating(tarEntry({ path: "x", size: 1024 * MIB }), 1024, Buffer.alloc(MIB)),
    "limit of 200 MiB",
  ],
  [
    "a gzip of 1,024 files of 1 MiB",
    () => repeating(EMPTY, 1024, tarEntry({ path: "x" }, Buffer.alloc(MIB))),
    "limit of 200 MiB",
  ],
  ["a gzip of 1 GiB of closing blocks", () => repeating(EMPTY, 1024, Buffer.alloc(MIB)), "limit of 200 MiB"],
  ["a gzip of empty members", () => repeating(EMPTY, 200_000, EMPTY), "members than the limit"],
  ["a zip of a 1 GiB file", () => zipClaiming(1024 * MIB), "1 GiB, and the limit is 1 MiB"],
  ["too many entries", () => repeating(EMPTY, 200, Buffer.concat(Array(1000).fill(MAIN))), "limit of 100000"],
  [
    "too many implied folders",
    () => gzipped(times(300, (n) => tarEntry({ path: `${n}/${"d/".repeat(500)}f` }))),
    "limit of 100000",
  ],
  [
    "too many long paths",
    () => repeating(EMPTY, 90, Buffer.concat(Array(1000).fill(tarEntry({ path: "p".repeat(1000) })))),
    "limit of 16 MiB",
  ],
  ["too many files", () => gzipped(times(10_001, (n) => tarEntry({ path: `f${n}` }))), "limit of 10000"],
  [
    "a huge pax header",
    () => repeating(tarEntry({ path: "x", type: "ExtendedHeader", size: 200 * MIB }), 200, Buffer.alloc(MIB)),
    "extended headers",
  ],
  [
    "huge tfvars",
    () => gzipped([tarEntry({ path: "terraform.tfvars" }, Buffer.alloc(2 * MIB))]),
    "tfvars files are larger than the limit",
  ],
  [
    "huge Terraform files",
    () => gzipped([tarEntry({ path: "x.tf" }, Buffer.alloc(12 * MIB, "a=1\n"))]),
    "too large",
  ],
  [
    "links that double at each of 30 levels",
    () =>
      gzipped([
        tarEntry({ path: "d30/x" }),
        ...times(60, (n) => link(`d${n >> 1}/l${n}`, `../d${(n >> 1) + 1}`)),
      ]),
    "limit of 10000",
  ],
  [
    "5,000 links to one large file",
    () => gzipped([tarEntry({ path: "x" }, Buffer.alloc(MIB)), ...times(5000, (n) => link(`l${n}`, "x"))]),
    "too large",
  ],
  [
    "links to a folder of litter",
    () =>
      gzipped([
        ...times(5000, (n) => tarEntry({ path: `d/._${n}` })),
        ...times(5000, (n) => link(`l${n}`, "d")),
      ]),
    "limit of 100000",
  ],
])("refuses %s", (_, make, message) => {
  const [folder, bytes] = [scratch(), make()];
  writeFiles(folder, { input: bytes });
  expectRefusal(folder, "inspect input", message);
  expect(() => readArchive(bytes)).toThrow(DiagnosticError);
  expect(readArchive(MAIN).files).toHaveLength(1);
});

test.each(["inspect huge", "inspect - < huge", "yes | inspect -"])(
  "`%s` stops at the input limit",
  (line) => {
    const folder = scratch();
    writeFiles(folder, { huge: MAIN });
    truncateSync(join(folder, "huge"), 5 * 1024 * MIB);
    expectRefusal(folder, line, "limit of 56 MiB");
  },
);

test("base64 and file maps have the same input limit", () => {
  expect(() => readArchiveBase64("A".repeat(57 * MIB))).toThrow("limit of 56 MiB");
  expect(() => readFiles({ a: new Uint8Array(29 * MIB), b: new Uint8Array(29 * MIB) })).toThrow(
    "limit of 56 MiB",
  );
});

test.each(["zip", "tar.gz"])("picks a template out of a 50 MB repository %s", (format) => {
  const folder = scratch();
  const filler = randomBytes(5000);
  const template = { path: "main.tf", bytes: Buffer.from("# The last file of all.\n"), executable: false };
  const files = [
    ...times(10_000, (n) => [`repo/src/${n % 100}/${n}`, filler]),
    ["repo/t/main.tf", template.bytes],
  ];
  const input =
    format === "zip"
      ? zipSync(Object.fromEntries(files), { level: 0 })
      : gzipSync(Buffer.concat(files.map(([path, bytes]) => tarEntry({ path }, bytes))), { level: 0 });
  writeFiles(folder, { input });
  const { stdout } = inspect(folder, "inspect input --subdirectory t --json");
  expect(JSON.parse(stdout)).toMatchObject({ format, contentHash: hashOf([template]), diagnostics: [] });
});
