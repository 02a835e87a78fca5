// Runs before each test file. Files share a process, which spares loading the libraries and compiling the wasm again.
import { afterAll, vi } from "vitest";
// The product's processes take these settings of V8, so its tests do too.
import "../../ts/engine/tuning.js";

// The next file gets its own copy of our modules, and of their state.
afterAll(() => {
  vi.resetModules();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  vi.useRealTimers();
});
