// Carries out steps.
import {
  CoderError,
  isNameConflict,
  type Template,
  type TemplateRole,
  type TemplateVersion,
} from "../client/index.js";
import { type Diagnostic, type DiagnosticError, failure, pack, throwOnErrors } from "../core/index.js";
import { type Action, type Progress, reword, type Step } from "../core/plan.js";
import { wordsFor } from "../core/words.js";
import { activate, type Activated } from "./activate.js";
import { followBuild } from "./build.js";
import { type Deployment, requireTemplate } from "./deployment.js";
import { measureImpact } from "./impact.js";
import { screenError, screenFor } from "./masking.js";
import { Observation, viewOf } from "./observation.js";
import type { DesiredTemplate } from "./plan.js";
import { toCoder } from "./settings.js";
import { type TestReport, testVersion } from "./testing/index.js";

/** Each is itself retried for some seconds. */
const LOOKUPS_AFTER_LOST_CREATE = 6;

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
  /** What came of the activation, if there was one. */
  activated?: Activated;
  /** What came of each test. */
  tests: TestReport[];
  /** The steps that were carried out. */
  done: Step[];
  /** The warnings that came up on the way. */
  diagnostics: Diagnostic[];
  /** What stopped the steps. */
  error?: DiagnosticError;
}

/** What steps act on. */
export interface Subject {
  desired: Pick<DesiredTemplate, "settings" | "versions" | "buildTimeoutMs" | "strictness">;
  organizationId: string;
  templateId?: string;
  versionIds: (string | undefined)[];
}

type Of<Kind> = Extract<Action, { kind: Kind }>;

export class Run {
  readonly progress: Progress = { builds: [], finished: false };
  /** Another run took a name that a step needed. */
  metOther = false;
  /** When the first version that it built or waited for was created. */
  beganMs?: number;
  readonly #applied: Applied;
  readonly #deployment: Deployment;
  readonly #screen: (text: string) => string;
  /** The settings that were written for the sake of the builds, as they were before. */
  #undo: object = {};

