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
import { activate, type Activated, mayHaveActed } from "./activate.js";
import { followBuild } from "./build.js";
import { type Deployment, requireTemplate } from "./deployment.js";
import type { Gate, Impact, Source } from "./gate/index.js";
import { sourceOf } from "./gate/source.js";
import { screenError, screenFor } from "./masking.js";
import { type TemplateView, viewOf } from "./observation.js";
import type { DesiredTemplate } from "./plan.js";
import { recordReport } from "./record.js";
import { type Settings, toCoder } from "./settings.js";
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
  desired: Pick<
    DesiredTemplate,
    "settings" | "versions" | "buildTimeoutMs" | "strictness" | "accept" | "isOneOfSeveral"
  >;
  organizationId: string;
  /** As it was planned. Absent if it does not exist yet. */
  template?: TemplateView;
  versionIds: (string | undefined)[];
  gate: Gate;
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
  /** The settings that were written for a version that is not live yet, as they were before. */
  #undo: Settings = {};
  /** The settings that the steps write. */
  #settings: Settings = {};
  /** By entry, the sources that this run has built. */
  readonly #sources = new Map<number, Source | undefined>();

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
      templateId: subject.template?.id,
      versionIds: [...subject.versionIds],
      archived: [],
      tests: [],
      done: [],
      diagnostics: [],
    };
  }

  /** Stops at the first step that fails. */
  all(steps: readonly Step[]): Promise<Applied> {
    for (const { action } of steps) {
      if (action.kind === "configure") this.#settings = { ...this.#settings, ...action.settings };
    }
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
  share(concurrent: TemplateVersion): Promise<Applied> {
    return this.#guarded(async () => {
      const reason = `Wait for version ${concurrent.name}, which ${concurrent.created_by.username} is building already`;
      this.#deployment.report({ kind: "step", text: reason });
      this.beganMs = Date.parse(concurrent.created_at);
      const following = { timeoutMs: this.subject.desired.buildTimeoutMs, isShared: true };
      await followBuild(this.#deployment, concurrent, following).catch((error: Partial<DiagnosticError>) => {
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
      await this.#restore();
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
        this.#sources.set(action.entry, sourceOf(this.subject.desired.versions?.[action.entry], action));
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
        return this.#configure(action);
      case "test":
        return this.#test(action, versionId(action));
      case "activate":
        return this.#activate(action, versionId(action));
      case "archive":
        this.#undo = {};
        return applied.archived.push({
          id: action.id,
          name: action.name,
          outcome: await client.archive(action.id),
        });
      case "grant":
        this.#undo = {};
        return client.updateAcl(
          templateId(),
          action as Record<"users" | "groups", Record<string, TemplateRole>>,
        );
    }
  }

  #acceptances(entry: number): string[] {
    const { accept = [], versions } = this.subject.desired;
    return [...accept, ...(versions?.[entry]?.accept ?? [])];
  }

  /** The entry's impact on the template as it is now, with the settings that the run gives it. */
  #measure(entry: number, template: TemplateView, isRollback = false): Promise<Impact> {
    const { desired, gate, template: planned } = this.subject;
    // A source says more than its stored version, but what it inherits was worked out for the plan.
    const isAsPlanned = template.activeVersionId === planned?.activeVersionId;
    const source = isAsPlanned ? this.#sources.get(entry) : undefined;
    const settings = { ...template.settings, ...this.#settings, name: template.settings.name };
    return gate.measureAfresh({
      template: { ...template, settings },
      target: { versionId: present(this.#applied.versionIds[entry]), source },
      accept: this.#acceptances(entry),
      strictness: desired.strictness,
      isOneOfSeveral: desired.isOneOfSeveral,
      isTested: !!desired.versions?.[entry]?.test,
      isRollback,
    });
  }

  /** Spares the work of a version that the activation would refuse. That gives the warnings. */
  async #passGate(entry: number, template: Template): Promise<Impact> {
    const impact = await this.#measure(entry, viewOf(template));
    throwOnErrors(impact.diagnostics);
    return impact;
  }

  #template(): Promise<Template> {
    return requireTemplate(this.#deployment, present(this.#applied.templateId));
  }

  async #configure({ settings, undo, gated, restartsDormancy }: Of<"configure">): Promise<void> {
    if (gated !== undefined) await this.#passGate(gated, await this.#template());
    this.#undo = { ...undo, ...this.#undo };
    const id = present(this.#applied.templateId);
    this.#applied.template = await this.#deployment.client.updateSettings(id, toCoder(settings), {
      restartsDormancy,
    });
  }

  async #test({ entry, from, goesLive }: Of<"test">, versionId: string): Promise<void> {
    const { versions, strictness } = this.subject.desired;
    const template = await this.#template();
    const accepted = goesLive ? (await this.#passGate(entry, template)).accepted : [];
    const predecessor = this.#sources.has(entry)
      ? (this.subject.template?.activeVersionId ?? null)
      : undefined;
    const report = await testVersion(this.#deployment, {
      ...versions?.[entry]?.test,
      template,
      versionId,
      from,
      fleet: this.subject.gate.fleet,
      origin: { entry: versions?.[entry], predecessor },
      // The gate has checked their digests, against the source.
      accept: [...this.#acceptances(entry), ...accepted],
      strictness,
    });
    this.#applied.tests.push(report);
    const diagnostics = report.rehearsals.flatMap((it) => it.diagnostics);
    // A test's own failure says more than a failure to record it.
    await recordReport(this.#deployment, template.id, report, goesLive).catch((error: unknown) => {
      throwOnErrors(diagnostics);
      throw error;
    });
    throwOnErrors(diagnostics);
    this.#applied.diagnostics.push(...diagnostics);
  }

  async #activate({ entry, activation }: Of<"activate">, id: string): Promise<void> {
    const isRollback = activation.intent === "rollBack" || activation.intent === "hold";
    this.progress.activated = id;
    this.#applied.activated = await activate(this.#deployment, {
      templateId: present(this.#applied.templateId),
      id,
      activation,
      strictness: this.subject.desired.strictness,
      gate: (template) => this.#measure(entry, template, isRollback),
      onLive: () => (this.#undo = {}),
    });
    this.#applied.diagnostics.push(...this.#applied.activated.diagnostics);
  }

  async #follow(entry: number, found: Promise<TemplateVersion | null>): Promise<void> {
    const version = present(await found);
    this.beganMs ??= Date.parse(version.created_at);
    await followBuild(this.#deployment, version, { timeoutMs: this.subject.desired.buildTimeoutMs });
    this.#applied.versionIds[entry] = version.id;
  }

  async #restore(): Promise<void> {
    const names = Object.keys(this.#undo).join(", ");
    if (!names) return;
    const client = this.#deployment.client.withSignal(undefined);
    const restored = await client
      .updateSettings(present(this.#applied.templateId), toCoder(this.#undo))
      .catch(() => undefined);
    this.#applied.template = restored ?? this.#applied.template;
    this.#deployment.report({
      kind: "step",
      text: `${restored ? "Changed" : "Could not change"} ${names} back`,
    });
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
        const advice = wordsFor("howToImport", `${organizationId}/${name}`);
        throw failure(
          "coder-no-reply",
          "the template may have been created, but Coder does not say",
          `${error.message}\nIf it exists: ${advice}`,
        );
      }
    }
  }
}

/** For what the order of a plan's steps guarantees. */
function present<T>(value: T | null | undefined): T {
  if (value === null || value === undefined) throw new Error("a step came before what it depends on");
  return value;
}
