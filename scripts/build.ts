// Builds dist/. With names as arguments (`npm run build -- provider cli`), only those parts.
import { build, type BuildOptions, type Plugin } from "esbuild";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, parse, resolve } from "node:path";
import { buildPreview } from "../ts/preview/build.js";
import { NODE_BUNDLE } from "./bundle.js";
import { noticesOf, packagesOf } from "./notices.js";

const CONSTRUCTS = "ts/constructs/index.ts";
const CORE = "ts/core/index.ts";
const PROXY_AGENT = "ts/client/proxy-agent.ts";

/** The two libraries have one API, so the constructs for cdktn differ only in that name. */
const forCdktn = (code: string) => code.replace(/(["'])cdktf\1/g, '"cdktn"');

const cdktnPlugin: Plugin = {
  name: "cdktn",
  setup: (bundler) =>
    bundler.onLoad({ filter: /ts[\\/]constructs[\\/][\w.-]+\.ts$/ }, async ({ path }) => ({
      contents: forCdktn(await readFile(path, "utf8")),
      loader: "ts",
    })),
};

/** Each lands two folders below the root, as its source does, so that `../../pkg/` resolves from both. */
function bundle(entry: string, outfile: string, options: BuildOptions = NODE_BUNDLE) {
  return async () => {
    const { metafile } = await build({ ...options, entryPoints: [entry], outfile, metafile: true });
    return Object.keys(metafile.inputs);
  };
}

/**
 * A program whose `late` modules, which it takes with `import()`, are bundles of their own beside it. Node then
 * parses them only in a launch that uses them. They share no state with the rest.
 */
function program(folder: string, late: string[]) {
  const nameOf = (path: string) => parse(path).name;
  const apart: Plugin = {
    name: "late",
    setup: (bundler) =>
      bundler.onResolve({ filter: /^\./ }, ({ kind, path }) =>
        kind === "dynamic-import" && late.map(nameOf).includes(nameOf(path))
          ? { path: `./${nameOf(path)}.cjs`, external: true }
          : undefined,
      ),
  };
  // With `require` in place of `import()`, Node need not start its loader of ES modules.
  const options = { ...NODE_BUNDLE, plugins: [apart], supported: { "dynamic-import": false } };
  const bundles = [`ts/${folder}/main.ts`, ...late].map((entry) =>
    bundle(entry, `dist/${folder}/${nameOf(entry)}.cjs`, options),
  );
  return async () => (await Promise.all(bundles.map((build) => build()))).flat();
}

async function buildTypes(): Promise<void> {
  // Loading the compiler takes longer than all the other parts together.
  const { generateDtsBundle } = await import("dts-bundle-generator");
  const output = { noBanner: true, exportReferencedTypes: false };
  const [constructs = "", core = ""] = generateDtsBundle(
    [CONSTRUCTS, CORE].map((entry) => ({ filePath: resolve(entry), output })),
    { preferredConfigPath: "scripts/tsconfig.declarations.json" },
  );
  const files = {
    "dist/constructs/cdktf.d.cts": constructs,
    "dist/constructs/cdktn.d.cts": forCdktn(constructs),
    "dist/core/index.d.cts": core,
    "dist/core/browser.d.ts": core,
  };
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
  }
}

/** Each gives the source files that it bundled. */
const parts: Record<string, () => Promise<string[]>> = {
  provider: program("provider", ["ts/provider/provider.ts", PROXY_AGENT]),
  cli: program("cli", ["ts/cli/commands/completion.ts", PROXY_AGENT]),
  cdktf: bundle(CONSTRUCTS, "dist/constructs/cdktf.cjs"),
  cdktn: bundle(CONSTRUCTS, "dist/constructs/cdktn.cjs", { ...NODE_BUNDLE, plugins: [cdktnPlugin] }),
  core: bundle(CORE, "dist/core/index.cjs"),
  browser: bundle("ts/core/browser.ts", "dist/core/browser.js", {
    bundle: true,
    format: "esm",
    target: "es2022",
    loader: { ".wasm": "binary" },
  }),
  preview: () => buildPreview("dist/preview"),
  types: () => buildTypes().then(() => []),
};

const isWhole = process.argv.length === 2;
const names = isWhole ? Object.keys(parts) : process.argv.slice(2);
const builds = names.map((name) => {
  const part = parts[name];
  if (!part) throw new Error(`There is no part "${name}". The parts are ${Object.keys(parts).join(", ")}.`);
  return part;
});
if (isWhole) await rm("dist", { recursive: true, force: true });
const inputs = (await Promise.all(builds.map((part) => part()))).flat();
if (isWhole) {
  const notices = `The JavaScript in this folder holds the packages below.\n\n${noticesOf(packagesOf(inputs))}`;
  await writeFile("dist/THIRD-PARTY-NOTICES.txt", notices + (await readFile("pkg/notices.txt", "utf8")));
}
