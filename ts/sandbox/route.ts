import type { IncomingHttpHeaders } from "node:http";
import { NIL_UUID, UUID } from "./decode.js";
import type { Provisioners } from "./provisioners.js";
import { noRoute, notFound, Refusal } from "./refusal.js";
import { isSiteAdmin, isTemplateAdmin, type State, type Template, type User } from "./state.js";

export interface Answer {
  status: number;
  headers?: Record<string, string>;
  /** Bytes are sent as they are, and anything else as JSON. */
  body?: unknown;
}

/** A handler for each `METHOD /path`. A `:name` segment matches any; the first route that fits is taken. */
export type Routes = Record<string, (call: Call) => Answer | Promise<Answer>>;

export function ok(body: unknown, status = 200): Answer {
  return { status, body };
}

/** One API request, with the lookups that Coder does in middleware. */
export class Call {
  #params: Record<string, string> = {};

  constructor(
    readonly state: State,
    readonly provisioners: Provisioners,
    readonly url: URL,
    readonly headers: IncomingHttpHeaders,
    readonly body: Buffer,
  ) {}

  /** Whether the request fits a route's path. If so, its parameters become this call's. `%2F` divides it too. */
  matches(path: string): boolean {
    const expected = `/api/v2${path}`.split("/");
    const actual = decodeURIComponent(this.url.pathname).replace(/\/$/, "").split("/");
    if (expected.length !== actual.length) return false;
    if (!expected.every((part, index) => part.startsWith(":") || part === actual[index])) return false;
    this.#params = Object.fromEntries(expected.map((part, index) => [part.slice(1), actual[index] ?? ""]));
    return true;
  }

  param(name: string): string {
    return this.#params[name] ?? "";
  }

  query(name: string): string {
    return this.url.searchParams.get(name) ?? "";
  }

  /** The rows that `offset` and `limit` ask for. No limit, or 0, gives all. */
  page<T>(rows: readonly T[]): T[] {
    return rows.slice(Number(this.query("offset"))).slice(0, Number(this.query("limit")) || undefined);
  }

  /** The value of a `key:value` in the search query, which Coder brings to lower case. */
  term(key: string): string | undefined {
    const terms = this.query("q").toLowerCase().split(" ");
    return terms.find((term) => term.startsWith(`${key}:`))?.slice(key.length + 1);
  }

  id(name: string): string {
    if (UUID.test(this.param(name))) return this.param(name).toLowerCase();
    throw new Refusal(400, `Invalid UUID "${this.param(name)}".`);
  }

  /** The user whose token this is, if any. */
  get caller(): User | undefined {
    return Object.values(this.state.users).find(({ token }) => token === this.headers["coder-session-token"]);
  }

  /** Refuses the request unless it is signed in. */
  user(): User {
    const user = this.caller;
    if (!user) {
      const message = "You are signed out or your session has expired. Please sign in again to continue.";
      throw new Refusal(401, message, "API key is invalid.");
    }
    if (user.status === "active") return user;
    throw new Refusal(
      401,
      `User is not active (status = "suspended"). Contact an admin to reactivate your account.`,
    );
  }

  organization() {
    const user = this.user();
    const wanted = this.param("organization").toLowerCase();
    const found = Object.values(this.state.organizations).find(({ id, name, isDefault }) =>
      wanted === "default" || wanted === NIL_UUID ? isDefault : wanted === id || wanted === name,
    );
    if (found && (isSiteAdmin(user) || user.organizationIds.includes(found.id))) return found;
    throw notFound();
  }

  template(): Template {
    this.user();
    return this.readable(this.state.templates.get(this.id("template")));
  }

  templateByName(): Template {
    return this.readable(this.state.templateNamed(this.organization().id, this.param("name")));
  }

  readable(template: Template | undefined): Template {
    if (template && !template.deleted && this.state.access(this.user(), template)) return template;
    throw notFound();
  }

  /** A version outlives its template. */
  version() {
    this.user();
    const version = this.state.versions.get(this.id("version"));
    if (version && this.access(version.organizationId, version.templateId)) return version;
    throw notFound();
  }

  /** The caller's right to a template or, with none, to the organization's templates at large. */
  access(organizationId: string, templateId?: string) {
    const template = this.state.templates.get(templateId ?? "");
    if (template) return this.state.access(this.user(), template);
    return isTemplateAdmin(this.user(), organizationId) ? "admin" : undefined;
  }

  /** The licence is checked before the token. */
  requireTemplateRbac(): void {
    if (this.state.licence === "agpl") throw noRoute();
    if (!this.state.licensed) throw new Refusal(403, "Template RBAC is a Premium feature. Contact sales!");
  }
}
