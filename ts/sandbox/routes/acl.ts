import { decode, stringMap, UUID } from "../decode.js";
import { denied, notFound, refuseIfAny } from "../refusal.js";
import { ok, type Routes } from "../route.js";
import type { Role } from "../state.js";
import { showGroup, showUser } from "../views.js";
import { mayChange } from "./templates.js";

function problems(kind: "user" | "group", changes: Record<string, string>, known: { id: string }[]) {
  const field = `${kind}_perms`;
  return Object.entries(changes).map(([id, role]) => {
    if (!["admin", "use", ""].includes(role))
      return { field, detail: `role "${role}" is not a valid template role` };
    if (!UUID.test(id)) return { field, detail: `${id} is not a valid UUID.` };
    const missing = role !== "" && !known.some((it) => it.id === id.toLowerCase());
    return missing && { field, detail: `${kind} with ID ${id} does not exist` };
  });
}

/** Ids are kept as typed, so an upper-case one is accepted and never matches. */
function merge(roles: Map<string, Role>, changes: Record<string, string>): void {
  for (const [id, role] of Object.entries(changes)) {
    if (role) roles.set(id, role as Role);
    else roles.delete(id);
  }
}

export const aclRoutes: Routes = {
  "GET /templates/:template/acl": (call) => {
    call.requireTemplateRbac();
    const { state } = call;
    if (!mayChange(call, call.template())) throw denied("An internal server error occurred.");
    const { userRoles, groupRoles } = call.template();
    const users = Object.values(state.users).filter(
      (it) => userRoles.has(it.id) && it.status !== "suspended",
    );
    const groups = state.allGroups().filter((it) => groupRoles.has(it.id));
    return ok({
      users: users.map((user) => ({ ...showUser(state, user), role: userRoles.get(user.id) })),
      group: groups.map((group) => ({ ...showGroup(state, group), role: groupRoles.get(group.id) })),
    });
  },

  "GET /templates/:template/acl/available": (call) => {
    call.requireTemplateRbac();
    const [{ state }, template] = [call, call.template()];
    if (!mayChange(call, template)) throw notFound();
    const users = Object.values(state.users).filter(({ username }) =>
      username.includes(call.query("q").toLowerCase()),
    );
    const groups = state
      .allGroups()
      .filter(({ organizationId }) => organizationId === template.organization.id);
    return ok({
      users: users.map((user) => showUser(state, user)),
      groups: groups.map((group) => showGroup(state, group)),
    });
  },

  "PATCH /templates/:template/acl": (call) => {
    call.requireTemplateRbac();
    const template = call.template();
    const { user_perms = {}, group_perms = {} } = decode(call.body, {
      user_perms: stringMap,
      group_perms: stringMap,
    });
    refuseIfAny("Invalid request to update template ACL", [
      ...problems("group", group_perms, call.state.allGroups()),
      ...problems("user", user_perms, Object.values(call.state.users)),
    ]);
    if (!mayChange(call, template)) throw denied("An internal server error occurred.");
    merge(template.userRoles, user_perms);
    merge(template.groupRoles, group_perms);
    return ok({ message: "Successfully updated template ACL list." });
  },
};
