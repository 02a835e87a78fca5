// The built page, as the command line serves it and writes it into a report.
import { readFileSync } from "node:fs";
import { encodeSession, type Session } from "./session.js";

function builtPage(): string {
  // Bundles sit as deep as this file does, so one relative path serves the source and the package.
  return readFileSync(new URL("../../dist/preview/index.html", import.meta.url), "utf8");
}

function withSession(page: string, json: string): string {
  const slot = '<script id="session" type="application/json">';
  return page.replace(slot, () => slot + json);
}

/** The page that gets its sources from its server, which is all that it may connect to. */
export function livePage(): string {
  return withSession(builtPage().replace("connect-src 'none'", "connect-src 'self'"), '"live"');
}

export function reportPage(session: Session): string {
  // A fleet asks the core nothing, and the workers are nine tenths of the page.
  const page = session.fleet
    ? builtPage().replace(/<script id="\w+-worker".*?<\/script>/gs, "")
    : builtPage();
  return withSession(page, encodeSession(session));
}
