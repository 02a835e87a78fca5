// Whom an ACL's names and ids stand for.
import type { CoderClient, TemplateAcl } from "../client/index.js";
import type { Access, DesiredAcl, Principal } from "../core/plan.js";
import type { Deployment } from "./deployment.js";

export const NO_ACCESS: TemplateAcl = { users: [], groups: [] };

/** Coder ignores case in ids and usernames. */
export function isUser(user: { id: string; username: string }, who: string): boolean {
  return [user.id, user.username.toLowerCase()].includes(who.toLowerCase());
}

/** Coder ignores case in ids, but not in the names of groups. */
export function isGroup(group: { id: string; name: string }, who: string): boolean {
  return group.id === who.toLowerCase() || group.name === who;
}

/** Where an ACL applies. `templateId` is absent for a template that does not exist yet. */
export interface Scope {
  organizationId: string;
  templateId?: string;
}

/** Whoever may update a template can see through it users and groups, and statuses, that are otherwise hidden. */
async function grantable(client: CoderClient, { templateId }: Scope, username: string) {
  const search = /^[a-z\d-]{1,32}$/i.test(username) ? username : "";
  return templateId ? client.grantable(templateId, search) : null;
}

async function findUser(client: CoderClient, who: string, scope: Scope): Promise<Principal | null> {
  const seen = await client.user(who, scope.organizationId);
  const user = seen?.status
    ? seen
    : ((await grantable(client, scope, seen?.username ?? who))?.users.find((it) => isUser(it, who)) ?? seen);
  return user && { id: user.id, hidden: user.status === "suspended" };
}

async function findGroup(
  client: CoderClient,
  who: string,
  scope: Scope,
): Promise<{ id: string } | undefined> {
  const seen = await client.group(who, scope.organizationId);
  return seen ?? (await grantable(client, scope, who))?.groups.find((group) => isGroup(group, who));
}

/** Whether Coder leaves this user out of ACL replies. */
export async function isHidden({ client }: Deployment, who: string, scope: Scope): Promise<boolean> {
  return (await findUser(client, who, scope))?.hidden ?? false;
}

/** Looks up only those whom the current ACL does not list, so an unchanged one costs no request. */
export async function observeAccess(
  client: CoderClient,
  desired: DesiredAcl,
  current: TemplateAcl,
  scope: Scope,
): Promise<Access> {
  const visible = (found?: { id: string } | null) => (found ? { id: found.id, hidden: false } : null);
  const users = desired.users.map(
    async ({ who }) =>
      visible(current.users.find((user) => isUser(user, who))) ?? findUser(client, who, scope),
  );
  const groups = desired.groups.map(async ({ who }) => {
    const known = [...current.groups, { id: scope.organizationId, name: "Everyone" }];
    return visible(known.find((group) => isGroup(group, who)) ?? (await findGroup(client, who, scope)));
  });
  const roles = (list: { id: string; role: string }[]) =>
    Object.fromEntries(list.map(({ id, role }) => [id, role]));
  const [namedUsers, namedGroups] = await Promise.all([Promise.all(users), Promise.all(groups)]);
  return {
    users: { roles: roles(current.users), named: namedUsers },
    groups: { roles: roles(current.groups), named: namedGroups },
  };
}
