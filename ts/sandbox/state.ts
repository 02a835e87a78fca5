import { randomBytes, randomUUID } from "node:crypto";

export type Licence = "licensed" | "unlicensed" | "agpl";
export type Tags = Record<string, string>;
export type Role = "admin" | "use";

export interface Organization {
  id: string;
  name: string;
  isDefault: boolean;
}

export interface User {
  id: string;
  username: string;
  token: string;
  status: "active" | "suspended";
  role: "owner" | "template-admin" | "organization-template-admin" | "member";
  organizationIds: string[];
}

export interface Group {
  id: string;
  name: string;
  organizationId: string;
  memberIds: string[];
}

export interface StoredFile {
  id: string;
  digest: string;
  createdBy: string;
  bytes: Buffer;
}

export interface Variable {
  name: string;
  description: string;
  type: string;
  value: string;
  default_value: string;
  required: boolean;
  sensitive: boolean;
}

export interface LogEntry {
  id: number;
  created_at: string;
  log_source: "provisioner_daemon" | "provisioner";
  log_level: "debug" | "info" | "error";
  stage: string;
  output: string;
}

/** What every job has. */
export interface Progress {
  id: string;
  logs: LogEntry[];
  startedAt?: string;
  canceledAt?: string;
  completedAt?: string;
  error?: string;
  errorCode?: string;
}

/** A version's job. */
export interface Job extends Progress {
  file: StoredFile;
  tags: Tags;
  values: { name: string; value: string }[];
}

export interface Version {
  id: string;
  templateId?: string;
  organizationId: string;
  name: string;
  message: string;
  readme: string;
  archived: boolean;
  createdBy: User;
  createdAt: string;
  updatedAt: string;
  job: Job;
  /** With the real values of sensitive variables, which the API never gives back. */
  variables: Variable[];
}

export interface Settings {
  name: string;
  display_name: string;
  description: string;
  icon: string;
  default_ttl_ms: number;
  activity_bump_ms: number;
  autostop_requirement: { days_of_week: string[]; weeks: number };
  autostart_requirement: { days_of_week: string[] };
  allow_user_autostart: boolean;
  allow_user_autostop: boolean;
  allow_user_cancel_workspace_jobs: boolean;
  failure_ttl_ms: number;
  time_til_dormant_ms: number;
  time_til_dormant_autodelete_ms: number;
  require_active_version: boolean;
  deprecation_message: string;
  max_port_share_level: string;
  cors_behavior: string;
  use_classic_parameter_flow: boolean;
  agents_allowed: boolean;
  disable_module_cache: boolean;
  time_til_autostop_notify_ms: number;
}

export interface Template {
  id: string;
  organization: Organization;
  activeVersionId: string;
  deleted: boolean;
  createdBy: User;
  createdAt: string;
  updatedAt: string;
  settings: Settings;
  userRoles: Map<string, Role>;
  groupRoles: Map<string, Role>;
}

export type Transition = "start" | "stop" | "delete";

export interface ScriptRun {
  id: string;
  name: string;
  output: string[];
  /** Absent for one that never ends. */
  exitCode?: number;
}

export interface Agent {
  id: string;
  name: string;
  /** The address of the resource that runs it. */
  host: string;
  connects: boolean;
  timeoutMs: number;
  scripts: ScriptRun[];
}

export interface Build {
  id: string;
  /** From 1. */
  number: number;
  createdAt: string;
  initiator: User;
  reason: string;
  version: Version;
  transition: Transition;
  values: Record<string, string>;
  job: Progress;
  agents: Agent[];
  /** The addresses that it left, if it succeeded. */
  resources: string[];
  /** What Terraform did to resources, in order. */
  changes: { action: "create" | "delete"; address: string }[];
}

export interface Workspace {
  id: string;
  name: string;
  owner: User;
  /** The latest first. */
  builds: [Build, ...Build[]];
  /**
   * Terraform's state: by address, what would replace the resource if it changed. A build starts from what the
   * last one left: a plan that fails changes nothing, and an apply that fails keeps what it has done.
   */
  resources: Map<string, string>;
  lastUsedAt: string;
  dormantAt?: string;
  automaticUpdates: "always" | "never";
  ttlMs?: number;
  isPrebuild?: boolean;
}

type BuildRequest = Pick<Build, "version" | "transition" | "values" | "initiator"> & { reason?: string };

export function newBuild({ reason = "initiator", ...request }: BuildRequest, number = 1): Build {
  return {
    ...request,
    id: randomUUID(),
    number,
    createdAt: now(),
    reason,
    job: { id: randomUUID(), logs: [] },
    agents: [],
    resources: [],
    changes: [],
  };
}

function newOrganization(name: string, isDefault: boolean): Organization {
  return { id: randomUUID(), name, isDefault };
}

