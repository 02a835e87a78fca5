import { createHash } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { Connection } from "./connection.js";
import { isRefusal } from "./error.js";
import { listWith, objectWith, tar, type Reader } from "./replies.js";
import { orNull, Requests, route } from "./requests.js";
import { Session, type SessionOptions } from "./session.js";
import { createBody, patchBody } from "./settings.js";
import type {
  AclChanges,
  BuildInfo,
  Group,
  LogEntry,
  NewVersion,
  Organization,
  Provisioner,
  Template,
  TemplateAcl,
  TemplateSettings,
  TemplateVersion,
  User,
  VersionVariable,
} from "./types.js";
import { WorkspaceClient } from "./workspaces.js";

export interface ClientOptions extends SessionOptions {
  /** Ends waits and reads, and refuses new requests. A write that is on its way is left to finish. */
  signal?: AbortSignal;
}

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** Routes under /users that a user of the same name cannot be reached past. */
const USER_ROUTES = /^(me|first|roles|authmethods|login|logout|oauth2|oidc|otp|validate-password)$/;

const asTemplate = objectWith<Template>("active_version_id");
const asVersion = objectWith<TemplateVersion>("job");

/**
 * Coder's template API. Every failure is a `CoderError`, and a lookup gives null only when Coder itself
 * says that there is no such object.
 *
 * A client serves one run: it fetches the licence, an organization, a user or a group once, and uploads
 * equal bytes once. Templates and versions are always fetched afresh.
 */
export class CoderClient {
  readonly #session: Session;
  readonly #requests: Requests;
  readonly workspaces: WorkspaceClient;

  constructor(connection: Connection | Session, options: ClientOptions = {}) {
    this.#session = connection instanceof Session ? connection : new Session(connection, options);
    this.#requests = new Requests(this.#session, options.signal);
    this.workspaces = new WorkspaceClient(this.#requests);
    // Each request in flight listens, and Terraform runs more of them than Node takes for a leak.
    if (options.signal) setMaxListeners(0, options.signal);
  }

  get url(): string {
    return this.#session.url;
  }

  /** A view with another signal, or none, for cleaning up after an interrupt. It shares all else. */
  withSignal(signal: AbortSignal | undefined): CoderClient {
    return new CoderClient(this.#session, { signal });
  }

  /** Drops the connections, those of its views too. */
  close(): Promise<void> {
    return this.#session.close();
  }

  buildInfo(): Promise<BuildInfo> {
    return this.#requests.getOnce("read Coder's version", "/buildinfo", objectWith<BuildInfo>("version"));
  }

  /** The names of the licence features that are enabled. */
  features(): Promise<Set<string>> {
    return this.#session.remember("features", async () => {
      const read = objectWith<{ features: Record<string, { enabled: boolean }> }>("features");
      try {
        const { features } = await this.#requests.get("read Coder's licence", "/entitlements", read);
        return new Set(Object.keys(features).filter((name) => features[name]?.enabled));
      } catch (error) {
        // The AGPL build has no licences at all.
        if (isRefusal(error, 404, "Route not found")) return new Set();
        throw error;
      }
    });
  }

  /** For when a licence may have been added during the run. */
  forgetFeatures(): void {
    this.#session.forget("features");
  }

  me(): Promise<User> {
    return this.#requests.getOnce("read the token's user", "/users/me", objectWith<User>("username"));
  }

  /** `default` names the default organization, whatever it is called. */
  organization(nameOrId: string): Promise<Organization | null> {
    const [path, read] = [route`/organizations/${nameOrId}`, objectWith<Organization>("is_default")];
    return orNull(() => this.#requests.getOnce(`look up the organization "${nameOrId}"`, path, read));
  }

  organizations(): Promise<Organization[]> {
    return this.#requests.get("list organizations", "/organizations", listWith<Organization>("is_default"));
  }

  ownOrganizations(): Promise<Organization[]> {
    return this.#requests.getOnce(
      "list the user's organizations",
      "/users/me/organizations",
      listWith<Organization>("is_default"),
    );
  }

