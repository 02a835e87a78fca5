// Terraform's plugin protocol. Nothing outside this folder meets a wire type.
// An entry point takes `serve` from server.ts, so that it loads none of this before it is needed.
export { handlersFor } from "./handlers.js";
export * from "./types.js";
