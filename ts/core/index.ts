// The core for Node.
import { readFileSync } from "node:fs";
import { initSync } from "../../pkg/core.js";
import { beforeNextCall } from "./call.js";
import { API_WORDS, useWords } from "./words.js";

// Bundles sit as deep as this file does, so one relative path serves the source and the package.
beforeNextCall(() => initSync({ module: readFileSync(new URL("../../pkg/core_bg.wasm", import.meta.url)) }));
useWords(API_WORDS);

export * from "./api.js";
