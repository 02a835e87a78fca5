// What a push did, in a sentence and in a word.
import type { PlannedPush, Pushed } from "../../engine/operations/push.js";

export function describePush(
  { result, steps }: Pushed,
  { prepared, entry }: PlannedPush,
  dryRun = false,
): string {
  const { template, version, created, built, active, test } = result;
  const subject = `version ${version.name} of ${template.name}`;
  const did = (past: string, plain: string) => (dryRun ? `Would ${plain}` : past);
  if (steps.length === 0)
    return `No changes: ${subject} is the same, and is ${active ? "active" : "not active"}.`;
  if (created)
    return `${did("Created", "create")} ${template.name} in organization ${prepared.organization.name}, with version ${version.name} active.`;
  if (steps.every(({ action }) => action.kind === "test"))
    return `${test ? "Tested" : "Would test"} ${subject}, which was built earlier.`;
  if (!active && entry.active)
    return `${did("Left", "leave")} the active version as it is: ${subject} is not active.`;
  if (!active) return `${did("Staged", "stage")} ${subject}, without activating it.`;
  return built
    ? `${did("Published and activated", "publish and activate")} ${subject}.`
    : `${did("Activated", "activate")} ${subject}, which was built earlier.`;
}

export type PushStatus = "failed" | "unchanged" | "held" | "created" | "published" | "staged";

export function statusOf(pushed?: Pushed, planned?: PlannedPush): PushStatus {
  if (!pushed || pushed.error) return "failed";
  const { created, active } = pushed.result;
  if (pushed.steps.length === 0) return active || !planned?.entry.active ? "unchanged" : "held";
  return created ? "created" : active ? "published" : "staged";
}

const IN_DRY_RUN: Partial<Record<PushStatus, string>> = {
  failed: "would fail",
  created: "would create",
  published: "would publish",
  staged: "would stage",
};

export function wordFor(status: PushStatus, dryRun: boolean): string {
  return (dryRun && IN_DRY_RUN[status]) || status;
}
