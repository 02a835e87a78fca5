/**
 * Where an entry point leaves its runtime's SHA-256, which is several times faster than the wasm's
 * own. It gives lower-case hex, and must not keep the bytes: they lie in wasm memory.
 */
export const digest: { sha256?: (bytes: Uint8Array) => string } = {};
