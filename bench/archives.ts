// Reading and hashing, beside the quickest JavaScript that gives the same hash.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { gunzipSync, unzipSync, zipSync } from "fflate";
import { parseTar } from "nanotar";
import { Parser } from "tar";
import { pack, readArchive, readFiles } from "../ts/core/index.js";
import { atMost, type Figure, race, ratio } from "./measure.js";
import { type Files, template } from "./templates.js";

const sha256 = (data: Uint8Array | string) => createHash("sha256").update(data).digest("hex");

function contentHash(files: [path: string, digest: string][]): string {
  files.sort(([a], [b]) => (a < b ? -1 : 1));
  return sha256(files.map(([path, digest]) => `${digest} 644 ${path}\n`).join(""));
}

function withNodeTar(archive: Buffer): string {
  const files: [string, string][] = [];
  const parser = new Parser({
    onReadEntry(entry) {
      const hash = createHash("sha256");
      entry.on("data", (chunk) => hash.update(chunk));
      if (entry.type === "File") entry.on("end", () => files.push([entry.path, hash.digest("hex")]));
    },
  });
  parser.end(archive);
  return contentHash(files);
}

function withNanotar(archive: Uint8Array): string {
  const files = parseTar(gunzipSync(archive)).filter(({ type }) => type === "file");
  return contentHash(files.map(({ name, data = "" }) => [name, sha256(data)]));
}

function withFflate(archive: Uint8Array): string {
  return contentHash(Object.entries(unzipSync(archive)).map(([path, data]) => [path, sha256(data)]));
}

export function tarGz(files: Files): Buffer {
  return gzipSync(pack(readFiles(files)));
}

/** As large as a template can be by default. */
export const FULL_TEMPLATE = template("full", 960_000, 60);

export async function* archives(): AsyncIterable<Figure> {
  const ours = (archive: Uint8Array) => readArchive(archive).contentHash;
  const tar = tarGz(FULL_TEMPLATE);
  const zip = zipSync(
    Object.fromEntries(Object.entries(FULL_TEMPLATE).map(([path, text]) => [path, Buffer.from(text)])),
  );
  assert.deepEqual(
    [withNodeTar(tar), withNanotar(tar), withFflate(zip), ours(zip)],
    Array(4).fill(ours(tar)),
  );

  const tars = await race(101, {
    ours: () => ours(tar),
    nodeTar: () => withNodeTar(tar),
    nanotar: () => withNanotar(tar),
  });
  const best = tars.nodeTar < tars.nanotar ? "node-tar" : "fflate with nanotar";
  yield ratio("Read and hash a 1 MiB tar.gz", tars.ours, Math.min(tars.nodeTar, tars.nanotar), best, 1);
  const zips = await race(101, { ours: () => ours(zip), fflate: () => withFflate(zip) });
  yield ratio("Read and hash a 1 MiB zip", zips.ours, zips.fflate, "fflate", 1);

  const sizes = {
    "files (2,000)": [template("a", 25_000, 200), template("a", 205_000, 2000)],
    "bytes (4 MB)": [template("a", 400_000, 20), template("a", 4_000_000, 20)],
  } as const;
  for (const [what, [few, many]] of Object.entries(sizes)) {
    const [small, large] = [tarGz(few), tarGz(many)];
    const times = await race(21, { small: () => ours(small), large: () => ours(large) });
    yield ratio(`Read ten times the ${what}`, times.large, times.small, "a tenth", 12);
  }

  const wasm = readFileSync(new URL("../pkg/core_bg.wasm", import.meta.url));
  yield atMost("The wasm, gzipped", gzipSync(wasm).length / 1000, 900, "KB");
}
