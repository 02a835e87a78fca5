import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { createSecureContext } from "node:tls";
import { failure } from "../core/diagnostics.js";
import { extraHeaders } from "./headers.js";
import { keyringToken } from "./keyring.js";
import { proxyFor } from "./proxy.js";

/** All that is needed to reach one Coder deployment. */
export interface Connection {
  /** An origin such as `https://coder.example.com`. */
  url: string;
  token: string;
  headers?: Record<string, string>;
  /** PEM texts. */
  tls?: { ca?: string; cert?: string; key?: string };
  proxy?: { url: string };
}

/**
 * Finds the deployment and the credentials as Coder's CLI does: what is given, then the environment,
 * then the files of `coder login`. Unlike the CLI, it sends a credential only to the URL that came with it: a
 * stored token to the stored URL, and CODER_SESSION_TOKEN and CODER_HEADER to CODER_URL, if that is set.
 */
export async function resolveConnection(
  given: { url?: string; token?: string; headers?: Record<string, string> } = {},
  env: NodeJS.ProcessEnv = process.env,
): Promise<Connection & { organization?: string }> {
  const address = given.url?.trim() || env.CODER_URL?.trim() || readLogin("url", env);
  if (!address) {
    const detail = "Give a URL, set CODER_URL and CODER_SESSION_TOKEN, or run `coder login`.";
    throw failure("no-url", "No Coder deployment to connect to", detail);
  }
  const url = originOf(address);
  if (!url) {
    const detail = "Write it as https://coder.example.com, with no user name or password.";
    throw failure("invalid-connection", "The Coder URL is not valid", detail);
  }
  const isOther = !!env.CODER_URL?.trim() && originOf(env.CODER_URL.trim()) !== url;
  const own = isOther ? { ...env, CODER_SESSION_TOKEN: undefined, CODER_HEADER: undefined } : env;
  const token =
    given.token?.trim() || own.CODER_SESSION_TOKEN?.trim() || (await storedToken(url, own, isOther));
  if (!/^[\x21-\x7e]+$/.test(token)) {
    const detail = "It holds a space, a line break or a character outside ASCII. Copy it again.";
    throw failure("invalid-connection", "The Coder session token is not valid", detail);
  }
  return {
    url,
    token,
    tls: readTls(env),
    proxy: proxyFor(url, env),
    headers: await extraHeaders(given.headers ?? {}, url, own),
    organization: env.CODER_ORGANIZATION?.trim() || undefined,
  };
}

/** Any path is dropped, as Coder's SDK drops it. */
function originOf(address: string): string | undefined {
  const scheme = /^localhost(?![\w.-])/i.test(address) ? "http" : "https";
  const url = URL.parse(address.includes("://") ? address : `${scheme}://${address}`);
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url.origin : undefined;
}

/** @param isOther CODER_URL names another deployment. */
async function storedToken(url: string, env: NodeJS.ProcessEnv, isOther: boolean): Promise<string> {
  const storedUrl = originOf(readLogin("url", env));
  const token = storedUrl === url && (readLogin("session", env) || (await keyringToken(url, env)));
  if (token) return token;
  let detail = isOther
    ? `CODER_URL names another deployment, and CODER_SESSION_TOKEN is sent only there. Give a token beside the URL, unset CODER_URL, or run \`coder login ${url}\`.`
    : `Set CODER_SESSION_TOKEN, or run \`coder login ${url}\`.`;
  if (storedUrl === url) {
    detail +=
      " A token in the system's keyring is read with `coder login token`, so that must be on the PATH.";
  } else if (storedUrl) {
    detail += ` The stored login is for ${storedUrl}, and its token is sent nowhere else.`;
  }
  throw failure("no-token", `No session token for ${url}`, detail);
}

function loginDirectory(env: NodeJS.ProcessEnv): string {
  if (env.CODER_CONFIG_DIR) return env.CODER_CONFIG_DIR;
  const home = env.HOME || homedir();
  if (process.platform === "win32") return join(env.APPDATA || join(home, "AppData", "Roaming"), "coderv2");
  if (process.platform === "darwin") return join(home, "Library", "Application Support", "coderv2");
  return join(env.XDG_CONFIG_HOME || join(home, ".config"), "coderv2");
}

function readLogin(name: "url" | "session", env: NodeJS.ProcessEnv): string {
  const path = join(loginDirectory(env), name);
  try {
    return readFileSync(path, "utf8").trim();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return "";
    const detail = "Make it readable, or set CODER_URL and CODER_SESSION_TOKEN.";
    throw failure("invalid-connection", `Cannot read the stored login ${path} (${code})`, detail);
  }
}

function readTls(env: NodeJS.ProcessEnv): Connection["tls"] {
  const [ca, cert, key] = ["CA", "CERT", "KEY"].map((kind) => readPem(`CODER_CLIENT_TLS_${kind}_FILE`, env));
  if (!cert !== !key) {
    const detail = "Set both CODER_CLIENT_TLS_CERT_FILE and CODER_CLIENT_TLS_KEY_FILE, or neither.";
    throw failure("invalid-connection", "The client certificate and its key must be given together", detail);
  }
  try {
    if (cert) createSecureContext({ cert, key });
  } catch (error) {
    const detail = `The key must belong to the certificate and have no passphrase.\n${(error as Error).message}`;
    throw failure("invalid-connection", "Cannot use the certificate in CODER_CLIENT_TLS_CERT_FILE", detail);
  }
  return { ca, cert, key };
}

function readPem(variable: string, env: NodeJS.ProcessEnv): string | undefined {
  const path = env[variable];
  if (!path) return undefined;
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    // The value is not shown: people put the key itself where its path belongs.
    const { code } = error as NodeJS.ErrnoException;
    throw failure("invalid-connection", `Cannot read the file that ${variable} names (${code})`);
  }
  if (text.includes("-----BEGIN ")) return text;
  throw failure(
    "invalid-connection",
    `The file that ${variable} names is not PEM text`,
    `Convert ${path} to PEM.`,
  );
}