function newUser(username: string, role: User["role"], ...organizations: Organization[]): User {
  const token = `${randomBytes(5).toString("hex")}-${randomBytes(11).toString("hex")}`;
  const organizationIds = organizations.map(({ id }) => id);
  return { id: randomUUID(), username, token, status: "active", role, organizationIds };
}

function newGroup(name: string, organization: Organization, ...members: User[]): Group {
  return { id: randomUUID(), name, organizationId: organization.id, memberIds: members.map(({ id }) => id) };
}

/** The deployment's database, with its fixed cast of organizations, users and groups. */
export class State {
  deploymentId: string = randomUUID();
  readonly createdAt = now();
  readonly organizations = {
    coder: newOrganization("coder", true),
    research: newOrganization("research", false),
  };
  readonly users;
  readonly groups;
  readonly files = new Map<string, StoredFile>();
  readonly versions = new Map<string, Version>();
  readonly templates = new Map<string, Template>();
  readonly workspaces = new Set<Workspace>();
  readonly deletedWorkspaces = new Set<Workspace>();
  /** Workspaces by their own ids, and by those of their builds and agents. Deleted ones stay. */
  readonly workspaceOf = new Map<string, Workspace>();
  /** How many workspaces each user may have running. */
  quota = Infinity;
  /** The minor number of the release, which decides how the API behaves. */
  readonly minor: number;

  constructor(
    public licence: Licence,
    readonly release: string,
  ) {
    this.minor = Number(release.split(".")[1]);
    const { coder, research } = this.organizations;
    this.users = {
      owner: newUser("owner", "owner", coder, research),
      deployer: newUser("deployer", "template-admin", coder, research),
      pipeline: newUser("pipeline", "template-admin", coder, research),
      orgadmin: newUser("orgadmin", "organization-template-admin", coder, research),
      alice: newUser("alice", "member", coder, research),
      bob: newUser("bob", "member", coder),
    };
    this.groups = {
      platform: newGroup("platform", coder, this.users.alice),
      developers: newGroup("developers", coder, this.users.alice, this.users.bob),
      scientists: newGroup("scientists", research, this.users.alice),
    };
  }

  get licensed(): boolean {
    return this.licence === "licensed";
  }

  /** With each organization's `Everyone`, whose id is the organization's own. */
  allGroups(): Group[] {
    const everyone = Object.values(this.organizations).map(({ id }) => ({
      id,
      name: "Everyone",
      organizationId: id,
      memberIds: this.membersOf(id).map((user) => user.id),
    }));
    return [...everyone, ...Object.values(this.groups)];
  }

  membersOf(organizationId: string): User[] {
    return Object.values(this.users).filter((user) => user.organizationIds.includes(organizationId));
  }

  liveTemplates(): Template[] {
    return [...this.templates.values()].filter((template) => !template.deleted);
  }

  templateNamed(organizationId: string, name: string): Template | undefined {
    return this.liveTemplates().find(
      (it) => it.organization.id === organizationId && it.settings.name.toLowerCase() === name.toLowerCase(),
    );
  }

  /** Oldest first. */
  versionsOf(templateId: string): Version[] {
    return [...this.versions.values()].filter((version) => version.templateId === templateId);
  }

  addWorkspace(workspace: Workspace): void {
    this.workspaces.add(workspace);
    for (const { id } of [workspace, ...workspace.builds]) this.workspaceOf.set(id, workspace);
  }

  addBuild(workspace: Workspace, request: BuildRequest): Build {
    const build = newBuild(request, workspace.builds[0].number + 1);
    workspace.builds.unshift(build);
    this.workspaceOf.set(build.id, workspace);
    return build;
  }

  workspacesOf(template: Template): Workspace[] {
    return [...this.workspaces].filter(({ builds }) => builds[0].version.templateId === template.id);
  }

  hasWorkspace(version: Version): boolean {
    return [...this.workspaces].some(({ builds }) => builds[0].version === version);
  }

  /** What a user may do with a template, by role or through its access list. */
  access(user: User, template: Template): Role | undefined {
    if (isTemplateAdmin(user, template.organization.id)) return "admin";
    const groups = this.allGroups().filter(({ memberIds }) => memberIds.includes(user.id));
    const roles = [template.userRoles.get(user.id), ...groups.map(({ id }) => template.groupRoles.get(id))];
    return roles.includes("admin") ? "admin" : roles.find(Boolean);
  }
}

export function isSiteAdmin(user: User): boolean {
  return user.role === "owner" || user.role === "template-admin";
}

export function isTemplateAdmin(user: User, organizationId: string): boolean {
  return isSiteAdmin(user) || (user.role !== "member" && user.organizationIds.includes(organizationId));
}

export function jobStatus(job: Progress) {
  if (job.error) return "failed";
  if (job.completedAt) return job.canceledAt ? "canceled" : "succeeded";
  if (job.canceledAt) return "canceling";
  return job.startedAt ? "running" : "pending";
}

export function now(): string {
  return new Date().toISOString();
}
