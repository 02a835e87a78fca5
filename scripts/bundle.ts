import { basename } from "node:path";
import type { BuildOptions, Plugin } from "esbuild";

/** grpc-js's server loads the whole client, only for channelz and load reports, which the provider does not serve. */
const withoutGrpcClient: Plugin = {
  name: "without-grpc-client",
  setup(bundler) {
    const loaded = new Set<string>();
    bundler.onLoad({ filter: /grpc-js.build.src.(make-client|server)\.js$/ }, ({ path }) => {
      loaded.add(basename(path));
      return basename(path) === "make-client.js" ? { contents: "" } : undefined;
    });
    bundler.onEnd(() => {
      const text =
        "grpc-js no longer has make-client.js. Measure a launch again, and update scripts/bundle.ts.";
      return { errors: loaded.has("server.js") && !loaded.has("make-client.js") ? [{ text }] : [] };
    });
  },
};

/** A CommonJS file for Node with its dependencies inside. Both `require` and `import` load it. */
export const NODE_BUNDLE = {
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20.18",
  mainFields: ["module", "main"],
  plugins: [withoutGrpcClient],
  // grpc-js needs proto-loader only with its client.
  external: ["cdktf", "cdktn", "constructs", "@grpc/proto-loader"],
  define: { "import.meta.url": "__bundleUrl" },
  banner: { js: '"use strict";\nconst __bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
  // Names stay, so that a stack trace in a bug report can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: "none",
} satisfies BuildOptions;
