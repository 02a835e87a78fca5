// Carries out a plan's steps.
import { CoderError, type Template, type TemplateRole, type TemplateVersion } from "../client/index.js";
import { DiagnosticError, failure, pack, throwOnErrors } from "../core/index.js";
import { type Action, type Progress, remember, type Step } from "../core/plan.js";
import { followBuild } from "./build.js";
import type { Deployment } from "./deployment.js";
import { maskError, masker } from "./masking.js";
import type { DesiredTemplate, Prepared } from "./plan.js";
import { toCoder } from "./settings.js";

/** How far the steps got. */
export interface Applied {
  /** Absent if the template was not created. */
  templateId?: string;
  /** Coder's last word on the template, if a step drew one. */
  template?: Template;
  /** For each entry, its version's id, unless that is not built. */
  versionIds: (string | undefined)[];
  /** The versions that were to be archived, and whether they were or a workspace uses them. */
  archived: { id: string; name: string; outcome: "archived" | "in-use" }[];
  /** What stopped the steps. */
  error?: DiagnosticError;
}

/** What steps act on. */
export interface Subject {
  desired: Pick<DesiredTemplate, "settings" | "versions" | "buildTimeoutMs">;
  organizationId: string;
  templateId?: string;
  versionIds: (string | undefined)[];
}

/** Throws if the plan has errors. A step that fails is reported in the result, beside what to remember. */
export async function apply(
  deployment: Deployment,
  prepared: Prepared,
): Promise<Applied & { memory: string }> {
  const { plan, desired, organizationId, template } = prepared;
  throwOnErrors(plan.diagnostics);
  const versionIds = plan.versions.map(({ id }) => id);
  const run = new Run(
    deployment,
    { desired, organizationId, templateId: template?.id, versionIds },
    plan.steps,
  );
  const applied = await run.all();
  return { ...applied, memory: remember(plan, { builds: run.builds, finished: !applied.error }) };
}

type Of<Kind> = Extract<Action, { kind: Kind }>;

export class Run {
  readonly builds: Progress["builds"] = [];
  readonly #applied: Applied;
  readonly #deployment: Deployment;
  readonly #mask: (text: string) => string;

  constructor(
    deployment: Deployment,
    private readonly subject: Subject,
    private readonly steps: readonly Step[],
  ) {
    const sent = steps.flatMap(({ action }) => (action.kind === "build" ? action.variables : []));
    this.#mask = masker([
      ...sent.filter(({ secret }) => secret).map(({ value }) => value),
      ...(subject.desired.versions ?? []).flatMap((entry) => Object.values(entry.sensitiveTfVars ?? {})),
    ]);
    const template = subject.desired.settings.name;
    this.#deployment = {
      ...deployment,
      report: (report) => deployment.report({ ...report, template, text: this.#mask(report.text) }),
    };
    this.#applied = { templateId: subject.templateId, versionIds: [...subject.versionIds], archived: [] };
  }

  /** Stops at the first step that fails. */
  async all(): Promise<Applied> {
    try {
      for (const { action, reason } of this.steps) {
        this.#deployment.report({ kind: "step", text: reason });
        await this.#do(action);
      }
    } catch (error) {
      // Even a bug must not lose track of what has been made.
      const known =
        error instanceof DiagnosticError
          ? error
          : failure("bug", "cdktf-coder failed unexpectedly", String(error));
      this.#applied.error = maskError(known, this.#mask);
    }
    return this.#applied;
  }

  async #do(action: Action): Promise<unknown> {
    const { client } = this.#deployment;
    const applied = this.#applied;
    const templateId = () => present(applied.templateId);
    const versionId = ({ entry }: { entry: number }) => present(applied.versionIds[entry]);
    switch (action.kind) {
      case "build":
        return this.#follow(action.entry, await this.#createVersion(action));
      case "await":
        return this.#follow(action.entry, present(await client.version(versionId(action))));
      case "create":
        applied.template = await this.#createTemplate(action, versionId(action));
        return (applied.templateId = applied.template.id);
      case "unarchive":
        return client.unarchive(versionId(action));
      case "label":
        return client.updateVersion(versionId(action), action);
      case "configure":
        return (applied.template = await client.updateSettings(templateId(), toCoder(action.settings)));
      case "activate":
        return client.activate(templateId(), versionId(action));
      case "archive":
        return applied.archived.push({
          id: action.id,
          name: action.name,
          outcome: await client.archive(action.id),
        });
      case "grant":
        return client.updateAcl(
          templateId(),
          action as Record<"users" | "groups", Record<string, TemplateRole>>,
        );
    }
  }

  async #follow(entry: number, version: TemplateVersion): Promise<void> {
    await followBuild(this.#deployment, version, this.subject.desired.buildTimeoutMs);
    this.#applied.versionIds[entry] = version.id;
  }

  async #createVersion({ entry, ...request }: Of<"build">): Promise<TemplateVersion> {
    const { client } = this.#deployment;
    const { templateId } = this.#applied;
    const fileId = await client.upload(pack(present(this.subject.desired.versions?.[entry]?.contents)));
    const variables = request.variables.map(({ name, value }) => ({ name, value }));
    const build: Progress["builds"][number] = { entry, name: request.name, fileId };
    let version;
    try {
      version = await client.createVersion(this.subject.organizationId, {
        ...request,
        tags: Object.fromEntries(request.tags),
        variables,
        fileId,
        templateId,
      });
    } catch (error) {
      if (!mayHaveActed(error) || !templateId) throw error;
      // The name was free a moment ago, so a version that has it and this file is the one just asked for.
      version = await client
        .withSignal(undefined)
        .versionByName(templateId, request.name)
        .catch(() => null);
      if (version?.job.file_id !== fileId) {
        this.builds.push(build);
        throw error;
      }
    }
    this.builds.push({ ...build, id: version.id });
    return version;
  }

  async #createTemplate({ settings, open }: Of<"create">, versionId: string): Promise<Template> {
    const { client } = this.#deployment;
    const { organizationId, desired } = this.subject;
    const name = present(desired.settings.name);
    try {
      return await client.createTemplate(
        organizationId,
        versionId,
        { ...toCoder(settings), name },
        { disableEveryone: !open },
      );
    } catch (error) {
      if (!mayHaveActed(error)) throw error;
      // Someone else may have taken the name meanwhile. Only ours can have the version just built.
      const template = await client.withSignal(undefined).templateByName(organizationId, name);
      if (template?.active_version_id !== versionId) throw error;
      return template;
    }
  }
}

function mayHaveActed(error: unknown): boolean {
  return error instanceof CoderError && error.mayHaveActed;
}

/** For what the order of a plan's steps guarantees. */
function present<T>(value: T | null | undefined): T {
  if (value === null || value === undefined) throw new Error("a step came before what it depends on");
  return value;
}
