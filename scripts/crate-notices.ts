// Prints the licence texts of the crates in the wasm. They are kept in pkg/, so that packing needs no Rust.
import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { type Dependency, noticesOf } from "./notices.js";

const TARGET = "wasm32-unknown-unknown";

const cargo = (...args: string[]) =>
  execFileSync("cargo", [...args, "--locked"], { encoding: "utf8", maxBuffer: 1e8 });

// The project's own line ends in its path, and so matches no package below.
const linked = cargo("tree", "--target", TARGET, "--edges", "normal,no-proc-macro", "--prefix", "none").split(
  "\n",
);
const { packages } = JSON.parse(cargo("metadata", "--format-version", "1", "--filter-platform", TARGET)) as {
  packages: (Omit<Dependency, "license"> & {
    license: string | null;
    license_file: string;
    manifest_path: string;
  })[];
};
const crates = packages
  .filter(({ name, version }) => linked.includes(`${name} v${version}`))
  .map((crate) => ({
    ...crate,
    license: crate.license ?? crate.license_file,
    directory: dirname(crate.manifest_path),
  }));

console.log("The WebAssembly module holds the crates below, and parts of Rust's standard library");
console.log("(MIT OR Apache-2.0, copyright The Rust Project Contributors).\n");
process.stdout.write(noticesOf(crates));