  /** Null unless the user is a template admin or more. */
  provisioners(organizationId: string): Promise<Provisioner[] | null> {
    const path = route`/organizations/${organizationId}/provisionerdaemons?limit=1000`;
    return orNull(() => this.#requests.getOnce("list provisioners", path, listWith<Provisioner>("tags")));
  }

  /** An organization's template admin may not read the site's users, so its members are searched too. */
  user(nameOrId: string, organizationId: string): Promise<User | null> {
    const wanted = nameOrId.toLowerCase();
    const action = `look up the user "${nameOrId}"`;
    return this.#session.remember(`user ${organizationId} ${wanted}`, async () => {
      const user = USER_ROUTES.test(wanted)
        ? null
        : await orNull(() =>
            this.#requests.get(action, route`/users/${wanted}`, objectWith<User>("username")),
          );
      // A deleted user is still found by id, in no organization.
      if (user?.organization_ids?.length) return user;

      const read = listWith<{ user_id: string; username: string; email: string }>("user_id");
      const members = await this.#requests.get(action, route`/organizations/${organizationId}/members`, read);
      const member = members.find((it) => it.user_id === wanted || it.username.toLowerCase() === wanted);
      return member ? { id: member.user_id, username: member.username, email: member.email } : null;
    });
  }

  /** Names are case-sensitive. A group of another organization is not found. Needs `template_rbac`. */
  async group(nameOrId: string, organizationId: string): Promise<Group | null> {
    const action = `look up the group "${nameOrId}"`;
    // A group synced from an identity provider can have a slash in its name, which no path can carry.
    if (nameOrId.includes("/")) {
      const groups = await this.#requests.get(
        action,
        route`/organizations/${organizationId}/groups`,
        listWith<Group>("name"),
      );
      return groups.find(({ name }) => name === nameOrId) ?? null;
    }
    const path = UUID.test(nameOrId)
      ? route`/groups/${nameOrId}`
      : route`/organizations/${organizationId}/groups/${nameOrId}`;
    const group = await orNull(() =>
      this.#requests.getOnce(action, path, objectWith<Group>("organization_id")),
    );
    return group?.organization_id === organizationId.toLowerCase() ? group : null;
  }

  /**
   * The users whose names hold `search`, and every group, for anyone who may update the template.
   * Null for anyone else. Needs `template_rbac`.
   */
  grantable(templateId: string, search: string): Promise<{ users: User[]; groups: Group[] } | null> {
    const path = `${route`/templates/${templateId}/acl/available`}?q=${encodeURIComponent(search)}`;
    const read = objectWith<{ users: User[]; groups: Group[] }>("groups");
    return orNull(() => this.#requests.getOnce("look up who can be given access", path, read));
  }

  template(id: string): Promise<Template | null> {
    return orNull(() => this.#readTemplate(id));
  }

  /** Ignores case, as Coder does. */
  templateByName(organization: string, name: string): Promise<Template | null> {
    return orNull(async () => {
      // This path belongs to the starter templates.
      if (name === "examples") {
        return (await this.templates(organization)).find((it) => it.name.toLowerCase() === name) ?? null;
      }
      const path = route`/organizations/${organization}/templates/${name}`;
      return this.#requests.get(`look up the template "${name}"`, path, asTemplate);
    });
  }

  /** By name, deprecated ones included. Without an organization, those of all that the user can see. */
  async templates(organization?: string): Promise<Template[]> {
    const path = organization ? route`/organizations/${organization}/templates` : "/templates";
    const list = (query: string) =>
      this.#requests.get("list templates", path + query, listWith<Template>("active_version_id"));
    const found = (await Promise.all([list(""), list("?q=deprecated%3Atrue")])).flat();
    const key = (template: Template) => `${template.name.toLowerCase()} ${template.organization_name}`;
    return [...new Map(found.map((it) => [it.id, it])).values()].sort((a, b) => (key(a) < key(b) ? -1 : 1));
  }

  /** In all organizations that the user can see, without deprecated ones. */
  templatesNamed(name: string): Promise<Template[]> {
    const path = route`/templates?q=${`exact_name:${name}`}`;
    return this.#requests.get("list templates", path, listWith<Template>("active_version_id"));
  }

  /**
   * One write. Coder does not check that the version built, and does not take every setting here:
   * follow up with {@link updateSettings}.
   */
  async createTemplate(
    organizationId: string,
    versionId: string,
    settings: Partial<TemplateSettings> & { name: string },
    { disableEveryone = false } = {},
  ): Promise<Template> {
    // Without the feature the level is always `public`, yet a create that says so is refused.
    const implied =
      settings.max_port_share_level === "public" && !(await this.features()).has("control_shared_ports");
    const body = {
      ...createBody(implied ? { ...settings, max_port_share_level: undefined } : settings),
      template_version_id: versionId,
      disable_everyone_group_access: disableEveryone,
    };
    const path = route`/organizations/${organizationId}/templates`;
    return this.#requests.send(`create the template "${settings.name}"`, "POST", path, body, asTemplate);
  }

  /** Changes these settings and no others, on any release, and never the access list. Gives the result. */
  async updateSettings(
    id: string,
    changes: Partial<TemplateSettings>,
    { restartsDormancy = false } = {},
  ): Promise<Template> {
    const current = await this.#readTemplate(id);
    const settings = patchBody(current, changes);
    if (!settings) return current;
    const body = { ...settings, update_workspace_dormant_at: restartsDormancy || undefined };
    const read: Reader<Template> = (reply) => (reply.status === 304 ? current : asTemplate(reply));
    return this.#requests.send(
      `update the template "${current.name}"`,
      "PATCH",
      route`/templates/${id}`,
      body,
      read,
    );
  }

  /** Succeeds if it is already gone. While it has workspaces, fails with `template-has-workspaces`. */
  async deleteTemplate(id: string): Promise<void> {
    await orNull(() => this.#requests.write("delete the template", "DELETE", route`/templates/${id}`));
  }

  async activate(templateId: string, versionId: string): Promise<void> {
    const path = route`/templates/${templateId}/versions`;
    await this.#requests.write("activate the version", "PATCH", path, { id: versionId });
  }

  /** Needs `template_rbac`. */
  async acl(id: string): Promise<TemplateAcl> {
    const read = objectWith<{ users: TemplateAcl["users"] | null; group: TemplateAcl["groups"] | null }>(
      "group",
    );
    const { users, group } = await this.#requests.get(
      "read the template's access list",
      route`/templates/${id}/acl`,
      read,
    );
    return { users: users ?? [], groups: group ?? [] };
  }

  /** All of the changes are made, or none. */
  async updateAcl(id: string, { users = {}, groups = {} }: AclChanges): Promise<void> {
    // Coder stores an id as it is typed, and an upper-case one then matches nobody.
    const lower = (roles: Record<string, string>) =>
      Object.fromEntries(Object.entries(roles).map(([key, role]) => [key.toLowerCase(), role]));
    const body = { user_perms: lower(users), group_perms: lower(groups) };
    await this.#requests.write(
      "update the template's access list",
      "PATCH",
      route`/templates/${id}/acl`,
      body,
    );
  }

  /** Gives the file's id, after waiting for Coder's rate limit if need be. */
  upload(archive: Uint8Array): Promise<string> {
    return this.#session.remember(`file ${createHash("sha256").update(archive).digest("hex")}`, async () => {
      const read = objectWith<{ hash: string }>("hash");
      return (await this.#requests.send("upload the template's files", "POST", "/files", archive, read)).hash;
    });
  }

  download(fileId: string): Promise<Uint8Array> {
    return this.#requests.get("download the version's files", route`/files/${fileId}`, tar);
  }

  /** Starts a build and returns at once. */
  createVersion(organizationId: string, version: NewVersion): Promise<TemplateVersion> {
    const body = {
      storage_method: "file",
      provisioner: "terraform",
      file_id: version.fileId,
      template_id: version.templateId,
      name: version.name,
      message: version.message,
      tags: version.tags,
      user_variable_values: version.variables,
    };
    const path = route`/organizations/${organizationId}/templateversions`;
    return this.#requests.send("create a version", "POST", path, body, asVersion);
  }

  version(id: string): Promise<TemplateVersion | null> {
    return orNull(() => this.#requests.get("read the version", route`/templateversions/${id}`, asVersion));
  }

  /** Case-sensitive. Finds failed and archived versions too. */
  versionByName(templateId: string, name: string): Promise<TemplateVersion | null> {
    const path = route`/templates/${templateId}/versions/${name}`;
    return orNull(() => this.#requests.get(`look up the version "${name}"`, path, asVersion));
  }

  /** Oldest first, archived ones included. */
  versions(templateId: string): Promise<TemplateVersion[]> {
    const path = route`/templates/${templateId}/versions?include_archived=true`;
    return this.#requests.get("list the template's versions", path, listWith<TemplateVersion>("job"));
  }

  /** Refused until the version's job is over. */
  variables(versionId: string): Promise<VersionVariable[]> {
    const path = route`/templateversions/${versionId}/variables`;
    return this.#requests.get(
      "read the version's variables",
      path,
      listWith<VersionVariable>("default_value"),
    );
  }

  /** The entries so far whose id is above `after`. */
  logs(versionId: string, after = 0): Promise<LogEntry[]> {
    const path = route`/templateversions/${versionId}/logs?after=${String(after)}`;
    return this.#requests.get("read the build's log", path, listWith<LogEntry>("stage"));
  }

  /** What is left out is kept. */
  updateVersion(id: string, changes: { name?: string; message?: string }): Promise<TemplateVersion> {
    const body = { name: changes.name, message: changes.message };
    return this.#requests.send(
      "update the version",
      "PATCH",
      route`/templateversions/${id}`,
      body,
      asVersion,
    );
  }

  /** Asks for the build to stop. Succeeds if it is already over or stopping. */
  async cancel(id: string): Promise<void> {
    try {
      await this.#requests.write("cancel the build", "PATCH", route`/templateversions/${id}/cancel`);
    } catch (error) {
      if (!isRefusal(error, 400, "Job has already")) throw error;
    }
  }

  /** `in-use` means that the version is active, still building, or the one that a workspace is on. */
  async archive(id: string): Promise<"archived" | "in-use"> {
    try {
      await this.#requests.write("archive the version", "POST", route`/templateversions/${id}/archive`);
    } catch (error) {
      if (isRefusal(error, 500, "") && error.coderDetail?.startsWith("Unable to archive")) return "in-use";
      if (!isRefusal(error, 400, "Template version already archived")) throw error;
    }
    return "archived";
  }

  /** Succeeds if it is not archived. */
  async unarchive(id: string): Promise<void> {
    try {
      await this.#requests.write("unarchive the version", "POST", route`/templateversions/${id}/unarchive`);
    } catch (error) {
      if (!isRefusal(error, 400, "Template version already unarchived")) throw error;
    }
  }

  #readTemplate(id: string): Promise<Template> {
    return this.#requests.get("read the template", route`/templates/${id}`, asTemplate);
  }
}
