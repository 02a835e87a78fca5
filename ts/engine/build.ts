// Follows a version's job to its end.
import { setTimeout as sleep } from "node:timers/promises";
import type { LogEntry, TemplateVersion } from "../client/index.js";
import { failure } from "../core/diagnostics.js";
import { wordsFor } from "../core/words.js";
import type { Deployment } from "./deployment.js";

const TIMEOUT_MS = 30 * 60_000;
/** Long enough for a provisioner that is started on demand. */
const UNMATCHED_TIMEOUT_MS = 2 * 60_000;
/** Coder allows each path 512 requests a minute. */
const POLL_MS = 200;
const LOG_LINES = 60;

/** Resolves when the job has succeeded. A job that is interrupted or takes too long is cancelled. */
export async function followBuild(
  deployment: Deployment,
  first: TemplateVersion,
  timeoutMs?: number,
): Promise<void> {
  const { client, signal } = deployment;
  const started = Date.now();
  const log: LogEntry[] = [];
  const readLog = async () => {
    for (const entry of await client.logs(first.id, log.at(-1)?.id)) {
      log.push(entry);
      if (isShown(entry)) deployment.report({ kind: "log", text: lineOf(entry) });
    }
  };
  const tail = () => (deployment.showsLog ? "" : tailOf(log));
  let version = first;
  let told: string | undefined;
  try {
    while (!["succeeded", "failed", "canceled"].includes(version.job.status)) {
      const stuck = whyStuck(version);
      if (stuck && stuck !== told) deployment.report({ kind: "wait", text: (told = stuck) });
      const limit = timeoutMs ?? (stuck ? UNMATCHED_TIMEOUT_MS : TIMEOUT_MS);
      if (Date.now() - started >= limit) {
        await client.cancel(version.id);
        const summary = `version ${version.name} was not built within ${limit / 1000} s, and its job is cancelled`;
        throw failure(
          "build-timeout",
          summary,
          stuck ?? `Raise ${wordsFor("buildTimeout")} to wait longer.${tail()}`,
        );
      }
      await sleep(POLL_MS, undefined, { signal });
      version = (await client.version(version.id)) ?? version;
      // After the status, so that a final one is followed by the whole log.
      await readLog();
    }
    if (version === first) await readLog();
  } catch (error) {
    if (!signal.aborted) throw error;
    await client.withSignal(undefined).cancel(version.id);
    throw failure(
      "interrupted",
      `interrupted: the build of version ${version.name} is cancelled, unless it had finished`,
    );
  }
  if (version.job.status === "succeeded") return;
  const summary = `the build of version ${version.name} ${version.job.status === "failed" ? "failed" : "was cancelled"}`;
  throw failure("build-failed", summary, `${version.job.error ?? ""}${tail()}`.trim());
}

function whyStuck({ job, matched_provisioners: matched }: TemplateVersion): string | undefined {
  if (job.status !== "pending" || matched?.available !== 0) return undefined;
  const tags = Object.entries(job.tags)
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${value}`)
    .sort()
    .join(", ");
  return matched.count === 0
    ? `No provisioner matches the tags ${tags}. Start one that has them, or change the tags.`
    : `No provisioner with the tags ${tags} has been seen lately. Check that one is running.`;
}

function isShown(entry: LogEntry): boolean {
  return entry.log_level !== "debug" && entry.log_level !== "trace";
}

function lineOf(entry: LogEntry): string {
  return entry.output ? `  ${entry.output}` : entry.log_source === "provisioner_daemon" ? entry.stage : "";
}

function tailOf(log: LogEntry[]): string {
  const lines = log.filter(isShown).map(lineOf);
  if (lines.length === 0) return "";
  const heading = lines.length > LOG_LINES ? `The last ${LOG_LINES} lines of Coder's log:` : "Coder's log:";
  return ["\n", heading, ...lines.slice(-LOG_LINES)].join("\n");
}
