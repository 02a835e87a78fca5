// The resource's state, from what Coder reports and from what an apply did.
import { type Remembered, withoutMark } from "../../core/plan.js";
import { isGroup, isHidden, isUser, type Scope } from "../../engine/access.js";
import type { Result } from "../../engine/apply.js";
import type { Deployment, Template, TemplateAcl, TemplateVersion } from "../../engine/deployment.js";
import type { TemplateView } from "../../engine/observation.js";
import { settingsOf } from "../../engine/settings.js";
import { deploymentId, type Refreshed } from "../../engine/templates.js";
import { UNKNOWN, type Value, type Values } from "../protocol/index.js";
import { list, object, objects, strings, text, toAttributes } from "./attributes.js";
import { settingsIn, whoIn } from "./config.js";
import { withDurationsAsRead } from "./durations.js";
import { settingsSchema } from "./schema.js";

export function attributesOf(template: Template): Values {
  const { id, organization_id, active_version_id } = template;
  const absent = Object.fromEntries(Object.keys(settingsSchema).map((name) => [name, null]));
  return { ...absent, ...toAttributes(settingsOf(template)), id, organization_id, active_version_id };
}

/** The template as the last refresh saw it. */
export function viewIn(state: Values): TemplateView {
  const field = (name: string) => text(state[name]) ?? "";
  return {
    id: field("id"),
    organizationId: field("organization_id"),
    activeVersionId: field("active_version_id"),
    settings: settingsIn(state),
  };
}

export function rememberedIn(state: Values, memory: string): Remembered {
  const entries = objects(state.versions).map((entry) => ({
    id: text(entry.id),
    active: entry.active === true,
    reason: text(entry.reason),
    manifest: strings(entry.manifest),
  }));
  return { entries, memory, shownLive: text(state.active_version_id) };
}

/** A stored state, brought up to date with what a refresh saw. */
export async function refreshedState(
  deployment: Deployment,
  state: Values,
  seen: Refreshed,
): Promise<Values> {
  const { template, observation } = seen;
  const storedAcl = object(state.acl);
  const acl =
    storedAcl &&
    observation.acl &&
    (await refreshedAcl(deployment, storedAcl, observation.acl, {
      organizationId: template.organization_id,
      templateId: template.id,
    }));
  return {
    ...withDurationsAsRead({ ...state, ...attributesOf(template) }),
    deployment_id: (await deploymentId(deployment)) ?? null,
    acl: acl ?? storedAcl ?? null,
    versions: refreshedVersions(state.versions, observation.versions),
  };
}

function refreshedVersions(stored: Value | undefined, versions: TemplateVersion[]): Value {
  if (!list(stored)) return null;
  return objects(stored).map((entry) => {
    const version = versions.find(({ id }) => id === entry.id);
    if (!version) return entry;
    const { name, message } = version;
    return { ...entry, name, message: message === entry.message ? message : withoutMark(message) };
  });
}

/** Coder's ACL, with each entry spelled as it is in `stored`, so that only real drift shows. */
async function refreshedAcl(
  deployment: Deployment,
  stored: Values,
  acl: TemplateAcl,
  scope: Scope,
): Promise<Values> {
  const spell = (
    entries: Value | undefined,
    names: (who: string) => boolean,
    name: string,
    role: string,
  ) => ({
    ...(objects(entries).find((entry) => names(whoIn(entry))) ?? { name }),
    role,
  });
  const users: Values[] = acl.users.map((user) =>
    spell(stored.users, (who) => isUser(user, who), user.username, user.role),
  );
  const groups = acl.groups.map((group) =>
    spell(stored.groups, (who) => isGroup(group, who), group.name, group.role),
  );
  for (const entry of objects(stored.users)) {
    const who = whoIn(entry);
    const isListed = acl.users.some((user) => isUser(user, who));
    if (!isListed && (await isHidden(deployment, who, scope))) users.push(entry);
  }
  const orOmitted = (entries: Values[], before?: Value) => (entries.length > 0 || before ? entries : null);
  return { users: orOmitted(users, stored.users), groups: orOmitted(groups, stored.groups) };
}

/** The planned state with its unknowns filled in. Terraform accepts no other difference. */
export function appliedState(planned: Values, applied: Result, home?: string): Values {
  const versions =
    list(planned.versions) &&
    objects(planned.versions).map((entry, index) => {
      const { name, message, reason } = applied.plan.versions[index] ?? {};
      const id = applied.versionIds[index];
      return fill(entry, { id, name: id && name, message, reason });
    });
  const template = applied.template && attributesOf(applied.template);
  return fill(
    { ...planned, versions: versions ?? null },
    { ...template, active_version_id: applied.activeId, deployment_id: home },
  );
}

function fill(planned: Values, known: Record<string, Value | undefined>): Values {
  const entries = Object.entries(planned);
  return Object.fromEntries(
    entries.map(([name, value]) => [name, value === UNKNOWN ? (known[name] ?? null) : value]),
  );
}
