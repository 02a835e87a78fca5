// The core for Node.
import { readFileSync } from "node:fs";
import { initSync } from "../../pkg/core.js";

// Bundles sit as deep as this file does, so one relative path serves the source and the package.
initSync({ module: readFileSync(new URL("../../pkg/core_bg.wasm", import.meta.url)) });

export * from "./api.js";
