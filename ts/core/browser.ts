// The core for browsers and their workers.
//
// The build writes the wasm into the bundle, and it starts as this module loads. So the API is
// synchronous, as in Node, and a bundler has no asset to find and no top-level await to support.
import { initSync } from "../../pkg/core.js";
import wasm from "../../pkg/core_bg.wasm";
import { API_WORDS, useWords } from "./words.js";

initSync({ module: wasm });
useWords(API_WORDS);

export * from "./api.js";
