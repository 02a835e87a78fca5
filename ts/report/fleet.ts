// How a deployment's workspaces stand, as plain data. Nothing in it was typed freely by a workspace's owner.
import type { Diagnostic } from "../core/api.js";
import type { VersionState } from "../core/plan.js";

/** What `status --json` prints of a template. */
export interface TemplateStatus {
  name: string;
  organization: string;
  workspaces: number;
  /** On the active version, and not failed. */
  current: number;
  /** On another version, failed or not. */
  outdated: number;
  /** Their latest build failed or was cancelled, on any version. */
  failed: number;
  /** Those of the outdated ones that are stuck, need an answer or could lose data. */
  cannotUpdate: number;
  /** Newest first, without archived ones. */
  versions: { name: string; state: VersionState; workspaces: number; failed: number }[];
  /** For each parameter, how many workspaces have each of its options. */
  options: Record<string, Record<string, number>>;
}

/** The counts that a workspace can be among, worst first. */
export const STANDINGS = ["failed", "cannotUpdate", "outdated", "current"] as const;

export type Standing = (typeof STANDINGS)[number];

export interface FleetWorkspace {
  /** `owner/name`. It is withheld with `log`, unless names are asked for. */
  name?: string;
  /** Where Coder shows the build that failed. */
  log?: string;
  version: string;
  /** Each count that it is among, worst first. */
  standings: Standing[];
  /** Why it has failed, and what an update would do to it. */
  reasons: string[];
}

/** What `rollout --dry-run` says. */
export interface FleetRollout {
  command: string;
  /** How many workspaces each wave would take. */
  waves: number[];
  /** Absent if there can be no plan, and the diagnostics say why. */
  parallel?: number;
  /** Why workspaces would be left as they are, the most common reason first. One may have several. */
  left: { result: string; reason: string; count: number }[];
  diagnostics: Diagnostic[];
}

export interface FleetTemplate extends TemplateStatus {
  /** Its name, with its organization if the fleet has several. */
  title: string;
  /** Worst first. */
  members: FleetWorkspace[];
  /** Absent if no workspace is outdated. */
  rollout?: FleetRollout;
}

export interface FleetReport {
  url: string;
  templates: FleetTemplate[];
  /** Why some workspaces are missing. */
  gaps: Diagnostic[];
}
