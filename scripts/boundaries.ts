// Fails when an import crosses one of the boundaries below, or closes a circle.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

/** Each file with the files that it imports, by their paths in the project. */
type Graph = Map<string, string[]>;

/** The core's places, lowest first. Each may import those before it. */
const CORE_LAYERS = [
  "src/unicode.rs",
  "src/diagnostic/",
  "src/limits.rs",
  "src/tree/",
  "src/archive/",
  "src/hcl/",
  "src/terraform/",
  "src/contents/",
  "src/identity/",
  "src/workspace/",
  "src/risk/",
  "src/gate/",
  "src/diff/",
  "src/plan/",
  "src/rollout/",
  "src/testing/",
  "src/wasm/",
];

/** Each place with the places and single files that it may import. A folder inside a place may be one of its own. */
const MAY_IMPORT: Record<string, string[]> = {
  ...Object.fromEntries(CORE_LAYERS.map((place, position) => [place, CORE_LAYERS.slice(0, position)])),
  // The language knows nothing of Coder or of trees of files.
  "src/hcl/": ["src/unicode.rs"],
  "pkg/": [],
  "ts/core/": ["pkg/"],
  "ts/client/": ["ts/core/diagnostics.ts", "ts/core/settings.generated.ts"],
  "ts/engine/": ["ts/core/", "ts/client/", "ts/report/"],
  "ts/report/": ["ts/core/"],
  "ts/provider/protocol/": ["ts/core/diagnostics.ts"],
  "ts/provider/": [
    "ts/core/",
    "ts/engine/",
    "ts/report/",
    "ts/provider/protocol/index.ts",
    "ts/provider/protocol/server.ts",
    "ts/provider/protocol/types.ts",
  ],
  "ts/installation/": ["ts/core/installation.ts"],
  "ts/constructs/": ["ts/core/", "ts/engine/sources.ts", "ts/installation/"],
  "ts/preview/": ["ts/core/", "ts/report/"],
  "ts/cli/": [
    "ts/core/",
    "ts/engine/",
    "ts/report/",
    "ts/preview/",
    "ts/client/csv.ts",
    "ts/provider/stack.ts",
    "ts/installation/",
  ],
  // A stand-in that shared code with the core or the client would repeat their mistakes.
  "ts/sandbox/": [],
};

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
  const longestFirst = Object.keys(MAY_IMPORT).sort((a, b) => b.length - a.length);
  const placeOf = (file: string) => longestFirst.find((place) => file.startsWith(place));
  const graph = readGraph(root);
  const crossings = [...graph].flatMap(([file, imports]) => {
    const place = placeOf(file);
    if (!place) return [`${file} is in no place of scripts/boundaries.ts`];
    const allowed = [place, ...MAY_IMPORT[place]!];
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
