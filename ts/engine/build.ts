// Follows a version's job to its end.
import { setTimeout as sleep } from "node:timers/promises";
import { CoderError, type LogEntry, type TemplateVersion } from "../client/index.js";
import { failure } from "../core/diagnostics.js";
import { wordsFor } from "../core/words.js";
import type { Deployment } from "./deployment.js";

const TIMEOUT_MS = 30 * 60_000;
/** Long enough for a provisioner that is started on demand. */
const UNMATCHED_TIMEOUT_MS = 2 * 60_000;
/** Coder allows each path 512 requests a minute. */
const POLL_MS = 125;
const QUEUED_POLL_MS = 1000;
const LOG_LINES = 60;

export interface Following {
  /** @default - 30 minutes, or 2 while no provisioner matches */
  timeoutMs?: number;
  /** Another run began the job, so it is never cancelled. */
  isShared?: boolean;
}

/** Resolves when the job has succeeded. A job that is interrupted or takes too long is cancelled. */
export async function followBuild(
  deployment: Deployment,
  first: TemplateVersion,
  { timeoutMs, isShared }: Following = {},
): Promise<void> {
  const { client, signal, showsLog, screen = (text: string) => text } = deployment;
  const started = Date.now();
  const reportsLog = showsLog !== false;
  const log: string[] = [];
  let lastEntry: number | undefined;
  const readLog = async () => {
    for (const entry of await client.logs(first.id, lastEntry)) {
      lastEntry = entry.id;
      if (!isShown(entry)) continue;
      const text = lineOf({ ...entry, output: screen(entry.output) });
      log.push(text);
      if (reportsLog) deployment.report({ kind: "log", text });
    }
  };
  const tail = async () => {
    if (!reportsLog) await readLog().catch(withoutLog);
    return showsLog ? "" : tailOf(log);
  };
  const cancel = async () => {
    if (isShared) return "is left running";
    return client
      .withSignal(undefined)
      .cancel(first.id)
      .then(
        () => "is cancelled",
        () => "could not be cancelled",
      );
  };
  let version = first;
  let stuck: { why: string; since: number } | undefined;
  let outage: CoderError | undefined;
  const wantsLog = () => reportsLog && version.job.status !== "pending";
  // The job goes on while Coder, or the proxy before it, restarts.
  const outlast = (error: unknown) => {
    if (!(error instanceof CoderError && error.mayPass)) throw error;
    outage = error;
  };
  try {
    while (!["succeeded", "failed", "canceled"].includes(version.job.status)) {
      const why = whyStuck(version);
      if (why && why !== stuck?.why) deployment.report({ kind: "wait", text: screen(why) });
      stuck = why ? { why, since: stuck?.since ?? Date.now() } : undefined;
      const [limit, since] =
        stuck && timeoutMs === undefined
          ? [UNMATCHED_TIMEOUT_MS, stuck.since]
          : [timeoutMs ?? TIMEOUT_MS, started];
      if (Date.now() - since >= limit) {
        const summary = `version ${version.name} was not built within ${limit / 1000} s, and its job ${await cancel()}`;
        const cause = outage?.message ?? why;
        throw failure(
          "build-timeout",
          summary,
          cause ? screen(cause) : `Raise ${wordsFor("buildTimeout")} to wait longer.${await tail()}`,
        );
      }
      // Others are before it in the queue.
      const isQueued = version.job.status === "pending" && version.job.queue_position > 3 && !stuck;
      await sleep(isQueued ? QUEUED_POLL_MS : POLL_MS, undefined, { signal });
      outage = undefined;
      version = (await client.version(version.id).catch(outlast)) ?? version;
      // After the status, so that a final one is followed by the whole log.
      if (!outage && wantsLog()) await readLog().catch(outlast);
    }
    if (version === first && wantsLog()) await readLog().catch(outlast);
  } catch (error) {
    if (!signal.aborted) throw error;
    throw failure(
      "interrupted",
      `interrupted: the build of version ${version.name} ${await cancel()}, unless it had finished`,
    );
  }
  if (version.job.status === "succeeded") return;
  const summary = `the build of version ${version.name} ${version.job.status === "failed" ? "failed" : "was cancelled"}`;
  throw failure("build-failed", summary, `${screen(version.job.error ?? "")}${await tail()}`.trim());
}

/** A build's failure says more than a failure to read its log. */
function withoutLog(error: unknown): void {
  if (!(error instanceof CoderError)) throw error;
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

export function isShown(entry: LogEntry): boolean {
  return entry.log_level !== "debug" && entry.log_level !== "trace";
}

export function lineOf(entry: LogEntry): string {
  return entry.output ? `  ${entry.output}` : entry.log_source === "provisioner_daemon" ? entry.stage : "";
}

export function tailOf(lines: string[], source = "Coder's log"): string {
  if (lines.length === 0) return "";
  const heading = lines.length > LOG_LINES ? `${source}, its last ${LOG_LINES} lines:` : `${source}:`;
  return ["\n", heading, ...lines.slice(-LOG_LINES)].join("\n");
}
