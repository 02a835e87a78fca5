/** A runtime's own digests. They must not keep the bytes, which lie in wasm memory. */
export interface Digests {
  /** In lower-case hex. */
  sha256(bytes: Uint8Array): string;
  crc32(bytes: Uint8Array, earlier: number): number;
}

/** Where an entry point leaves them, because they are several times faster than the wasm's. */
export const host: { digests?: Digests } = {};
