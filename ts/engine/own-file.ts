// What a template's own file says. Only the command line reads one.
import type { RolloutOptions } from "../core/rollout.js";
import type { Strictness } from "../core/strictness.js";
import type { TestOptions } from "./testing/options.js";

export interface OwnFile {
  /** From where the path of the template's folder starts. */
  path: string;
  accept: { text: string; line: number }[];
  /** Absent unless a version must pass a test. */
  test?: TestOptions;
  /** How to roll out when a command asks for that. */
  rollout?: RolloutOptions & Strictness;
  provisionerTags?: Record<string, string>;
  organization?: string;
}

/** Those of the file, and then the given ones. */
export function acceptancesOf(file: OwnFile | undefined, given: readonly string[] = []): string[] {
  return [...new Set([...(file?.accept.map(({ text }) => text) ?? []), ...given])];
}
