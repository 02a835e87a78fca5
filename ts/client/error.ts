import { DiagnosticError } from "../core/diagnostics.js";

interface Facts {
  status?: number;
  coderMessage?: string;
  coderDetail?: string;
  mayHaveActed?: boolean;
  mayPass?: boolean;
}

/** A request to Coder that failed. No part of it holds the token or the value of an extra header. */
export class CoderError extends DiagnosticError {
  /** The code of its one diagnostic. */
  readonly code: string;
  /** The HTTP status, if a reply came. It may be a proxy's. */
  readonly status?: number;
  /** Set only when the reply had the form of Coder's own errors. */
  readonly coderMessage?: string;
  readonly coderDetail?: string;
  /** Whether this was a write that may have taken effect all the same. */
  readonly mayHaveActed: boolean;
  /** Whether another try is both safe and likely to fare better. */
  readonly mayPass: boolean;

  constructor(code: string, summary: string, detail = "", facts: Facts = {}) {
    super([{ severity: "error", code, summary, detail }]);
    this.code = code;
    this.status = facts.status;
    this.coderMessage = facts.coderMessage;
    this.coderDetail = facts.coderDetail;
    this.mayHaveActed = facts.mayHaveActed ?? false;
    this.mayPass = facts.mayPass ?? false;
  }
}

export function interrupted(): CoderError {
  return new CoderError("interrupted", "Interrupted");
}

const NOT_FOUND = [
  [404, "Resource not found or you do not have access to this resource"],
  [404, "No template version found by name"],
  [400, '"user" must be an existing uuid or username'],
] as const;

/**
 * Whether Coder itself said that the object does not exist. The wording is matched because a gateway
 * can answer 404 in JSON too, and taking that for "gone" would drop a live template from the state.
 */
export function isNotFound(error: unknown): boolean {
  return NOT_FOUND.some(([status, message]) => isRefusal(error, status, message));
}

/** Whether a name was free when it was planned, and is not now. */
export function isNameConflict(error: unknown): boolean {
  // When two writes meet in the database, Coder passes its error on.
  const isRace =
    isRefusal(error, 500, "") && /duplicate key value violates unique/.test(error.coderDetail ?? "");
  return isRace || isRefusal(error, 409, "") || isRefusal(error, 400, "template version name must be unique");
}

/** Whether Coder answered with this status and a message that starts with this text. */
export function isRefusal(error: unknown, status: number, message: string): error is CoderError {
  return error instanceof CoderError && error.status === status && !!error.coderMessage?.startsWith(message);
}