  constructor(
    deployment: Deployment,
    private readonly subject: Subject,
  ) {
    const template = subject.desired.settings.name;
    this.#screen = screenFor(subject.desired.versions);
    this.#deployment = {
      ...deployment,
      screen: this.#screen,
      report: (it) => deployment.report({ ...it, template }),
    };
    this.#applied = {
      templateId: subject.templateId,
      versionIds: [...subject.versionIds],
      archived: [],
      tests: [],
      done: [],
      diagnostics: [],
    };
  }

  /** Stops at the first step that fails. */
  all(steps: readonly Step[]): Promise<Applied> {
    return this.#guarded(async () => {
      for (const step of steps) {
        this.#deployment.report({ kind: "step", text: step.reason });
        await this.#do(step.action);
        this.#applied.done.push(step);
      }
      this.progress.finished = true;
    });
  }

  /** Waits for another run's build. If that fails, a build of one's own will show why. */
  share(twin: TemplateVersion): Promise<Applied> {
    return this.#guarded(async () => {
      const reason = `Wait for version ${twin.name}, which ${twin.created_by.username} is building already`;
      this.#deployment.report({ kind: "step", text: reason });
      this.beganMs = Date.parse(twin.created_at);
      const following = { timeoutMs: this.subject.desired.buildTimeoutMs, isShared: true };
      await followBuild(this.#deployment, twin, following).catch((error: Partial<DiagnosticError>) => {
        if (error.diagnostics?.[0]?.code !== "build-failed") throw error as Error;
      });
      this.#applied.done.push({ action: { kind: "await", entry: 0 }, reason });
    });
  }

  /** Even a bug must not lose track of what has been made. */
  async #guarded(work: () => Promise<void>): Promise<Applied> {
    try {
      await work();
    } catch (error) {
      this.metOther = isNameConflict(error);
      this.#applied.error = screenError(error, this.#screen);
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
        return this.#follow(action.entry, this.#createVersion(action));
      case "await":
        return this.#follow(action.entry, client.version(versionId(action)));
      case "create":
        applied.template = await this.#createTemplate(action, versionId(action));
        return (applied.templateId = applied.template.id);
      case "unarchive":
        return client.unarchive(versionId(action));
      case "label": {
        const [id, { name, message: text }] = [versionId(action), action];
        const message = text === undefined ? text : reword(present(await client.version(id)).message, text);
        return client.updateVersion(id, { name, message });
      }
      case "rename":
        return client.updateVersion(action.id, action);
      case "configure":
        this.#undo = action.undo ?? {};
        return (applied.template = await client.updateSettings(
          templateId(),
          toCoder(action.settings),
          action,
        ));
      case "assess":
        return this.#assess(action.entry, versionId(action));
      case "test":
        return this.#test(action, versionId(action));
      case "activate": {
        const [id, { strictness }] = [versionId(action), this.subject.desired];
        this.progress.activated = id;
        const request = { templateId: templateId(), id, activation: action.activation, strictness };
        applied.activated = await activate(this.#deployment, request);
        return applied.diagnostics.push(...applied.activated.diagnostics);
      }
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

  async #assess(entry: number, versionId: string): Promise<void> {
    const { versions, strictness } = this.subject.desired;
    const template = viewOf(await requireTemplate(this.#deployment, present(this.#applied.templateId)));
    const question = { template, target: { versionId }, accept: versions?.[entry]?.accept, strictness };
    const { diagnostics } = await measureImpact(
      this.#deployment,
      new Observation(this.#deployment, template.id),
      question,
    );
    throwOnErrors(diagnostics);
    this.#applied.diagnostics.push(...diagnostics);
  }

  async #test({ entry, from, message }: Of<"test">, versionId: string): Promise<void> {
    const { versions, strictness } = this.subject.desired;
    const { test, accept } = versions?.[entry] ?? {};
    const template = await requireTemplate(this.#deployment, present(this.#applied.templateId));
    const report = await testVersion(this.#deployment, {
      ...test,
      template,
      versionId,
      from,
      accept,
      strictness,
    });
    this.#applied.tests.push(report);
    const diagnostics = report.rehearsals.flatMap((it) => it.diagnostics);
    throwOnErrors(diagnostics);
    this.#applied.diagnostics.push(...diagnostics);
    if (message !== undefined) await this.#deployment.client.updateVersion(versionId, { message });
  }

  async #follow(entry: number, found: Promise<TemplateVersion | null>): Promise<void> {
    try {
      const version = present(await found);
      this.beganMs ??= Date.parse(version.created_at);
      await followBuild(this.#deployment, version, { timeoutMs: this.subject.desired.buildTimeoutMs });
      this.#applied.versionIds[entry] = version.id;
    } catch (error) {
      await this.#restore();
      throw error;
    }
  }

  async #restore(): Promise<void> {
    const names = Object.keys(this.#undo).join(", ");
    if (!names) return;
    const client = this.#deployment.client.withSignal(undefined);
    const text = await client.updateSettings(present(this.#applied.templateId), toCoder(this.#undo)).then(
      () => `Changed ${names} back`,
      () => `Could not change ${names} back`,
    );
    this.#deployment.report({ kind: "step", text });
  }

  async #createVersion({ entry, fileId: stored, ...request }: Of<"build">): Promise<TemplateVersion> {
    const { client } = this.#deployment;
    const { templateId } = this.#applied;
    const fileId =
      stored ?? (await client.upload(pack(present(this.subject.desired.versions?.[entry]?.contents))));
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
      // Not everyone who may publish may read every stored file.
      const isWithheld = stored && error instanceof CoderError && [403, 404].includes(error.status ?? 0);
      if (isWithheld) return this.#createVersion({ entry, ...request });
      if (!mayHaveActed(error) || !templateId) throw error;
      // The name was free a moment ago, so a version that has it and this file is the one just asked for.
      version = await client
        .withSignal(undefined)
        .versionByName(templateId, request.name)
        .catch(() => null);
      if (version?.job.file_id !== fileId) {
        this.progress.builds.push(build);
        throw error;
      }
    }
    this.progress.builds.push({ ...build, id: version.id });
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
      const template = await this.#lookUpCreated(name);
      if (template?.active_version_id !== versionId) throw error;
      return template;
    }
  }

  /** A template that exists and is not known to is an orphan, so this tries for longer than most reads. */
  async #lookUpCreated(name: string): Promise<Template | null> {
    const { client, signal } = this.#deployment;
    const { organizationId } = this.subject;
    for (let tries = 1; ; tries++) {
      try {
        return await client.withSignal(undefined).templateByName(organizationId, name);
      } catch (error) {
        if (!(error instanceof CoderError)) throw error;
        if (error.mayPass && !signal.aborted && tries < LOOKUPS_AFTER_LOST_CREATE) continue;
        const advice = wordsFor("howToImport").replaceAll("{}", `${organizationId}/${name}`);
        throw failure(
          "coder-no-reply",
          "the template may have been created, but Coder does not say",
          `${error.message}\nIf it exists: ${advice}`,
        );
      }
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
