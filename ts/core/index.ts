// The core for Node.
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { initSync } from "../../pkg/core.js";
import { digest } from "./digest.js";

// Bundles sit as deep as this file does, so one relative path serves the source and the package.
initSync({ module: readFileSync(new URL("../../pkg/core_bg.wasm", import.meta.url)) });
digest.sha256 = (bytes) => hash("sha256", bytes);

export * from "./api.js";
