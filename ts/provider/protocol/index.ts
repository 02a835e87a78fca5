// Terraform's plugin protocol. Nothing outside this folder meets a wire type.
export { serve } from "./server.js";
export * from "./types.js";
