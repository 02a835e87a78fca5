import { EventEmitter } from "node:events";
import { applyBuild } from "./build/apply.js";
import { importVersion, type Worker } from "./build/import.js";
import {
  now,
  type LogEntry,
  type Progress,
  type State,
  type Tags,
  type Version,
  type Workspace,
} from "./state.js";

const UNTAGGED = { scope: "organization", owner: "" };
const MAX_LINE_LENGTH = 1024;
/** How long a running job is `canceling`. */
const CANCEL_MS = 50;

/** The provisioner daemons. Each serves every organization and runs any number of jobs at once. */
export class Provisioners {
  /** Emits a job's id when it logs or ends. */
  readonly progress = new EventEmitter().setMaxListeners(0);
  readonly daemons: Tags[] = [];
  readonly #pending = new Set<Version>();
  /** Ends the working time of a running job: when it is due, or at once if forced. */
  readonly #working = new Map<Progress, (force?: boolean) => void>();
  #holds = 0;
  /** One sequence for all jobs, so that no job's ids start at 1. */
  #lastLogId = 1000;

  constructor(
    private readonly state: State,
    private readonly buildMs: number,
  ) {}

  add(tags: Tags): void {
    this.daemons.push({ ...UNTAGGED, ...tags });
    for (const version of this.#pending) this.offer(version);
  }

  /** A daemon needs all of a job's tags, and an untagged job needs an untagged daemon. */
  countMatching(tags: Tags): number {
    const untagged = (it: Tags) => Object.keys(it).length === 2 && it.scope === "organization";
    const covers = (daemon: Tags) => Object.entries(tags).every(([key, value]) => daemon[key] === value);
    return this.daemons.filter(untagged(tags) ? untagged : covers).length;
  }

  /** Starts the version's job soon, or leaves it pending for as long as no daemon matches. */
  offer(version: Version): void {
    this.#pending.add(version);
    if (this.countMatching(version.job.tags) === 0) return;
    setImmediate(() => {
      if (this.#pending.delete(version)) void this.#run(version);
    });
  }

  /** Runs the workspace's latest build. */
  async build(workspace: Workspace): Promise<void> {
    const { job } = workspace.builds[0];
    job.startedAt = now();
    this.#complete(Object.assign(job, await applyBuild(this.state, workspace, this.#workerFor(job))));
  }

  cancel(job: Progress): void {
    job.canceledAt = now();
    const waiting = [...this.#pending].find((version) => version.job === job);
    if (waiting && this.#pending.delete(waiting)) this.#complete(job);
    setTimeout(() => this.#working.get(job)?.(true), CANCEL_MS).unref();
  }

  /** Keeps builds running until the returned function is called. */
  hold(): () => void {
    let held = true;
    this.#holds++;
    return () => {
      if (held) this.#holds--;
      held = false;
      for (const finish of this.#working.values()) finish();
    };
  }

  async #run(version: Version): Promise<void> {
    const { job } = version;
    job.startedAt = now();
    // What the request leaves out comes from the version that is active now, even over a new default.
    const template = this.state.templates.get(version.templateId ?? "");
    const inherited = this.state.versions.get(template?.activeVersionId ?? "")?.variables ?? [];
    const values = [...job.values, ...inherited.map(({ name, value }) => ({ name, value }))];
    this.#complete(Object.assign(job, await importVersion(version, values, this.#workerFor(job))));
  }

  #workerFor(job: Progress): Worker {
    return {
      log: (stage, output, level) => this.#log(job, stage, output, level),
      work: () => this.#work(job),
      hang: () =>
        new Promise((resolve) => {
          this.#working.set(job, (force) => force && this.#working.delete(job) && resolve());
        }),
    };
  }

  #work(job: Progress): Promise<boolean> {
    return new Promise((resolve) => {
      let due = false;
      const finish = (force = false) => {
        if (!force && (!due || this.#holds > 0)) return;
        this.#working.delete(job);
        resolve(!job.canceledAt);
      };
      this.#working.set(job, finish);
      setTimeout(() => {
        due = true;
        finish();
      }, this.buildMs).unref();
      if (job.canceledAt) finish(true);
    });
  }

  #log(job: Progress, stage: string, output = "", level: LogEntry["log_level"] = "info"): void {
    job.logs.push({
      id: ++this.#lastLogId,
      created_at: now(),
      log_source: output ? "provisioner" : "provisioner_daemon",
      log_level: level,
      stage,
      output: output.slice(0, MAX_LINE_LENGTH),
    });
    this.progress.emit(job.id);
  }

  #complete(job: Progress): void {
    job.completedAt = now();
    this.progress.emit(job.id);
  }
}
