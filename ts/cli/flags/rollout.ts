// The flags of a rollout.
import type { Command } from "commander";
import { checkRolloutOptions, type RolloutOptions } from "../../core/rollout.js";
import type { Strictness } from "../../core/strictness.js";
import type { OwnFile } from "../../engine/own-file.js";
import { append, UsageError, wholeNumber } from "./values.js";

export interface RolloutFlags {
  rollout?: boolean;
  waves?: string;
  bake?: string;
  restartIdle?: string;
  restartRunning?: boolean;
  answer?: string[];
  carry?: string[];
  search?: string;
  parallel?: number;
  maxFailures?: number;
  rollbackOnFailure?: boolean;
  workspaceTimeout?: string;
  rolloutTimeout?: string;
  /** The command adds this one itself. */
  accept?: string[];
}

export function withRolloutOptions(command: Command, { isOptional = true } = {}): Command {
  command.optionsGroup("Rollout:");
  if (isOptional) command.option("--rollout", "then move the workspaces to the active version");
  return command
    .option("--waves <sizes>", "how many workspaces each wave takes (default: 1,10%,100%)")
    .option("--bake <duration>", "how long to watch between two waves, such as 10m")
    .option("--restart-idle <duration>", "restart running workspaces that have been idle for so long")
    .option("--restart-running", "restart all running workspaces")
    .option("--answer <name=value>", "a value for those whose own is refused or missing (repeatable)", append)
    .option("--carry <old=new>", "give a renamed parameter the value of the old one (repeatable)", append)
    .option("--search <query>", "only the workspaces that this filter of Coder's finds")
    .option(
      "--parallel <count>",
      "how many workspaces at once (default: half of the provisioners)",
      wholeNumber(1, 1000),
    )
    .option("--max-failures <count>", "how many may fail before it halts (default: 0)", wholeNumber(0, 1e6))
    .option("--rollback-on-failure", "roll the template back if failures halt it")
    .option("--workspace-timeout <duration>", "how long to wait for a build or for agents (default: 15m)")
    .option("--rollout-timeout <duration>", "begin no workspace after this time")
    .optionsGroup("Options:");
}

/** Each text is one pair, commas and all. */
function pairsOf(texts: readonly string[] | undefined, usage: string): Record<string, string> | undefined {
  const pairs = texts?.map((text) => {
    const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (name === undefined) throw new UsageError(usage);
    return [name, value] as const;
  });
  return pairs && Object.fromEntries(pairs);
}

export function readRollout(flags: RolloutFlags): RolloutOptions | undefined {
  const options: RolloutOptions = {
    waves: flags.waves?.split(","),
    bake: flags.bake,
    restartIdle: flags.restartIdle,
    restartRunning: flags.restartRunning,
    answer: pairsOf(flags.answer, "--answer takes name=value"),
    carry: pairsOf(flags.carry, "--carry takes old=new"),
    search: flags.search,
    parallel: flags.parallel,
    maxFailures: flags.maxFailures,
    rollbackOnFailure: flags.rollbackOnFailure,
    workspaceTimeout: flags.workspaceTimeout,
    timeout: flags.rolloutTimeout,
  };
  if (!flags.rollout) {
    if (Object.values(options).every((it) => it === undefined)) return undefined;
    throw new UsageError("the flags of a rollout need --rollout");
  }
  // An unset variable of a pipeline must not widen the rollout to everyone.
  if (flags.search?.trim() === "") throw new UsageError("--search is empty");
  const [fault] = checkRolloutOptions(options);
  if (fault) throw new UsageError(`${fault.summary}. ${fault.detail}`.trim());
  return { ...options, accept: flags.accept };
}

/** What the flags say, over what a template's own file does. */
export function withOwnRollout(flags: RolloutOptions, file: OwnFile | undefined): RolloutOptions {
  const own = file?.rollout;
  if (!own) return flags;
  const given: RolloutOptions = Object.fromEntries(
    Object.entries(flags).filter(([, it]) => it !== undefined),
  );
  // The two are one choice.
  const { restartIdle, restartRunning } =
    (flags.restartIdle ?? flags.restartRunning) === undefined ? own : flags;
  return {
    ...own,
    ...given,
    restartIdle,
    restartRunning,
    answer: { ...own.answer, ...flags.answer },
    carry: { ...own.carry, ...flags.carry },
    accept: [...(own.accept ?? []), ...(flags.accept ?? [])],
  };
}

/** The flags' level, and then the file's. */
export function rolloutStrictness(flags: Strictness, file: OwnFile | undefined): Strictness[] {
  return [flags, file?.rollout ?? {}].map(({ failOn, silence }) => ({ failOn, silence }));
}
