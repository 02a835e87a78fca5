// One template on the stand-in, the people around it, and the rules that hold after whatever they do.
import { expect, onTestFinished } from "vitest";
import { DiagnosticError } from "../../ts/core/index.js";
import { isTestWorkspace } from "../../ts/engine/testing/names.js";
import type { Fault, FaultRule } from "../../ts/sandbox/index.js";
import { open } from "../pipeline/pipeline.js";
import { Relay } from "../support/relay.js";
import { seeded } from "../support/trees.js";
import { FIRST, harmOf, type Source, sourceOf } from "./sources.js";

/** `HISTORIES=500` is a long run, and `HISTORIES=17,17` repeats one seed. */
export function seeds(inCi: number): number[] {
  const [last, first = 1] = (process.env.HISTORIES ?? `${inCi}`).split(",").map(Number).reverse();
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}

export interface Trouble {
  rule: FaultRule;
  /** The run dies when the rule is reached. */
  kills?: boolean;
  /** Someone else acts when the rule is reached. */
  meanwhile?: () => Promise<unknown>;
}

export interface Ending {
  status: "succeeded" | "failed" | "killed";
  codes: string[];
}

export type Actor = (world: World) => Promise<unknown>;

export class World {
  readonly log: string[] = [];
  /** What the repository holds. */
  source: Source = FIRST;
  /** The publishers for which the source has not changed since they made it live. */
  readonly settled = new Set<"push" | "deploy">();
  readonly below: (bound: number) => number;

  private constructor(
    readonly seed: number,
    readonly pipeline: Awaited<ReturnType<typeof open>>,
  ) {
    this.below = seeded(seed);
  }

  static async open(seed: number): Promise<World> {
    return new World(seed, await open({}));
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  get state() {
    return this.pipeline.sandbox.state;
  }

  get template() {
    return [...this.state.templates.values()][0];
  }

  get active() {
    return this.state.versions.get(this.template.activeVersionId)!;
  }

  /** People's, without a test's. */
  get workspaces() {
    return [...this.state.workspaces].filter((it) => !isTestWorkspace(it));
  }

  /** The harm of `next` that `active` does not do already. */
  newHarm(next: Source, active = sourceOf(this.active)): string[] {
    const all = this.workspaces.flatMap((it) =>
      harmOf(it, next).filter((id) => !harmOf(it, active).includes(id)),
    );
    return [...new Set(all)];
  }

  /** A lost reply, a refusal or a kill at some request, or nothing. */
  someTrouble(): Trouble | undefined {
    const write = { method: this.pick(["PATCH", "PATCH", "POST"]), nth: 1 + this.below(3) };
    return this.pick<Trouble | undefined>([
      undefined,
      undefined,
      undefined,
      { rule: { kind: "lost-reply", ...write } },
      { rule: { kind: "reply", status: 403, body: { message: "Forbidden." }, ...write } },
      { rule: { kind: "hold-reply", ...write }, kills: true },
      { rule: { kind: "hold", nth: 1 + this.below(40) }, kills: true },
    ]);
  }

  /** Runs the command line as one of two template admins, or with `token`. */
  async command(args: string[], trouble?: Trouble, token = this.state.users.pipeline.token): Promise<Ending> {
    return this.#disturbed(args.join(" "), token, trouble, (url) => {
      const env = { CODER_URL: url, CODER_SESSION_TOKEN: token };
      const { child, done } = trouble?.kills
        ? this.pipeline.start([...args, "--json"], { env })
        : { done: this.pipeline.runWith(env, ...args, "--json") };
      const ended = done.then(({ code, stdout, stderr }): Ending => {
        if (code === null) return { status: "killed", codes: [] };
        expect([0, 1], stderr).toContain(code);
        const codes = JSON.parse(stdout).diagnostics.map(({ code }) => code);
        return { status: code === 0 ? "succeeded" : "failed", codes };
      });
      return { ended, kill: () => (child.kill("SIGKILL"), ended) };
    });
  }

  /** Runs `work` in this process. Killed, it never hears from Coder again. */
  inProcess(label: string, work: (url: string) => Promise<string[]>, trouble?: Trouble): Promise<Ending> {
    return this.#disturbed(label, this.state.users.deployer.token, trouble, (url, relay) => ({
      ended: work(url).then(
        (codes): Ending => ({ status: "succeeded", codes }),
        (error): Ending => {
          if (!(error instanceof DiagnosticError)) throw error;
          return { status: "failed", codes: error.diagnostics.map(({ code }) => code) };
        },
      ),
      kill: async () => (relay.inject({ kind: "hold", times: Infinity }), { status: "killed", codes: [] }),
    }));
  }

  async #disturbed(
    label: string,
    token: string,
    trouble: Trouble | undefined,
    start: (url: string, relay: Relay) => { ended: Promise<Ending>; kill: () => Promise<Ending> },
  ): Promise<Ending> {
    const relay = await new Relay({ ...this.pipeline.coder.connection, token }).listen();
    onTestFinished(() => relay.close());
    const fault: Fault | undefined = trouble && relay.inject(trouble.rule);
    const { ended, kill } = start(relay.url, relay);
    const isReached =
      fault && (await Promise.race([fault.reached.then(() => true), ended.then(() => false)]));
    if (isReached && trouble?.meanwhile) await trouble.meanwhile().then(() => fault.release());
    const ending = await (isReached && trouble?.kills ? kill() : ended);
    const how = isReached ? ` (${JSON.stringify(trouble)})` : "";
    this.log.push(`${label}${how}: ${ending.status} ${ending.codes.join(" ")}`);
    await this.quiet();
    return ending;
  }

  /** Waits for the jobs that a killed run has left. */
  async quiet(): Promise<void> {
    const jobs = () => [
      ...this.state.versions.values(),
      ...[...this.state.workspaces].map((it) => it.builds[0]),
    ];
    await expect
      .poll(() => jobs().every(({ job }) => job.completedAt), { timeout: 60_000, interval: 5 })
      .toBe(true);
  }

  /** Runs one of our commands, and holds it to the rules that all of them keep. */
  async checked(run: () => Promise<Ending>, accept: string[] = []): Promise<Ending> {
    const live = () => ({ version: this.active.id, settings: structuredClone(this.template.settings) });
    const [before, earlier] = [live(), sourceOf(this.active)];
    const ending = await run();

    const unaccepted = this.newHarm(sourceOf(this.active), earlier).filter((id) => !accept.includes(id));
    expect(unaccepted, "harm went live").toEqual([]);
    if (ending.status === "failed") expect(live(), "a failed run changed what is live").toEqual(before);
    return ending;
  }

  expectNoTestWorkspace(): void {
    expect([...this.state.workspaces].filter(isTestWorkspace).map(({ name }) => name)).toEqual([]);
  }

  /** A failure comes with all that led to it. */
  async play(actors: readonly Actor[], steps: number): Promise<void> {
    try {
      for (let step = 0; step < steps; step++) await this.pick(actors)(this);
    } catch (error) {
      throw new Error(`seed ${this.seed}:\n${this.log.join("\n")}\n${error}`, { cause: error });
    }
  }
}
