import { execFile } from "node:child_process";
import { failure } from "../core/diagnostics.js";
import { splitCsv } from "./csv.js";

// No message here quotes its input. A header is often a credential, and in a malformed one any part may be.

const COMMAND_TIMEOUT_MS = 120_000;
const NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const CONTROL = /[^\t\x20-\x7e\x80-\uffff]/;
const RESERVED =
  /^(coder-session-token|connection|content-length|content-type|expect|keep-alive|transfer-encoding|upgrade)$/;

type Header = [name: string, value: string];

/** The headers to add to every request, by lower-case name. Given ones replace the environment's. */
export async function extraHeaders(
  given: Record<string, string>,
  url: string,
  env: NodeJS.ProcessEnv,
): Promise<Record<string, string>> {
  const lines = env.CODER_HEADER_COMMAND ? await runCommand(env.CODER_HEADER_COMMAND, url, env) : [];
  const headers = new Map<string, string>();
  for (const [name, value] of [
    ...listedHeaders(env.CODER_HEADER?.trim() ?? "").map((item) => parse(item, "CODER_HEADER")),
    ...lines.map((line) => parse(line, "the output of CODER_HEADER_COMMAND")),
  ]) {
    const earlier = headers.get(name);
    headers.set(name, earlier === undefined ? value : `${earlier}${name === "cookie" ? ";" : ","} ${value}`);
  }
  for (const header of Object.entries(given)) headers.set(...check(header, "the given headers"));
  return Object.fromEntries(headers);
}

function parse(item: string, origin: string): Header {
  const split = item.indexOf("=");
  if (split < 0)
    throw failure("invalid-connection", `A header in ${origin} has no "="`, "Write it as Name=value.");
  return check([item.slice(0, split), item.slice(split + 1)], origin);
}

function check([rawName, rawValue]: Header, origin: string): Header {
  const name = rawName.trim().toLowerCase();
  const value = rawValue.trim();
  if (!NAME.test(name)) {
    const detail = "A name is made of letters, digits and hyphens, with no space or colon.";
    throw failure("invalid-connection", `A header in ${origin} has an invalid name`, detail);
  }
  if (RESERVED.test(name)) {
    const detail = "The client sets this header itself. Remove it.";
    throw failure("invalid-connection", `The header "${name}" in ${origin} cannot be set`, detail);
  }
  if (CONTROL.test(value)) {
    const detail = "Its value holds a line break or another control character.";
    throw failure("invalid-connection", `The header "${name}" in ${origin} has an invalid value`, detail);
  }
  return [name, value];
}

function listedHeaders(text: string): string[] {
  const items = splitCsv(text);
  if (items) return items;
  const detail =
    'It is one line of CSV. Quote a whole item that holds a comma or a quote: "Name=a,b",Other=c';
  throw failure("invalid-connection", "CODER_HEADER has a misplaced quote", detail);
}

function runCommand(command: string, url: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  return new Promise((resolve, reject) => {
    const options = { shell: true, env: { ...env, CODER_URL: url }, timeout: COMMAND_TIMEOUT_MS };
    const child = execFile(command, options, (error, stdout) => {
      if (!error) return resolve(stdout.split("\n").filter((line) => line.trim()));
      const cause = error.killed ? "did not finish in time" : `failed (${error.code ?? error.signal})`;
      const detail = "Its output is not shown, since it may hold a secret. Run it in a shell to see why.";
      reject(failure("invalid-connection", `CODER_HEADER_COMMAND ${cause}`, detail));
    });
    child.stdin?.end();
  });
}
