// What there is to say of a plan before it is carried out, beyond the plan's own diagnostics.
import { checkContents, type Diagnostic } from "../core/index.js";
import type { Action } from "../core/plan.js";
import type { Snapshot } from "../core/snapshots.js";
import { judge } from "../core/strictness.js";
import type { Deployment } from "./deployment.js";
import { type Impact, measureImpact } from "./impact.js";
import type { Prepared } from "./plan.js";

function actions<Kind extends Action["kind"]>({ plan }: Prepared, ...kinds: Kind[]) {
  const all = plan.steps.map(({ action }) => action);
  return all.filter((it): it is Extract<Action, { kind: Kind }> => kinds.includes(it.kind as Kind));
}

/** An entry's contents with the values that its build gets, unless its version is built already. */
function unbuilt(prepared: Prepared, entry: number): Snapshot | undefined {
  const { contents, tfVars, sensitiveTfVars } = prepared.desired.versions?.[entry] ?? {};
  const build = actions(prepared, "build", "await").find((it) => it.entry === entry);
  const sent = build?.kind === "build" ? build.variables : [];
  const given = {
    ...tfVars,
    ...sensitiveTfVars,
    ...Object.fromEntries(sent.map((it) => [it.name, it.value])),
  };
  return build && contents && { contents, given };
}

/** What activating an entry's version would do. Absent for a new template, and while the entry is unknown. */
export async function impactOf(
  deployment: Deployment,
  prepared: Prepared,
  entry: number,
  { isProvisional = false } = {},
): Promise<Impact | undefined> {
  const { template, plan, desired, observation } = prepared;
  const [snapshot, versionId] = [unbuilt(prepared, entry), plan.versions[entry]?.id];
  const target = snapshot ? { snapshot } : versionId && { versionId };
  if (!template || !target) return undefined;
  return measureImpact(deployment, observation, {
    template: {
      ...template,
      settings: { ...template.settings, ...plan.settings, name: template.settings.name },
    },
    target,
    accept: desired.versions?.[entry]?.accept,
    strictness: desired.strictness,
    isProvisional: isProvisional && !!snapshot,
  });
}

function at(entry: number, found: Diagnostic[] = []): Diagnostic[] {
  return found.map((it) => ({ ...it, attribute: `versions.${entry}` }));
}

/** The checks of what would be uploaded. They have been judged. */
export function checksOf(prepared: Prepared): Diagnostic[] {
  const checks = actions(prepared, "build").flatMap(({ entry }) => {
    const snapshot = unbuilt(prepared, entry);
    return at(entry, snapshot && checkContents(snapshot.contents, snapshot.given));
  });
  return judge(checks, ...(prepared.desired.strictness ?? []));
}

/** Those, and the impact of what would be activated. */
export async function foresee(deployment: Deployment, prepared: Prepared): Promise<Diagnostic[]> {
  const [activation] = actions(prepared, "activate");
  const impact =
    activation && (await impactOf(deployment, prepared, activation.entry, { isProvisional: true }));
  return [...checksOf(prepared), ...at(activation?.entry ?? 0, impact?.diagnostics)];
}
