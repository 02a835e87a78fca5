import { CoderError, isNotFound, isRefusal } from "./error.js";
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
  WorkspaceList,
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
  /** From 2.25, Coder records it for a start. */
  reason?: "cli";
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

  /** Those that the user can see, dormant ones and prebuilds included. `search` is in Coder's own filter syntax. */
  async ofTemplate(
    template: { id: string; name: string; organizationId: string },
    search = "",
  ): Promise<WorkspaceList> {
    // Coder filters by name only, and a name may have passed to another template.
    const found = await this.search(
      `template:${template.name} organization:${template.organizationId} ${search}`,
    );
    return { ...found, workspaces: found.workspaces.filter((it) => it.template_id === template.id) };
  }

  /** It asks for one page, since rows move between pages, and for more only if that falls short of Coder's count. */
  async search(query: string): Promise<WorkspaceList> {
    const read = objectWith<{ workspaces: Workspace[]; count: number }>("workspaces");
    const path = `/workspaces?q=${encodeURIComponent(query.trim())}`;
    const found = new Map<string, Workspace>();
    for (let offset = 0; ;) {
      const page = await this.requests.get(
        "list workspaces",
        offset > 0 ? `${path}&offset=${offset}` : path,
        read,
      );
      const known = found.size;
      for (const workspace of page.workspaces) found.set(workspace.id, workspace);
      const missing = page.count > found.size ? page.count - found.size : 0;
      if (missing === 0 || found.size === known) return { workspaces: [...found.values()], missing };
      offset += page.workspaces.length;
    }
  }

  /** A partial list looks like a whole one, so this has to be asked. */
  seesAll(organizationId: string): Promise<boolean> {
    return this.#mayAll(organizationId, ["read"]);
  }

  /** Whether the user may start and stop everyone's workspaces. A template admin may not. */
  buildsAll(organizationId: string): Promise<boolean> {
    return this.#mayAll(organizationId, ["update", "start", "stop"]);
  }

  /** Null once it is deleted. */
  async get(id: string): Promise<Workspace | null> {
    try {
      return await this.requests.get("read the workspace", route`/workspaces/${id}`, asWorkspace);
    } catch (error) {
      if (isNotFound(error) || isRefusal(error, 410, "Workspace")) return null;
      throw error;
    }
  }

  /** Newest first; all of them without a limit. Null if the user may not read them. */
  builds(workspaceId: string, limit?: number): Promise<WorkspaceBuild[] | null> {
    const path = route`/workspaces/${workspaceId}/builds` + (limit ? `?limit=${limit}` : "");
    return orNull(() =>
      this.requests.get("list the workspace's builds", path, listWith<WorkspaceBuild>("transition")),
    );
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
  async own(part: string): Promise<Workspace[]> {
    return (await this.search(`owner:me name:${part}`)).workspaces;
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
    const body = { ...bodyOf(request), transition, reason: request.reason };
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

  #mayAll(organizationId: string, actions: string[]): Promise<boolean> {
    const object = { resource_type: "workspace", organization_id: organizationId };
    const checks = Object.fromEntries(actions.map((action) => [action, { object, action }]));
    return this.requests.session.remember(`may ${actions.join()} ${organizationId}`, async () => {
      const read = objectWith<Record<string, boolean>>(actions[0]!);
      const answers = await this.requests.query("check the token's rights", "/authcheck", { checks }, read);
      return actions.every((action) => answers[action]);
    });
  }
}
