// A plan as the values that Terraform shows and holds the apply to.
import { isDeepStrictEqual } from "node:util";
import { failure } from "../../core/index.js";
import { type Plan, type PlannedVersion, summarize } from "../../core/plan.js";
import type { DesiredTemplate, DesiredVersion, Prepared } from "../../engine/plan.js";
import { UNKNOWN, type Value, type Values } from "../protocol/index.js";
import { hasUnknown, isSet, list, object, objects, toAttributes } from "./attributes.js";
import { inMilliseconds } from "./durations.js";
import { ignoresVersions } from "./ignored.js";
import { settingsSchema } from "./schema.js";
import { SOURCE_ATTRIBUTES, sourcesOf } from "./source.js";

/** `plan` is absent while the deployment or the organization is unknown. */
export function plannedState(
  config: Values,
  prior: Values | null,
  desired: DesiredTemplate,
  plan?: Plan,
): Values {
  const versions =
    desired.versions &&
    list(config.versions)?.map((entry, index) =>
      plannedVersion(
        entry,
        { priors: objects(prior?.versions), index },
        desired.versions?.[index],
        plan?.versions[index],
      ),
    );
  const planned: Values = {
    ...config,
    ...plannedSettings(inMilliseconds(config), prior, plan),
    id: prior?.id ?? UNKNOWN,
    organization_id: prior?.organization_id ?? UNKNOWN,
    deployment_id: prior ? (prior.deployment_id ?? null) : UNKNOWN,
    versions: versions ?? (ignoresVersions(config, prior) ? prior?.versions : config.versions) ?? null,
  };
  const active = objects(versions).find((entry) => entry.active === true && !plan?.leavesOther);
  const mayActivate =
    config.versions === UNKNOWN ||
    config.on_drift === UNKNOWN ||
    versions?.some((entry) => entry === UNKNOWN || object(entry)?.active === UNKNOWN);
  planned.active_version_id = mayActivate ? UNKNOWN : (active?.id ?? prior?.active_version_id ?? UNKNOWN);
  // Terraform applies nothing unless an attribute differs, yet there is work that none of them shows,
  // such as unarchiving a version or finishing an interrupted apply.
  if (plan?.changes && prior && isOnlyRestaged(planned, prior)) planned.active_version_id = UNKNOWN;
  return planned;
}

/**
 * Whether the two differ only in how equal contents reach the provider, which is no reason to apply:
 * a staged archive has another name or hash, or an upgrade has cleared the stored source. Nor is what a
 * build would be called.
 */
export function isOnlyRestaged(planned: Values, prior: Values): boolean {
  const [entries, stored] = [objects(planned.versions), objects(prior.versions)];
  const cleared = Object.fromEntries(SOURCE_ATTRIBUTES.map((name) => [name, null]));
  const isRestaged = (index: number) =>
    isSet(entries[index]?.staged_hash) || sourcesOf(stored[index] ?? {}).length === 0;
  const outline = (state: Values) => ({
    ...state,
    versions: objects(state.versions).map((it, index) => ({
      ...it,
      ...(isRestaged(index) && cleared),
      when_built: null,
    })),
  });
  const isKnown = planned.versions !== UNKNOWN && !hasUnknown(outline(planned));
  return isKnown && isDeepStrictEqual(outline(planned), outline(prior));
}

function plannedSettings(config: Values, prior: Values | null, plan?: Plan): Values {
  const resolved = toAttributes(plan?.settings ?? {});
  if (config.name === UNKNOWN) resolved.display_name = UNKNOWN;
  const setting = (name: string): Value => {
    const given = config[name] ?? null;
    const stored = prior?.[name] ?? null;
    const final = resolved[name];
    const undecided = !plan || hasUnknown(given);
    if (given === null) return final ?? (prior && plan ? null : UNKNOWN);
    // What means the same as the stored value, such as 0 weeks for 1, is no change.
    if (!undecided && isDeepStrictEqual(final, stored)) return stored;
    const fields = object(given);
    if (!fields) return given;
    const field = (key: string) => fields[key] ?? (undecided ? UNKNOWN : (object(final)?.[key] ?? null));
    return Object.fromEntries(Object.keys(fields).map((key) => [key, field(key)]));
  };
  return Object.fromEntries(Object.keys(settingsSchema).map((name) => [name, setting(name)]));
}

/** An entry's index, and the entries of the prior state. */
interface Place {
  index: number;
  priors: Values[];
}

/** Terraform compares entries by their places, so at another one the stored reason would read as news. */
function earlierReason({ id, name }: PlannedVersion, { index, priors }: Place): Value {
  const isSame = (prior?: Values) => isSet(prior?.id) && prior?.id === id;
  if (isSame(priors[index])) return priors[index]?.reason ?? null;
  return priors.some(isSame) ? `Keep ${name}, no build` : null;
}

/**
 * Which archive carries an entry's contents tells a reader nothing. Terraform lets a plan keep a stored value, and
 * the apply reads the archive that the configuration names.
 */
function earlierStaging(entry: Values, prior: Values = {}): Values {
  const { archive_file = null, staged_hash = null } = prior;
  return isSet(entry.staged_hash) && isSet(staged_hash) ? { archive_file, staged_hash } : {};
}

function plannedVersion(
  given: Value,
  place: Place,
  desired?: DesiredVersion,
  planned?: PlannedVersion,
): Value {
  const entry = object(given);
  if (!entry) return given;
  const summary =
    desired?.contents && !desired.unknownFiles?.length ? summarize(desired.contents) : undefined;
  const version = planned?.certain ? planned : undefined;
  const awaitsMessage = !version?.id && hasUnknown(entry.when_built);
  return {
    ...entry,
    ...earlierStaging(entry, place.priors[place.index]),
    sensitive_tf_vars: null,
    id: version?.id ?? UNKNOWN,
    // A generated name may be taken between plan and apply.
    name: entry.name ?? (version?.id ? version.name : UNKNOWN),
    message: entry.message ?? (awaitsMessage ? UNKNOWN : (version?.message ?? UNKNOWN)),
    content_hash: summary?.contentHash ?? UNKNOWN,
    manifest: summary?.manifest ?? UNKNOWN,
    reason: version ? (version.reason ?? earlierReason(version, place)) : UNKNOWN,
  };
}

/** Throws unless the plan made during apply keeps the promises of the one that the user saw. */
export function checkAgainstPlan(planned: Values, { plan, desired }: Prepared): void {
  const index = objects(desired.versions && planned.versions).findIndex(
    ({ id, content_hash }, index) =>
      content_hash !== desired.versions?.[index]?.contents?.contentHash ||
      (id !== UNKNOWN && id !== plan.versions[index]?.id),
  );
  if (index < 0) return;
  const detail =
    "Its contents or the template's versions have changed since. Nothing was written. Plan again.";
  throw failure("plan-stale", "the plan no longer holds", detail, `versions.${index}`);
}
