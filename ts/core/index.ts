// The core for Node.
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { initSync } from "../../pkg/core.js";
import { beforeNextCall } from "./call.js";
import { host } from "./digest.js";
import { API_WORDS, useWords } from "./words.js";

// Bundles sit as deep as this file does, so one relative path serves the source and the package.
beforeNextCall(() => initSync({ module: readFileSync(new URL("../../pkg/core_bg.wasm", import.meta.url)) }));
useWords(API_WORDS);
host.digests = { sha256: (bytes) => hash("sha256", bytes), crc32 };

export * from "./api.js";
