// A template's workspaces, as far as the caller can see them.
import { CoderError, type RichParameter, type Workspace } from "../../client/index.js";
import type { Rule } from "../../core/impact.js";
import type { Diagnostic } from "../../core/index.js";
import type { Deployment } from "../deployment.js";

export interface Listing {
  /** Absent if they cannot be read. */
  workspaces?: Workspace[];
  /** Warnings that some or all are missing. */
  gaps: Diagnostic[];
}

/** A failure of Coder's as a warning. Anything else is thrown again. */
export function unread(error: unknown): Diagnostic {
  if (!(error instanceof CoderError) || error.code === "interrupted") throw error;
  const [{ summary, detail }] = error.diagnostics as [Diagnostic];
  return {
    severity: "warning",
    code: "workspaces-unread",
    summary: "the template's workspaces could not be read",
    detail: `${summary}\n${detail}`.trim(),
  };
}

const HIDDEN: Diagnostic = {
  severity: "warning",
  code: "workspaces-hidden",
  summary: "this token's user may not see everyone's workspaces, so only their own are counted",
  detail: "A template admin of the organization may. Admin access to one template is not enough.",
};

function leftOut(count: number): Diagnostic {
  const summary = `Coder's list of workspaces lacks ${count} of those that it counts`;
  return { severity: "warning", code: "workspaces-unread", summary, detail: "Run it again." };
}

export function gapsOf(seesAll: boolean, missing: number): Diagnostic[] {
  return [...(seesAll ? [] : [HIDDEN]), ...(missing > 0 ? [leftOut(missing)] : [])];
}

export async function listWorkspaces(
  { client }: Deployment,
  template: { id: string; name: string; organizationId: string },
): Promise<Listing> {
  const [listed, seesAll] = await Promise.allSettled([
    client.workspaces.ofTemplate(template),
    client.workspaces.seesAll(template.organizationId),
  ]);
  if (listed.status === "rejected") return { gaps: [unread(listed.reason)] };
  const { workspaces, missing } = listed.value;
  if (seesAll.status === "fulfilled") return { workspaces, gaps: gapsOf(seesAll.value, missing) };
  const summary = "whether this token's user sees everyone's workspaces could not be checked";
  return { workspaces, gaps: [{ ...unread(seesAll.reason), summary }, ...gapsOf(true, missing)] };
}

export function ruleOf(parameter: RichParameter): Rule {
  const { name, type, required, mutable, ephemeral, form_type, options } = parameter;
  const { validation_min: min, validation_max: max } = parameter;
  const { validation_regex: regex = "", validation_monotonic: monotonic = "" } = parameter;
  const isValidated = min !== undefined || max !== undefined || regex || monotonic;
  return {
    name,
    type,
    required,
    mutable,
    ephemeral,
    isMultiSelect: form_type === "multi-select",
    options: options?.map(({ value }) => value) ?? [],
    validation: isValidated ? { min, max, regex, monotonic } : undefined,
  };
}
