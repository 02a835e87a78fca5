import { listWith, objectWith } from "./replies.js";
import { orNull, type Requests, route } from "./requests.js";
import type { ParameterValue, Resource, RichParameter, Workspace } from "./workspace-types.js";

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

  /** In one page, since rows move between pages as workspaces start and stop. */
  async #search(query: string): Promise<Workspace[]> {
    const read = objectWith<{ workspaces: Workspace[] }>("workspaces");
    return (await this.requests.get("list workspaces", route`/workspaces?q=${query}`, read)).workspaces;
  }
}
