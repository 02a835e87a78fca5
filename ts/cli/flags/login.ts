// The flags that name a deployment, and a command's connection to it.
import type { Command } from "commander";
import type { Strictness } from "../../core/strictness.js";
import { connect, disconnect, type Deployment } from "../../engine/deployment.js";
import { append, readPairs } from "./values.js";
import { printNote, showProgress } from "../render/terminal.js";

export interface LoginOptions extends Strictness {
  readonly url?: string;
  readonly token?: string;
  readonly header?: string[];
  readonly org?: string;
  readonly offline?: boolean;
}

/** Under npm or npx one Ctrl-C arrives twice, from the terminal and from npm. */
const ECHO_MS = 1000;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Adds the flags of {@link LoginOptions}, under headings of their own. Add them last. */
export function withLoginOptions(command: Command): Command {
  return command
    .optionsGroup("Login:")
    .option("--url <url>", "the Coder deployment (default: CODER_URL, else that of `coder login`)")
    .option(
      "--token <token>",
      "a session token; CODER_SESSION_TOKEN is safer (default: that of `coder login`)",
    )
    .option("--header <name=value>", "an extra HTTP header, beside CODER_HEADER (repeatable)", append)
    .option("-O, --org <name>", "the organization (default: CODER_ORGANIZATION, else the default one)")
    .optionsGroup("Remote modules:")
    .option("--offline", "fetch none, and read only those that are cached");
}

/** Runs `work`, which Ctrl-C asks to stop. A second Ctrl-C does not wait for that. */
export async function withDeployment<T>(
  { url, token, header, org, offline }: LoginOptions,
  work: (deployment: Deployment) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  const deployment = await connect(
    { url, token, headers: readPairs("--header", header), organization: org },
    { signal: stop.signal, offline, report: ({ text }) => printNote(text) },
  );
  const release = () => SIGNALS.forEach((signal) => process.off(signal, interrupt));
  const interrupt = () => {
    stop.abort();
    setTimeout(release, ECHO_MS).unref();
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    return await work({ ...deployment, showsLog: true, progress: showProgress });
  } finally {
    if (!stop.signal.aborted) release();
    // After a failure, reads that ran beside the one that failed would go on retrying.
    stop.abort();
    await disconnect(deployment);
  }
}
