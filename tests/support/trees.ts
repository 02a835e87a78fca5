// Seeded trees, and archives of them made by libraries that share nothing with the core.
import { createHash } from "node:crypto";
import { zipSync } from "fflate";
import { Header, Pax } from "tar";

export interface TreeFile {
  path: string;
  bytes: Uint8Array;
  executable: boolean;
}

/** Whole numbers below a bound. The same seed gives the same sequence. */
export function seeded(seed: number): (bound: number) => number {
  let draws = 0;
  return (bound) => createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() % bound;
}

const PIECES = [
  "a",
  "B",
  "0",
  "-",
  " ",
  "'",
  '"',
  "*",
  "${x}",
  "..x",
  "é",
  "日本",
  "～",
  "😀",
  "long".repeat(12),
];
/** Around the tar's block, and the sizes from which the host's digests take over. */
const SIZES = [0, 1, 255, 256, 511, 512, 513, 1023, 1024, 5000];

/** Awkward names, and paths on both sides of ustar's limits. */
export function randomTree(seed: number): TreeFile[] {
  const pick = seeded(seed);
  const name = () => Array.from({ length: 1 + pick(4) }, () => PIECES[pick(PIECES.length)]).join("");
  const folders = [""];
  for (let count = pick(6); count > 0; count--)
    folders.push(`${folders[pick(folders.length)]}d${count}${name()}/`);
  const files = Array.from({ length: 1 + pick(10) }, (_, number) => ({
    path: `${folders[pick(folders.length)]}f${number}${name()}`,
    bytes: createHash("shake128", { outputLength: SIZES[pick(SIZES.length)] })
      .update(`${seed} ${number}`)
      .digest(),
    executable: pick(3) === 0,
  }));
  return [{ path: "main.tf", bytes: Buffer.from(`# ${seed}\n`), executable: false }, ...files];
}

/** The content hash, from its definition. */
export function hashOf(tree: TreeFile[]): string {
  const sha256 = (data) => createHash("sha256").update(data).digest("hex");
  const sorted = tree.toSorted((a, b) => Buffer.compare(Buffer.from(a.path), Buffer.from(b.path)));
  return sha256(
    sorted.map((file) => `${sha256(file.bytes)} ${file.executable ? 755 : 644} ${file.path}\n`).join(""),
  );
}

/** One entry of a pax tar. `fields` are those of node-tar's header. */
export function tarEntry(fields, bytes: Uint8Array = Buffer.alloc(0)): Buffer {
  const header = new Header({ type: "File", mode: 0o644, size: bytes.length, ...fields });
  const pax = header.encode() ? [new Pax({ path: fields.path, linkpath: fields.linkpath }).encode()] : [];
  return Buffer.concat([...pax, header.block, bytes, Buffer.alloc(-bytes.length & 511)]);
}

/** The files in an order, and with times, owners and unimportant mode bits, that the seed picks. */
function scrambled(tree: TreeFile[], seed: number) {
  const pick = seeded(seed);
  const entries = tree.map(({ path, bytes, executable }) => ({
    path,
    bytes,
    mode: (executable ? [0o700, 0o755, 0o4775] : [0o400, 0o644, 0o666])[pick(3)],
    mtime: new Date(1e12 + pick(1e9) * 1000),
    uid: pick(5000),
    rank: pick(1000),
  }));
  return entries.sort((a, b) => a.rank - b.rank);
}

export function toTar(tree: TreeFile[], seed = 0): Buffer {
  return Buffer.concat(scrambled(tree, seed).map(({ bytes, ...fields }) => tarEntry(fields, bytes)));
}

export function toZip(tree: TreeFile[], seed = 0): Uint8Array {
  const entries = scrambled(tree, seed).map(({ path, bytes, mode, mtime, rank }) => {
    return [path, [bytes, { os: 3, attrs: (mode << 16) >>> 0, mtime, level: rank % 2 ? 6 : 0 }]];
  });
  return zipSync(Object.fromEntries(entries));
}
