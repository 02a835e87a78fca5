// For Node alone. It is not part of the public API.
import { isUtf8 } from "node:buffer";

/** Whether bytes are text as the core has it: UTF-8, with no NUL. */
export function isText(bytes: Uint8Array): boolean {
  return isUtf8(bytes) && !bytes.includes(0);
}
