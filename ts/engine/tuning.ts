// Runs before any wasm is loaded. By default V8 starts optimizing undici's HTTP parser at the first
// reply, and a process cannot exit until that is done, 100 ms later. With this budget, only wasm that
// has run for a while is optimized.
import { setFlagsFromString } from "node:v8";

setFlagsFromString("--wasm-tiering-budget=500000000");
