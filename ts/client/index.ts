// Coder's HTTP API. It knows nothing of plans or contents.
export { CoderClient, type ClientOptions } from "./client.js";
export { resolveConnection, type Connection } from "./connection.js";
export { CoderError, isNameConflict, isNotFound } from "./error.js";
export type * from "./types.js";
export type * from "./workspace-types.js";
export type { BuildRequest } from "./workspaces.js";
