// Turns a failed exchange into an error that says what was tried, who answered and what to do.
import type { Connection } from "./connection.js";
import { CoderError } from "./error.js";
import { type Method, NoReply, type Reply, TunnelRefused } from "./wire.js";

/** What is being attempted. */
export interface Attempt {
  connection: Connection;
  /** Completes "Cannot …". */
  action: string;
  method: Method;
  path: string;
  /** Whether it changes something, so that sending it twice is not the same as sending it once. */
  writes: boolean;
}

/** Shorter header values are no secrets, and masking them would garble messages. */
const MIN_SECRET_LENGTH = 6;
const UNKNOWN_OUTCOME = "Coder may have carried the request out all the same.";
const UNTRUSTED = /SELF_SIGNED|^UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/;
const BAD_TLS = /CERT|^ERR_(SSL|TLS)_|^EPROTO$/;

/** The body as JSON, or undefined if it is something else. */
export function parseJson({ body }: Reply): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch {
    return undefined;
  }
}

/** Explains a request that got no reply. */
export function explainSilence(attempt: Attempt, cause: unknown): CoderError {
  const { code = "", message } = cause as NodeJS.ErrnoException;
  const { url, proxy } = attempt.connection;
  const route = proxy ? `${url} (a proxy is set: ${new URL(proxy.url).host})` : url;
  const reason = redact(attempt.connection, message.trim() || code);
  const unsent = (kind: string, summary: string, help: string, mayPass = false) =>
    new CoderError(kind, `Cannot ${attempt.action}: ${summary}`, `${reason}\n${help}`, { mayPass });

  if (UNTRUSTED.test(code)) {
    const help = "For a private CA, name its PEM file in CODER_CLIENT_TLS_CA_FILE or NODE_EXTRA_CA_CERTS.";
    return unsent("coder-unreachable", `the certificate of ${route} is not trusted`, help);
  }
  if (BAD_TLS.test(code)) {
    const help =
      "Check the URL's scheme and host. If the server asks for a client certificate, set " +
      "CODER_CLIENT_TLS_CERT_FILE and CODER_CLIENT_TLS_KEY_FILE.";
    return unsent("coder-unreachable", `no secure connection to ${route}`, help);
  }
  if (cause instanceof TunnelRefused) {
    const help = "Check HTTPS_PROXY and its credentials, or list the host in NO_PROXY.";
    return unsent("coder-unreachable", `the proxy refused to connect to ${url}`, help, cause.status >= 500);
  }
  if (cause instanceof NoReply && !cause.wasConnected) {
    const help = "Check the URL, the network and any proxy.";
    return unsent("coder-unreachable", `no connection to ${route}`, help, code !== "ENOTFOUND");
  }

  const summary =
    code === "ETIMEDOUT" ? `${route} did not answer in time` : `the connection to ${route} broke`;
  const detail = lines(
    `${attempt.method} /api/v2${attempt.path}: ${reason}`,
    attempt.writes && UNKNOWN_OUTCOME,
  );
  const facts = { mayHaveActed: attempt.writes, mayPass: !attempt.writes };
  return new CoderError("coder-no-reply", `Cannot ${attempt.action}: ${summary}`, detail, facts);
}

/** Explains a reply other than the one that was hoped for. */
export function explainReply(attempt: Attempt, reply: Reply): CoderError {
  const { connection, action, writes } = attempt;
  const { status, headers } = reply;
  const mayHaveActed = writes && (status < 300 || status >= 500);
  const mayPass = status === 429 || (!writes && (status >= 500 || status === 408));
  const exchange = `${attempt.method} /api/v2${attempt.path} got status ${status}.`;
  const fail = (code: string, summary: string, detail: string, facts = {}) =>
    new CoderError(code, `Cannot ${action}: ${summary}`, detail, { status, mayHaveActed, mayPass, ...facts });

  if (status >= 300 && status < 400 && typeof headers.location === "string") {
    // The rest of the target can hold a sign-in page's credentials.
    const target = URL.parse(headers.location, connection.url)?.origin ?? connection.url;
    const where = target === connection.url ? "another page" : redact(connection, target);
    const help =
      "Redirects are not followed, so that the token goes nowhere else. Use Coder's own access URL. " +
      "If a sign-in proxy is in the way, give the headers that it needs in CODER_HEADER.";
    return fail("not-coder", `${connection.url} redirects to ${where}`, lines(exchange, help));
  }

  const body = status >= 400 ? readErrorBody(reply, connection) : undefined;
  if (!body) {
    const title = /<title[^>]{0,200}>([^<]{1,200})</i.exec(
      new TextDecoder().decode(reply.body.subarray(0, 8192)),
    );
    const detail = lines(
      exchange,
      title?.[1] && `The page is titled ${JSON.stringify(redact(connection, title[1].trim()))}.`,
      "A proxy or another server answered. Check the URL, and give any headers that a proxy needs in CODER_HEADER.",
      mayHaveActed && UNKNOWN_OUTCOME,
    );
    return fail("not-coder", `the reply from ${connection.url} (status ${status}) is not Coder's`, detail);
  }

  const facts = { coderMessage: body.message, coderDetail: body.detail };
  const said = lines(body.detail, ...body.validations, exchange);
  if (status === 401) {
    const help = `Set CODER_SESSION_TOKEN to a valid token, or run \`coder login ${connection.url}\`.`;
    const detail = lines(body.message, body.detail, help);
    return fail("coder-unauthorized", `${connection.url} did not accept the session token`, detail, facts);
  }
  if (status === 429) return fail("coder-rate-limited", body.message, said, facts);
  if (body.message.startsWith("All workspaces must be deleted")) {
    return fail("template-has-workspaces", "it still has workspaces", body.message, facts);
  }
  // Coder reports most denials as a 500.
  if (/rbac: forbidden|^unauthorized: |^Forbidden\.$/m.test(lines(body.message, body.detail))) {
    const detail = lines(
      body.message,
      said,
      "The token's user needs the Template Admin role, or admin access to the template. A token with scopes needs one that allows this.",
    );
    return fail("coder-forbidden", "the token's user is not allowed to", detail, {
      ...facts,
      mayHaveActed: false,
      mayPass: false,
    });
  }
  return fail("coder-refused", body.message, said, facts);
}

function readErrorBody(reply: Reply, connection: Connection) {
  const { message, detail, validations } = (parseJson(reply) ?? {}) as Record<string, unknown>;
  if (typeof message !== "string") return undefined;
  const items = (Array.isArray(validations) ? validations : []) as ({
    field?: string;
    detail?: string;
  } | null)[];
  return {
    message: redact(connection, message),
    detail: typeof detail === "string" ? redact(connection, detail) : "",
    validations: items.map((item) => redact(connection, `${item?.field}: ${item?.detail}`)),
  };
}

/** Masks the credentials in a text from elsewhere: gateways echo the headers that they refuse. */
function redact({ token, headers = {}, proxy }: Connection, text: string): string {
  const values = Object.values(headers).flatMap((value) => [value, value.replace(/^\S+ /, "")]);
  return [token, ...values, proxy ? new URL(proxy.url).password : ""]
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .reduce((masked, secret) => masked.replaceAll(secret, "(hidden)"), text);
}

function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}
