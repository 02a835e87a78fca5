// The state's records as the API shows them.
import { NIL_UUID } from "./decode.js";
import type { Call } from "./route.js";
import { jobStatus } from "./state.js";
import type { Group, Organization, Settings, State, Template, User, Version } from "./state.js";

/** The minor release that brought each setting which older ones lack. */
const SINCE: Partial<Record<keyof Settings, number>> = {
  use_classic_parameter_flow: 23,
  cors_behavior: 26,
  disable_module_cache: 31,
  time_til_autostop_notify_ms: 35,
  agents_allowed: 37,
};

/** Drops the settings that the release has never heard of. */
export function knownSettings<T extends object>(state: State, settings: T): Partial<T> {
  const known = Object.entries(settings).filter(
    ([key]) => state.minor >= (SINCE[key as keyof Settings] ?? 0),
  );
  return Object.fromEntries(known) as Partial<T>;
}

export function showOrganization(state: State, { id, name, isDefault }: Organization) {
  const times = { created_at: state.createdAt, updated_at: state.createdAt };
  return { id, name, display_name: name, icon: "", description: "", is_default: isDefault, ...times };
}

export function showUser(state: State, { id, username, status, role, organizationIds }: User) {
  return {
    id,
    username,
    email: `${username}@example.com`,
    status,
    login_type: "password",
    organization_ids: organizationIds,
    roles: role === "owner" || role === "template-admin" ? [{ name: role, display_name: role }] : [],
    created_at: state.createdAt,
    updated_at: state.createdAt,
    last_seen_at: state.createdAt,
  };
}

export function showGroup(state: State, { id, name, organizationId, memberIds }: Group) {
  const members = Object.values(state.users).filter((user) => memberIds.includes(user.id));
  return {
    id,
    name,
    display_name: "",
    organization_id: organizationId,
    members: members.map((user) => showUser(state, user)),
    total_member_count: members.length,
    avatar_url: "",
    quota_allowance: 0,
    source: "user",
  };
}

export function showTemplate(state: State, template: Template) {
  const { settings, organization } = template;
  return {
    id: template.id,
    created_at: template.createdAt,
    updated_at: template.updatedAt,
    organization_id: organization.id,
    organization_name: organization.name,
    organization_display_name: organization.name,
    organization_icon: "",
    provisioner: "terraform",
    active_version_id: template.activeVersionId,
    active_user_count: 0,
    build_time_stats: {},
    created_by_id: template.createdBy.id,
    created_by_name: template.createdBy.username,
    deprecated: settings.deprecation_message !== "",
    ...knownSettings(state, settings),
    ...(!state.licensed && { require_active_version: false, max_port_share_level: "public" }),
  };
}

/** Lists never say which provisioners match, and a single version only while it waits for one. */
export function showVersion({ provisioners }: Call, version: Version, inList = false) {
  const { job, createdBy } = version;
  const status = jobStatus(job);
  const count = provisioners.countMatching(job.tags);
  const matched = { count, available: count, most_recently_seen: count > 0 ? version.createdAt : null };
  return {
    id: version.id,
    template_id: version.templateId ?? NIL_UUID,
    organization_id: version.organizationId,
    created_at: version.createdAt,
    updated_at: version.updatedAt,
    name: version.name,
    message: version.message,
    readme: version.readme,
    archived: version.archived,
    created_by: { id: createdBy.id, username: createdBy.username, avatar_url: "" },
    job: {
      id: job.id,
      created_at: version.createdAt,
      started_at: job.startedAt,
      canceled_at: job.canceledAt,
      completed_at: job.completedAt,
      status,
      error: job.error,
      error_code: job.errorCode,
      file_id: job.file.id,
      tags: job.tags,
      queue_position: 0,
      queue_size: 0,
      organization_id: version.organizationId,
      type: "template_version_import",
      input: { template_version_id: version.id },
    },
    matched_provisioners: status === "pending" && !inList ? matched : undefined,
  };
}
