// What came of a test.
import type { Diagnostic } from "../../core/index.js";
import type { OptionInUse } from "../../core/testing.js";

export interface Rehearsal {
  name: "fresh" | "upgrade";
  /** Null unless the test takes each of several. */
  preset: string | null;
  /** For an upgrade that had a workspace planned: the name of the version that it starts on. */
  from: string | null;
  /** In a test that covers: the options in use that a fresh workspace has, or that an update asks to give up. */
  options: OptionInUse[];
  status: "passed" | "failed" | "skipped";
  /** Null if none was made. */
  workspace: string | null;
  /** What it showed, why it was skipped, or the stage at which it failed. */
  note: string;
  durationMs: number;
  diagnostics: Diagnostic[];
}

export interface TestReport {
  versionId: string;
  passed: boolean;
  rehearsals: Rehearsal[];
}

/** A rehearsal that made no workspace. */
export function unmade(
  name: Rehearsal["name"],
  status: Rehearsal["status"],
  note: string,
  diagnostics: Diagnostic[] = [],
): Rehearsal {
  return {
    name,
    preset: null,
    from: null,
    options: [],
    status,
    workspace: null,
    note,
    durationMs: 0,
    diagnostics,
  };
}
