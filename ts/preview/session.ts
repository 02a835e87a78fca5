import type { Diagnostic, Outcome, Risk } from "../core/api.js";
import type { FleetReport } from "../report/fleet.js";
import type { ReviewReport, TemplateReport } from "../report/result.js";
import type { Source } from "./source.js";

/** What the command line hands to the page. It holds no secret value. */
export interface Session {
  sources: Source[];
  /** What `review`, `push --dry-run` or `diff` says of them. */
  report?: TemplateReport;
  impact?: ShownImpact;
  classicParameterFlow?: boolean;
  coder?: CoderStatus;
  /** For a directory of templates or a stack, in place of sources. */
  review?: Review;
  /** In place of sources. */
  fleet?: FleetReport;
}

export interface CoderStatus {
  /** The time of the last reading, as ISO text. */
  readAt?: string;
  /** Why it cannot be read now. */
  problem?: Diagnostic;
}

export interface ShownImpact {
  /** Absent if they cannot be read. Worst first. */
  workspaces?: ShownWorkspace[];
  causes: (Risk & { accepted: boolean; count: number })[];
  /** Why some or all are missing. */
  gaps: Diagnostic[];
}

export interface ShownWorkspace {
  /** `owner/name`, unless names are withheld. */
  name?: string;
  version: string;
  outcome: Outcome;
  reasons: string[];
  automaticUpdates: boolean;
}

export interface Review extends Omit<ReviewReport, "templates"> {
  /** What the templates are compared with, if anything. */
  baseline?: string;
  /** Worst first. */
  templates: ReviewedTemplate[];
}

export interface ReviewedTemplate {
  /** Its name, made unique. */
  id: string;
  session: Session & { report: TemplateReport };
}

/** JSON on one line and without `<`, so that it can stand in an event and in a script element. */
export function encodeSession(session: Session): string {
  const json = JSON.stringify(session, function (this: Record<string, unknown>, key, value: unknown) {
    const bytes = this[key];
    return bytes instanceof Uint8Array ? { $base64: Buffer.from(bytes).toString("base64") } : value;
  });
  return json.replaceAll("<", "\\u003c");
}

export function decodeSession(json: string): Session {
  return JSON.parse(json, (_key, value: { $base64?: string } | null) =>
    value?.$base64 === undefined ? value : Uint8Array.from(atob(value.$base64), (byte) => byte.charCodeAt(0)),
  ) as Session;
}
