import type { BuildOptions, Plugin } from "esbuild";

/** grpc-js's server loads the whole client, only for channelz and load reports, which the provider does not serve. */
const withoutGrpcClient: Plugin = {
  name: "without-grpc-client",
  setup: (bundler) =>
    bundler.onLoad({ filter: /grpc-js.build.src.make-client\.js$/ }, () => ({ contents: "" })),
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
