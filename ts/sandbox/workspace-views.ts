// Workspaces, their builds and their agents as the API shows them.
import { type Agent, type Build, jobStatus, type State, type Workspace } from "./state.js";

const STATUSES = {
  running: { start: "starting", stop: "stopping", delete: "deleting" },
  succeeded: { start: "running", stop: "stopped", delete: "deleted" },
};

/** The type and the name in an address. */
export function typeAndName(address: string): { type: string; name: string } {
  const [type = "", name = ""] = address
    .replace(/\[\d+\]/g, "")
    .split(".")
    .slice(-2);
  return { type, name };
}

function showAgent({ id, name, connects, timeoutMs, scripts }: Agent, { job }: Build, isLatest: boolean) {
  const isLate = Date.now() - Date.parse(job.completedAt ?? "") > timeoutMs;
  const ended = scripts.some((it) => it.exitCode) ? "start_error" : "ready";
  const state = scripts.some((it) => it.exitCode === undefined) ? "starting" : ended;
  // A later build ends the agents of this one.
  const connected = isLatest
    ? { status: "connected", lifecycle_state: state }
    : { status: "disconnected", lifecycle_state: "off" };
  const absent = { status: isLate ? "timeout" : "connecting", lifecycle_state: "created" };
  return {
    id,
    name,
    parent_id: null,
    ...(connects ? connected : absent),
    scripts: scripts.map((it) => ({
      id: it.id,
      log_source_id: it.id,
      display_name: it.name,
      run_on_start: true,
    })),
  };
}

export function showBuild(workspace: Workspace, build: Build) {
  const { id, version, transition, job, agents } = build;
  const status = jobStatus(job);
  return {
    id,
    workspace_id: workspace.id,
    build_number: build.number,
    created_at: build.createdAt,
    initiator_id: build.initiator.id,
    initiator_name: build.initiator.username,
    reason: build.reason,
    template_version_id: version.id,
    template_version_name: version.name,
    transition,
    status: status === "running" || status === "succeeded" ? STATUSES[status][transition] : status,
    job: {
      id: job.id,
      status,
      error: job.error,
      tags: version.job.tags,
      canceled_at: job.canceledAt,
      completed_at: job.completedAt,
    },
    resources: build.resources.filter(isListed).map((address) => ({
      ...typeAndName(address),
      workspace_transition: transition,
      agents: agents
        .filter(({ host }) => host === address)
        .map((agent) => showAgent(agent, build, build === workspace.builds[0])),
    })),
  };
}

/** Agents, apps and scripts are no resources to Coder. */
export function isListed(address: string): boolean {
  return !/^coder_(agent|app|script|metadata|env)$/.test(typeAndName(address).type);
}

export function showWorkspace(state: State, workspace: Workspace) {
  const { id, name, owner, builds, lastUsedAt, dormantAt = null, ttlMs, isPrebuild = false } = workspace;
  const template = state.templates.get(builds[0].version.templateId ?? "");
  return {
    id,
    name,
    owner_id: owner.id,
    owner_name: owner.username,
    organization_id: template?.organization.id,
    organization_name: template?.organization.name,
    template_id: template?.id,
    template_name: template?.settings.name,
    template_active_version_id: template?.activeVersionId,
    template_use_classic_parameter_flow: template?.settings.use_classic_parameter_flow,
    outdated: template?.activeVersionId !== builds[0].version.id,
    last_used_at: lastUsedAt,
    dormant_at: dormantAt,
    automatic_updates: workspace.automaticUpdates,
    ttl_ms: ttlMs,
    is_prebuild: isPrebuild,
    latest_build: showBuild(workspace, builds[0]),
  };
}
