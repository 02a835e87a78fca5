import { CoderError } from "./error.js";
import { parseJson } from "./explain.js";
import { listWith, objectWith, type Reader } from "./replies.js";
import { orNull, type Requests, route } from "./requests.js";
import type { LogEntry } from "./types.js";
import type {
  AgentLogEntry,
  ExternalAuth,
  ParameterValue,
  Preset,
  Resource,
  RichParameter,
  Timings,
  Transition,
  Workspace,
  WorkspaceBuild,
} from "./workspace-types.js";

const asWorkspace = objectWith<Workspace>("latest_build");
const asBuild = objectWith<WorkspaceBuild>("transition");

/** Go writes an empty list that was never made as `null`. */
function listOrNull<T extends object>(key: keyof T & string): Reader<T[]> {
  return (reply) => (reply.status === 200 && parseJson(reply) === null ? [] : listWith<T>(key)(reply));
}

/** What a build is asked for. Without a version it keeps that of the last build, even a failed one. */
export interface BuildRequest {
  versionId?: string;
  values?: readonly (readonly [name: string, value: string])[];
}

function bodyOf({ versionId, values = [] }: BuildRequest) {
  return {
    template_version_id: versionId,
    rich_parameter_values: values.map(([name, value]) => ({ name, value })),
  };
}

/** Coder's workspace API, and what a version holds for workspaces. */
export class WorkspaceClient {
  constructor(private readonly requests: Requests) {}

  /** Those that the user can see, dormant ones and prebuilds included. */
  async ofTemplate(template: { id: string; name: string }): Promise<Workspace[]> {
    // Coder filters by name only, across organizations.
    return (await this.#search(`template:${template.name}`)).filter((it) => it.template_id === template.id);
  }

  /** A partial list looks like a whole one, so this has to be asked. */
  async seesAll(organizationId: string): Promise<boolean> {
    const object = { resource_type: "workspace", organization_id: organizationId };
    const [body, read] = [
      { checks: { all: { object, action: "read" } } },
      objectWith<{ all: boolean }>("all"),
    ];
    const ask = () => this.requests.query("check the token's rights", "/authcheck", body, read);
    return (await this.requests.session.remember(`sees all ${organizationId}`, ask)).all;
  }

  /** Null if the user may not read them, as with a template admin and a dormant workspace. */
  values(buildId: string): Promise<ParameterValue[] | null> {
    const path = route`/workspacebuilds/${buildId}/parameters`;
    return orNull(() =>
      this.requests.get("read a workspace's values", path, listWith<ParameterValue>("value")),
    );
  }

  /** The version must be built. */
  parameters(versionId: string): Promise<RichParameter[]> {
    const path = route`/templateversions/${versionId}/rich-parameters`;
    return this.requests.getOnce("read the version's parameters", path, listWith<RichParameter>("mutable"));
  }

  /** The version must be built. */
  resources(versionId: string): Promise<Resource[]> {
    const path = route`/templateversions/${versionId}/resources`;
    return this.requests.getOnce(
      "read the version's resources",
      path,
      listWith<Resource>("workspace_transition"),
    );
  }

  presets(versionId: string): Promise<Preset[]> {
    const path = route`/templateversions/${versionId}/presets`;
    return this.requests.get("read the version's presets", path, listOrNull<Preset>("Name"));
  }

  /** For the token's user. */
  externalAuth(versionId: string): Promise<ExternalAuth[]> {
    const path = route`/templateversions/${versionId}/external-auth`;
    return this.requests.get(
      "read the version's external accounts",
      path,
      listOrNull<ExternalAuth>("authenticated"),
    );
  }

  /** The token's user's, of any template, whose names hold `part`. */
  own(part: string): Promise<Workspace[]> {
    return this.#search(`owner:me name:${part}`);
  }

  /** The token's user's. Null once it is deleted. */
  named(name: string): Promise<Workspace | null> {
    return orNull(() =>
      this.requests.get(`look up the workspace ${name}`, route`/users/me/workspace/${name}`, asWorkspace),
    );
  }

  /** For the token's user. It begins the first build. */
  create(name: string, request: BuildRequest, autostopMs: number): Promise<Workspace> {
    const body = { ...bodyOf(request), name, ttl_ms: autostopMs };
    return this.requests.send(
      `create the workspace ${name}`,
      "POST",
      "/users/me/workspaces",
      body,
      asWorkspace,
    );
  }

  /** Refused while another build is under way. */
  begin(id: string, transition: Transition, request: BuildRequest = {}): Promise<WorkspaceBuild> {
    const body = { ...bodyOf(request), transition };
    return this.requests.send(
      `${transition} the workspace`,
      "POST",
      route`/workspaces/${id}/builds`,
      body,
      asBuild,
    );
  }

  build(id: string): Promise<WorkspaceBuild> {
    return this.requests.get("read the workspace's build", route`/workspacebuilds/${id}`, asBuild);
  }

  /** Only an owner, or anyone if the template allows it, may cancel a build that has begun. A refusal is no error. */
  async tryToCancel({ id, job }: WorkspaceBuild): Promise<void> {
    const path =
      route`/workspacebuilds/${id}/cancel` + (job.status === "pending" ? "?expect_status=pending" : "");
    await this.requests.write("cancel the workspace's build", "PATCH", path).catch((error: unknown) => {
      if (!(error instanceof CoderError)) throw error;
    });
  }

  logs(buildId: string): Promise<LogEntry[]> {
    return this.requests.get(
      "read the build's log",
      route`/workspacebuilds/${buildId}/logs`,
      listOrNull<LogEntry>("stage"),
    );
  }

  timings(buildId: string): Promise<Timings> {
    const read = objectWith<Timings>("provisioner_timings");
    return this.requests.get("read what the build did", route`/workspacebuilds/${buildId}/timings`, read);
  }

  agentLogs(agentId: string): Promise<AgentLogEntry[]> {
    const path = route`/workspaceagents/${agentId}/logs`;
    return this.requests.get("read the agent's log", path, listOrNull<AgentLogEntry>("source_id"));
  }

  /** In one page, since rows move between pages as workspaces start and stop. */
  async #search(query: string): Promise<Workspace[]> {
    const read = objectWith<{ workspaces: Workspace[] }>("workspaces");
    return (await this.requests.get("list workspaces", route`/workspaces?q=${query}`, read)).workspaces;
  }
}
