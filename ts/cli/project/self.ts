// The copy of this package that is running, as a tarball for npm. Its name at npm is not ours.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { packFiles } from "../../core/contents.js";

// The bundle is two folders below the package's root.
const root = fileURLToPath(new URL("../..", import.meta.url));

export function shippedFile(path: string): Uint8Array {
  return readFileSync(join(root, path));
}

export function packSelf(): Uint8Array {
  const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8")) as { files: string[] };
  const expand = (path: string): string[] =>
    statSync(join(root, path)).isDirectory()
      ? readdirSync(join(root, path))
          .filter((name) => !/^(node_modules|cdktf\.out|\.terraform|imports)$|\.tfstate/.test(name))
          .sort()
          .flatMap((name) => expand(join(path, name)))
      : [path];
  const paths = ["LICENSE", ...manifest.files].filter((path) => existsSync(join(root, path))).flatMap(expand);
  const file = (path: string, bytes: Uint8Array) => ({
    path: `package/${path.replaceAll(sep, "/")}`,
    bytes,
    executable: false,
    sha256: "",
  });
  const built = JSON.stringify({ ...manifest, scripts: undefined, devDependencies: undefined }, null, 2);
  return gzipSync(
    packFiles([
      file("package.json", Buffer.from(built)),
      ...paths.map((path) => file(path, shippedFile(path))),
    ]),
  );
}
