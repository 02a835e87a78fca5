// The deployment's facts, and its organizations, users and groups.
import { noRoute, notFound, Refusal } from "../refusal.js";
import { ok, type Call, type Routes } from "../route.js";
import { isSiteAdmin, isTemplateAdmin, type Group } from "../state.js";
import { showGroup, showOrganization, showUser } from "../views.js";

const FEATURES = [
  "template_rbac",
  "advanced_template_scheduling",
  "access_control",
  "control_shared_ports",
  "multiple_organizations",
  "workspace_prebuilds",
];

export function findUser(call: Call) {
  const caller = call.user();
  const wanted = call.param("user").toLowerCase();
  const users = Object.values(call.state.users);
  const user =
    wanted === "me" ? caller : users.find(({ id, username }) => wanted === id || wanted === username);
  if (user && (user === caller || isSiteAdmin(caller))) return user;
  if (call.state.minor >= 34) throw notFound();
  throw new Refusal(400, '"user" must be an existing uuid or username.', `queried user="${wanted}"`);
}

function listOrganizations(call: Call, ids?: string[]) {
  const listed = Object.values(call.state.organizations).filter(({ id }) => ids?.includes(id) ?? true);
  return ok(listed.map((organization) => showOrganization(call.state, organization)));
}

function mayRead(call: Call, group: Group): boolean {
  return call.user().role !== "member" || group.memberIds.includes(call.user().id);
}

function findGroup(call: Call, fits: (group: Group) => boolean) {
  call.user();
  const group = call.state.allGroups().find(fits);
  if (!group || !mayRead(call, group)) throw notFound();
  return ok(showGroup(call.state, group));
}

export const deploymentRoutes: Routes = {
  "GET /buildinfo": ({ state, url }) =>
    ok({
      version: `v${state.release}`,
      dashboard_url: url.origin,
      external_url: url.origin,
      workspace_proxy: false,
      deployment_id: state.deploymentId,
    }),

  "GET /entitlements": ({ state }) => {
    if (state.licence === "agpl") throw noRoute();
    const feature = { entitlement: state.licensed ? "entitled" : "not_entitled", enabled: state.licensed };
    return ok({
      features: Object.fromEntries(FEATURES.map((name) => [name, feature])),
      warnings: [],
      errors: [],
      has_license: state.licensed,
      trial: false,
      require_telemetry: false,
      refreshed_at: state.createdAt,
    });
  },

  "GET /users/:user": (call) => ok(showUser(call.state, findUser(call))),

  "GET /users/:user/organizations": (call) => listOrganizations(call, findUser(call).organizationIds),

  "GET /organizations": (call) =>
    listOrganizations(call, isSiteAdmin(call.user()) ? undefined : call.user().organizationIds),

  "GET /organizations/:organization": (call) => ok(showOrganization(call.state, call.organization())),

  "GET /organizations/:organization/members": (call) => {
    const { id } = call.organization();
    const members = call.user().role === "member" ? [call.user()] : call.state.membersOf(id);
    const shown = members.map((member) => showUser(call.state, member));
    return ok(
      shown.map((it) => ({ user_id: it.id, organization_id: id, username: it.username, email: it.email })),
    );
  },

  "GET /organizations/:organization/provisionerdaemons": (call) => {
    if (!isTemplateAdmin(call.user(), call.organization().id)) throw notFound();
    const daemons = call.provisioners.daemons.slice(0, Number(call.query("limit") || 50) || undefined);
    return ok(daemons.map((tags, at) => ({ name: `provisioner-${at + 1}`, tags, status: "idle" })));
  },

  "GET /organizations/:organization/groups": (call) => {
    call.requireTemplateRbac();
    const { id } = call.organization();
    const groups = call.state
      .allGroups()
      .filter((group) => group.organizationId === id && mayRead(call, group));
    return ok(groups.map((group) => showGroup(call.state, group)));
  },

  "GET /organizations/:organization/groups/:name": (call) => {
    call.requireTemplateRbac();
    const { id } = call.organization();
    return findGroup(call, (group) => group.organizationId === id && group.name === call.param("name"));
  },

  "GET /groups/:group": (call) => {
    call.requireTemplateRbac();
    return findGroup(call, (group) => group.id === call.id("group"));
  },
};
