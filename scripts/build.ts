// Builds dist/. With names as arguments (`npm run build -- provider cli`), only those parts.
import { build, type BuildOptions } from "esbuild";
import { existsSync } from "node:fs";
import { buildPreview } from "../ts/preview/build.js";
import { NODE_BUNDLE } from "./bundle.js";

/** Each lands two folders below the root, as its source does, so that `../../pkg/` resolves from both. */
const bundles: Record<string, BuildOptions & { entryPoints: [string] }> = {
  provider: { ...NODE_BUNDLE, entryPoints: ["ts/provider/main.ts"], outfile: "dist/provider/main.cjs" },
  cli: { ...NODE_BUNDLE, entryPoints: ["ts/cli/main.ts"], outfile: "dist/cli/main.cjs" },
  cdktf: { ...NODE_BUNDLE, entryPoints: ["ts/constructs/cdktf.ts"], outfile: "dist/constructs/cdktf.cjs" },
  cdktn: { ...NODE_BUNDLE, entryPoints: ["ts/constructs/cdktn.ts"], outfile: "dist/constructs/cdktn.cjs" },
  core: { ...NODE_BUNDLE, entryPoints: ["ts/core/index.ts"], outfile: "dist/core/index.cjs" },
  browser: {
    bundle: true,
    format: "esm",
    target: "es2022",
    entryPoints: ["ts/core/browser.ts"],
    outfile: "dist/core/browser.js",
    loader: { ".wasm": "binary" },
  },
};

const wanted = process.argv.slice(2);
await Promise.all(
  Object.entries(bundles)
    .filter(([name]) => wanted.length === 0 || wanted.includes(name))
    .filter(([, { entryPoints }]) => existsSync(entryPoints[0]))
    .map(([, options]) => build(options)),
);
if (wanted.length === 0 || wanted.includes("preview")) await buildPreview("dist/preview");
