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

async function findUser(client: CoderClient, who: string, organizationId: string): Promise<Principal | null> {
  const user = await client.user(who, organizationId);
  return user && { id: user.id, hidden: user.status === "suspended" };
}

/** Whether Coder leaves this user out of ACL replies. */
export async function isHidden(
  { client }: Deployment,
  who: string,
  organizationId: string,
): Promise<boolean> {
  return (await findUser(client, who, organizationId))?.hidden ?? false;
}

/** Looks up only those whom the current ACL does not list, so an unchanged one costs no request. */
export async function observeAccess(
  client: CoderClient,
  desired: DesiredAcl,
  current: TemplateAcl,
  organizationId: string,
): Promise<Access> {
  const visible = (found?: { id: string } | null) => (found ? { id: found.id, hidden: false } : null);
  const users = desired.users.map(
    async ({ who }) =>
      visible(current.users.find((user) => isUser(user, who))) ?? findUser(client, who, organizationId),
  );
  const groups = desired.groups.map(async ({ who }) => {
    const known = [...current.groups, { id: organizationId, name: "Everyone" }];
    return visible(known.find((group) => isGroup(group, who)) ?? (await client.group(who, organizationId)));
  });
  const roles = (list: { id: string; role: string }[]) =>
    Object.fromEntries(list.map(({ id, role }) => [id, role]));
  const [namedUsers, namedGroups] = await Promise.all([Promise.all(users), Promise.all(groups)]);
  return {
    users: { roles: roles(current.users), named: namedUsers },
    groups: { roles: roles(current.groups), named: namedGroups },
  };
}
