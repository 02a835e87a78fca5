import type { BuildOptions } from "esbuild";

/** A CommonJS file for Node with its dependencies inside. Both `require` and `import` load it. */
export const NODE_BUNDLE = {
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20.18",
  mainFields: ["module", "main"],
  external: ["cdktf", "cdktn", "constructs"],
  define: {
    "import.meta.url": "__bundleUrl",
    // With DEBUG=*, the proxy agents would log the headers of a request, and with them the token.
    "process.env.DEBUG": '""',
  },
  banner: { js: '"use strict";\nconst __bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
  // Names stay, so that a stack trace in a bug report can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: "none",
} satisfies BuildOptions;
