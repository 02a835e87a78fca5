// What there is to say of a plan before it is carried out, beyond the plan's own diagnostics.
import type { Stakes } from "../../core/gate.js";
import type { Diagnostic } from "../../core/index.js";
import type { Action } from "../../core/plan.js";
import { judge } from "../../core/strictness.js";
import type { Prepared } from "../plan.js";
import type { Impact } from "./impact.js";
import { sourceOf } from "./source.js";
import type { Destination, Source } from "./updates.js";

export interface Foreseen {
  /** They have been judged. */
  diagnostics: Diagnostic[];
  /** Of the version that would be activated, or else of the first that would be staged. */
  impact?: Impact;
}

function actions<Kind extends Action["kind"]>({ plan }: Prepared, ...kinds: Kind[]) {
  const all = plan.steps.map(({ action }) => action);
  return all.filter((it): it is Extract<Action, { kind: Kind }> => kinds.includes(it.kind as Kind));
}

/** An entry's source, unless its version is built already. */
function unbuilt(prepared: Prepared, at: number): Source | undefined {
  const entry = prepared.desired.versions?.[at];
  const build = actions(prepared, "build", "await").find((it) => it.entry === at);
  const isKnownInPart = entry?.unknown && (entry.unknownValues || entry.unknownFiles);
  return build || isKnownInPart ? sourceOf(entry, build) : undefined;
}

/** An entry's version, on the template as the plan leaves it. Absent for a new one, and while the entry is unknown. */
export function destinationOf(prepared: Prepared, at: number): Destination | undefined {
  const { template, plan } = prepared;
  const [source, versionId] = [unbuilt(prepared, at), plan.versions[at]?.id];
  const target = source ? { source } : versionId && { versionId };
  if (!template || !target) return undefined;
  const settings = { ...template.settings, ...plan.settings, name: template.settings.name };
  return { template: { ...template, settings }, target };
}

/** What an update to an entry's version would do. Absent where it has no destination. */
export async function impactOf(prepared: Prepared, at: number, stakes: Stakes): Promise<Impact | undefined> {
  const { desired, gate } = prepared;
  const destination = destinationOf(prepared, at);
  if (!destination) return undefined;
  const entry = desired.versions?.[at];
  return gate.measure({
    ...destination,
    stakes: stakes === "planned" && !destination.target.source ? "activation" : stakes,
    accept: [...(desired.accept ?? []), ...(entry?.accept ?? [])],
    strictness: desired.strictness,
    isOneOfSeveral: desired.isOneOfSeveral,
    isTested: !!entry?.test,
  });
}

function about(entry: number, found: Diagnostic[] = []): Diagnostic[] {
  return found.map((it) => ({ ...it, attribute: `versions.${entry}` }));
}

/** The checks of what would be uploaded. They have been judged. */
async function checksOf(prepared: Prepared): Promise<Diagnostic[]> {
  const checks = actions(prepared, "build").map(async ({ entry }) => {
    const snapshot = unbuilt(prepared, entry)?.snapshot;
    return about(entry, snapshot && (await prepared.gate.check(snapshot)));
  });
  return judge((await Promise.all(checks)).flat(), ...(prepared.desired.strictness ?? []));
}

/** Those, and the gate's word on what would be activated or staged. */
export async function foresee(prepared: Prepared): Promise<Foreseen> {
  const { plan, template } = prepared;
  // An activation of the active version only finishes an earlier run's marks.
  const live = actions(prepared, "activate").find(
    ({ entry }) => plan.versions[entry]?.id !== template?.activeVersionId,
  )?.entry;
  const changing = new Set([live, ...actions(prepared, "build").map(({ entry }) => entry)]);
  const foreseen: Foreseen = { diagnostics: await checksOf(prepared) };
  for (const entry of changing) {
    if (entry === undefined) continue;
    const impact = await impactOf(prepared, entry, entry === live ? "planned" : "staged");
    foreseen.impact ??= impact;
    foreseen.diagnostics.push(...about(entry, impact?.diagnostics));
  }
  return foreseen;
}
