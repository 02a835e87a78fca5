// V8's settings for a short-lived process of our own. An entry point imports this first, so that they
// precede the wasm. They wait for it too: with any flag changed, Node compiles its own modules from source.
import { setFlagsFromString } from "node:v8";
import { beforeNextCall } from "../core/call.js";

beforeNextCall(() => {
  // A function is checked when it is first called. Most of them never are.
  setFlagsFromString("--wasm-lazy-validation");
  // A process cannot exit while V8 is optimizing, so only what has run for a while is optimized.
  setFlagsFromString("--wasm-tiering-budget=500000000");
});
