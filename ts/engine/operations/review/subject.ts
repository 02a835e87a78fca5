// A template that is up for review.
import type { Diagnostic } from "../../../core/index.js";
import type { Snapshot } from "../../../core/snapshots.js";
import type { OwnFile } from "../../own-file.js";
import type { DesiredTemplate, DesiredVersion } from "../../plan.js";

export interface Subject {
  name: string;
  /** Absent if it cannot be read. */
  desired?: DesiredTemplate;
  /** Where its files are, unless they are staged in a stack. */
  directory?: string;
  /** What it says is in `desired` already. */
  ownFile?: OwnFile;
  /** The deployment that its provider names. */
  url?: string;
  /** What only Terraform can work out. */
  unknown: string[];
  /** Removing it from its stack deletes it in Coder. */
  isDeletedIfRemoved: boolean;
  diagnostics: readonly Diagnostic[];
}

/** The entry that is shown in full: the active one, or else the first. */
export function mainEntry({ desired }: Subject): DesiredVersion | undefined {
  return desired?.versions?.find(({ active }) => active) ?? desired?.versions?.[0];
}

export function snapshotOf(entry?: DesiredVersion): Snapshot | undefined {
  return (
    entry?.contents && {
      contents: entry.contents,
      given: { ...entry.tfVars, ...entry.sensitiveTfVars },
      reset: entry.reset,
    }
  );
}

/** Those of all their entries. */
export function snapshotsOf(subjects: readonly Subject[]): Snapshot[] {
  const entries = subjects.flatMap(({ desired }) => desired?.versions ?? []);
  return entries.flatMap((entry) => snapshotOf(entry) ?? []);
}
