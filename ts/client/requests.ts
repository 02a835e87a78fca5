// What the parts of the client send their requests with.
import { isNotFound } from "./error.js";
import { acknowledgement, type Reader } from "./replies.js";
import type { Session } from "./session.js";
import type { Method } from "./wire.js";

export class Requests {
  constructor(
    readonly session: Session,
    private readonly signal?: AbortSignal,
  ) {}

  get<T>(action: string, path: string, read: Reader<T>): Promise<T> {
    return this.send(action, "GET", path, undefined, read);
  }

  getOnce<T>(action: string, path: string, read: Reader<T>): Promise<T> {
    return this.session.remember(path, () => this.get(action, path, read));
  }

  /** A POST that changes nothing. */
  query<T>(action: string, path: string, body: object, read: Reader<T>): Promise<T> {
    return this.session.call({ action, method: "POST", path, body, read, isQuery: true }, this.signal);
  }

  write(action: string, method: Method, path: string, body?: object): Promise<unknown> {
    return this.send(action, method, path, body, acknowledgement);
  }

  send<T>(
    action: string,
    method: Method,
    path: string,
    body: object | undefined,
    read: Reader<T>,
  ): Promise<T> {
    return this.session.call({ action, method, path, body, read }, this.signal);
  }
}

/**
 * A path in which each value stays one segment. Coder decodes a path before it routes it, so a value that
 * would lead elsewhere is encoded twice, and then names nothing.
 */
export function route(parts: TemplateStringsArray, ...values: string[]): string {
  const segments = values.map((value) => value.replace(/\/|^\.{0,2}$/g, "%2F"));
  return String.raw(parts, ...segments.map(encodeURIComponent));
}

export async function orNull<T>(find: () => Promise<T>): Promise<T | null> {
  try {
    return await find();
  } catch (error) {
    if (isNotFound(error)) return null;
    throw error;
  }
}
