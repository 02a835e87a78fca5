// What the command hands to a page, whether it serves that or writes it.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished } from "vitest";
import { decodeSession } from "../../ts/preview/session.js";

/** Starts `preview` in a pipeline's checkout, and gives its address. */
export async function serve(it, ...args: string[]): Promise<string> {
  const { child, done } = it.start(["preview", ...args]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const ended = done.then(({ stderr }) => [stderr]);
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  if (!url.startsWith("http")) throw new Error(url);
  return url;
}

export async function fetchSession(url: string, path = "session") {
  return decodeSession(await (await fetch(url + path)).text());
}

export function readReport(path: string) {
  const html = readFileSync(path, "utf8");
  const session = decodeSession(/<script id="session"[^>]*>(.*?)<\/script>/.exec(html)![1]);
  return { url: pathToFileURL(path).href, html, session };
}

/** Runs a command with `--out`, and gives what it printed beside the report. */
export async function report(it, ...args: string[]) {
  const result = await it.run(...args, "--out", "report.html");
  expect(result.output).toContain("Wrote report.html");
  return { ...result, ...readReport(join(it.root, "report.html")) };
}

/** All the text in a session, the bytes of its files included. */
export function spelledOut(session): string {
  return JSON.stringify(session, (_key, value) =>
    value instanceof Uint8Array ? Buffer.from(value).toString() : value,
  );
}
