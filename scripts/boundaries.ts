// Fails when an import crosses a boundary of the table in ARCHITECTURE.md, or closes a circle.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

/** Each file with the files that it imports, by their paths in the project. */
type Graph = Map<string, string[]>;

/** Each place of the table with the places that it may import. */
function readTable(page: string): Map<string, string[]> {
  const paths = (cell = "") => [...cell.matchAll(/`((?:src|ts|pkg)\/[^`]*)`/g)].map(([, path]) => path!);
  const places = new Map<string, string[]>();
  for (const cells of page.split("\n").map((line) => line.split("|").slice(1, -1))) {
    const imports = cells.at(-1);
    const above = imports?.includes("rows above") ? [...places.keys()] : [];
    for (const place of paths(cells[0])) places.set(place, [...above, ...paths(imports)]);
  }
  return places;
}

/** The paths of a `use` tree, such as `a::b` and `a::c` for `a::{b, c}`. */
function expand(tree: string): string[] {
  const [, prefix, inner] = /^([^{]*)\{(.*)\}$/s.exec(tree) ?? [];
  if (inner === undefined) return [tree];
  const branches = inner.match(/(?:[^,{}]|\{[^{}]*\})+/g) ?? [];
  return branches.flatMap(expand).map((branch) => prefix + branch);
}

/** A module's items are shared with the modules inside it, so paths to those around a file do not count. */
function rustImports(root: string, file: string, text: string): string[] {
  const code = text.replace(/#\[cfg\(test\)\]\nmod tests \{.*/s, "").replace(/\/\/.*/g, "");
  const own = file.replace(/(\/mod|\/lib)?\.rs$/, "");
  const trees = code.match(/\b(crate|super)(::(\w+|\{([^{}]|\{[^{}]*\})*\}))+/g) ?? [];
  return trees
    .flatMap((tree) => expand(tree.replace(/\s+(as\s+\w+)?/g, "")))
    .flatMap((path) => {
      let module = own;
      for (const name of path.split("::")) {
        const next = name === "crate" ? "src" : name === "super" ? dirname(module) : join(module, name);
        if (existsSync(join(root, next)) || existsSync(join(root, `${next}.rs`))) module = next;
      }
      if (`${own}/`.startsWith(`${module}/`)) return [];
      return existsSync(join(root, `${module}.rs`)) ? `${module}.rs` : `${module}/mod.rs`;
    });
}

function typescriptImports(root: string, file: string, text: string): string[] {
  const specifiers = ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
  return specifiers
    .filter((specifier) => specifier.startsWith(".") && !specifier.endsWith(".json"))
    .map((specifier) => join(dirname(file), specifier))
    .map(
      (path) =>
        [".ts", ".tsx"].map((it) => path.replace(/\.js$/, it)).find((it) => existsSync(join(root, it))) ??
        path,
    );
}

function readGraph(root: string): Graph {
  const files = ["src", "ts"]
    .flatMap((top) =>
      readdirSync(join(root, top), { recursive: true, encoding: "utf8" }).map((it) => join(top, it)),
    )
    .filter((file) => /\.(rs|tsx?)$/.test(file) && !/\.test\.|\/tests\b|^src\/lib\.rs$/.test(file));
  const importsOf = (file: string) =>
    (file.endsWith(".rs") ? rustImports : typescriptImports)(
      root,
      file,
      readFileSync(join(root, file), "utf8"),
    );
  return new Map(files.sort().map((file) => [file, [...new Set(importsOf(file))]]));
}

function circles(graph: Graph): string[] {
  const done = new Set<string>();
  const visit = (file: string, trail: string[]): string[] => {
    if (trail.includes(file)) return [`circle: ${[...trail.slice(trail.indexOf(file)), file].join(" -> ")}`];
    if (done.has(file)) return [];
    done.add(file);
    return (graph.get(file) ?? []).flatMap((next) => visit(next, [...trail, file]));
  };
  return [...graph.keys()].flatMap((file) => visit(file, []));
}

export function violations(root: string): string[] {
  const places = readTable(readFileSync(join(root, "ARCHITECTURE.md"), "utf8"));
  const longestFirst = [...places.keys()].sort((a, b) => b.length - a.length);
  const placeOf = (file: string) => longestFirst.find((place) => file.startsWith(place));
  const graph = readGraph(root);
  const crossings = [...graph].flatMap(([file, imports]) => {
    const place = placeOf(file);
    if (!place) return [`${file} is in no place of ARCHITECTURE.md`];
    const allowed = [place, ...places.get(place)!];
    return imports
      .filter((imported) => !allowed.includes(imported) && !allowed.includes(placeOf(imported) ?? ""))
      .map((imported) => `${file} may not import ${imported}`);
  });
  return [...crossings, ...circles(graph)];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const violation of violations(".")) {
    console.error(`error: ${violation}`);
    process.exitCode = 1;
  }
}
