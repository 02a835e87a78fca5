// What has been seen of one template, fetched only as a plan asks for it.
import {
  isNotFound,
  type Template,
  type TemplateAcl,
  type TemplateVersion,
  type VersionVariable,
} from "../client/index.js";
import { type Contents, DiagnosticError, pack, readStoredArchive } from "../core/index.js";
import {
  type Answer,
  type DesiredAcl,
  type Need,
  type Observed,
  type StoredVariable,
  summarize,
} from "../core/plan.js";
import { NO_ACCESS, observeAccess } from "./access.js";
import type { Deployment } from "./deployment.js";
import { type Settings, settingsOf } from "./settings.js";
import { type Listing, listWorkspaces } from "./workspaces/listing.js";

/** As much of a template as a plan looks at. */
export interface TemplateView {
  id: string;
  organizationId: string;
  activeVersionId: string;
  settings: Settings;
}

export function viewOf(template: Template): TemplateView {
  const { id, organization_id: organizationId, active_version_id: activeVersionId } = template;
  return { id, organizationId, activeVersionId, settings: settingsOf(template) };
}

/** The part of an observation that is not about the template's versions or access. */
export type Surroundings = Pick<
  Observed,
  "release" | "features" | "organization" | "nameTaken" | "namesakes"
>;

/** For a question that is only about a template's versions. */
export const NO_SURROUNDINGS: Surroundings = {
  release: "",
  features: [],
  organization: { id: "", name: "" },
  nameTaken: false,
};

const NO_WORKSPACES: Listing = { workspaces: [], gaps: [] };

export class Observation {
  /** Oldest first once the whole history has been asked for. */
  versions: TemplateVersion[] = [];
  acl?: TemplateAcl;
  /** The template's workspaces, once they have been asked for. */
  listing?: Listing;
  #hasHistory = false;
  readonly #foreignFiles: string[] = [];
  readonly #variables = new Map<string, VersionVariable[]>();
  readonly #files = new Map<string, Contents | null>();

  /** `templateId` is absent for a template that does not exist yet. */
  constructor(
    private readonly deployment: Deployment,
    private readonly templateId?: string,
  ) {}

  /** Fetches these versions in one request, which for a single one spares listing them all. */
  async loadVersions(ids: readonly string[]): Promise<void> {
    if (ids.length > 1) return this.loadHistory();
    const version = ids[0] && (await this.deployment.client.version(ids[0]));
    if (version && version.template_id === this.templateId) this.versions = [version];
  }

  async loadAcl(): Promise<TemplateAcl> {
    return (this.acl ??= this.templateId ? await this.deployment.client.acl(this.templateId) : NO_ACCESS);
  }

  /** A version's files as its provisioner sees them. Null if they are refused or unreadable. */
  async contents(fileId: string): Promise<Contents | null> {
    if (!this.#files.has(fileId)) this.#files.set(fileId, await this.#download(fileId));
    return this.#files.get(fileId) ?? null;
  }

  /** The version's job must be over. */
  async variables(versionId: string): Promise<StoredVariable[]> {
    const stored = this.#variables.get(versionId) ?? (await this.deployment.client.variables(versionId));
    this.#variables.set(versionId, stored);
    return stored.map(({ name, value, default_value: defaultValue, sensitive }) => ({
      name,
      value,
      defaultValue,
      sensitive,
    }));
  }

  /** Calls `plan` again and again, each time having fetched what it asked for. */
  async answer<T>(
    plan: (observed: Observed) => Answer<T>,
    surroundings: Surroundings,
    template?: TemplateView,
    acl?: DesiredAcl,
  ): Promise<T> {
    const observed: Observed = {
      ...surroundings,
      template,
      versions: [],
      hasHistory: false,
      variables: {},
      contents: {},
      foreignFiles: this.#foreignFiles,
    };
    for (;;) {
      observed.hasHistory = this.#hasHistory;
      observed.versions = this.versions.map(
        ({ id, name, message, archived, job, created_by, created_at }) => {
          const origin = { author: created_by.username, createdMs: Date.parse(created_at) };
          return {
            id,
            name,
            message,
            archived,
            ...origin,
            status: job.status,
            fileId: job.file_id,
            tags: job.tags,
          };
        },
      );
      const answer = plan(observed);
      if ("result" in answer) return answer.result;
      await this.#supply(answer.need, observed, acl ?? { users: [], groups: [] }, template);
    }
  }

  async #supply(need: Need, observed: Observed, acl: DesiredAcl, template?: TemplateView): Promise<void> {
    switch (need.kind) {
      case "history":
        return this.loadHistory();
      case "variables":
        observed.variables[need.id] = await this.variables(need.id);
        return;
      case "contents": {
        const contents = await this.contents(need.id);
        observed.contents[need.id] = contents && summarize(contents);
        return;
      }
      case "workspaces": {
        const { workspaces, gaps } = template ? await this.loadWorkspaces(template) : NO_WORKSPACES;
        const all = workspaces?.map((it) => ({
          versionId: it.latest_build.template_version_id,
          idleMs: Date.now() - Date.parse(it.last_used_at),
          dormantMs: it.dormant_at ? Date.now() - Date.parse(it.dormant_at) : undefined,
        }));
        observed.workspaces = { all, hasGaps: gaps.length > 0 };
        return;
      }
      case "access":
        observed.access = await observeAccess(this.deployment.client, acl, await this.loadAcl(), {
          organizationId: observed.organization.id,
          templateId: this.templateId,
        });
    }
  }

  async loadHistory(): Promise<void> {
    this.versions = this.templateId ? await this.deployment.client.versions(this.templateId) : [];
    this.#hasHistory = true;
  }

  async loadWorkspaces({ id, organizationId, settings }: TemplateView): Promise<Listing> {
    const name = settings.name ?? "";
    return (this.listing ??= await listWorkspaces(this.deployment, { id, organizationId, name }));
  }

  /** A version of the template, from those at hand or else from its history. */
  async version(id: string): Promise<TemplateVersion | undefined> {
    const find = () => this.versions.find((version) => version.id === id);
    if (!find()) await this.loadHistory();
    return find();
  }

  async #download(fileId: string): Promise<Contents | null> {
    const archive = await this.deployment.client.download(fileId).catch((error: unknown) => {
      if (isNotFound(error)) return null;
      throw error;
    });
    if (!archive) return null;
    try {
      const contents = readStoredArchive(archive);
      if (Buffer.compare(pack(contents), archive) !== 0) this.#foreignFiles.push(fileId);
      return contents;
    } catch (error) {
      // Coder stores whatever it is sent.
      if (error instanceof DiagnosticError) return null;
      throw error;
    }
  }
}
