// The risks of updating from one version to another. Versions never change, so nothing is read or
// evaluated twice.
import pLimit from "p-limit";
import { assess, type Assessed, type Built, type Risk, type Update } from "../../core/impact.js";
import type { Snapshot } from "../../core/snapshots.js";
import type { Deployment } from "../deployment.js";
import type { Observation, TemplateView } from "../observation.js";
import { isClassicFlow } from "../settings.js";
import { readVersion } from "../stored.js";
import { ruleOf } from "../workspaces/listing.js";
import { cached } from "./maps.js";

const PARALLEL_VERSIONS = 8;

export interface Source {
  snapshot: Snapshot;
  /** Absent while they are not known. */
  tags?: Record<string, string>;
}

/** What workspaces would update to: a version in Coder, a source, or a source and its build. */
export type Target = { versionId: string; source?: Source } | { versionId?: undefined; source: Source };

export interface Destination {
  template: TemplateView;
  target: Target;
}

export type Values = Record<string, string>;

export interface WorkspaceValues {
  /** Those that made the state. Null if they cannot be read. */
  had: Values | null;
  /** Those that the update carries, if they are others. */
  sent: Values | null;
}

/** One update, for any workspace or for those with certain values. */
export class Assessment {
  readonly any: Assessed;
  readonly #byValues = new Map<string, Risk[]>();

  constructor(readonly update: Omit<Update, "workspaces" | "sent">) {
    this.any = assess({ ...update, workspaces: [] });
  }

  get isReadable(): boolean {
    return !!this.update.before && !!this.update.after;
  }

  risksFor(workspaces: readonly WorkspaceValues[]): Risk[][] {
    if (!this.isReadable) return workspaces.map(() => this.any.risks);
    const keyed = workspaces.map((values) => [JSON.stringify(values), values] as const);
    const unseen = [...new Map(keyed)].filter(([key]) => !this.#byValues.has(key));
    if (unseen.length > 0) {
      const assessed = assess({
        ...this.update,
        workspaces: unseen.map(([, values]) => values.had),
        sent: unseen.map(([, values]) => values.sent),
      });
      unseen.forEach(([key], at) => this.#byValues.set(key, assessed.workspaces[at]!));
    }
    return keyed.map(([key]) => this.#byValues.get(key)!);
  }
}

export class Updates {
  readonly #limit = pLimit(PARALLEL_VERSIONS);
  readonly #snapshots = new Map<string, Promise<Snapshot | null>>();
  readonly #assessments = new Map<string, Promise<Assessment>>();

  constructor(
    private readonly deployment: Deployment,
    private readonly observation: Observation,
  ) {}

  async from(versionId: string, destination: Destination): Promise<Assessment> {
    const { template, target } = destination;
    const key = JSON.stringify([
      versionId,
      keyOf(target),
      template.activeVersionId,
      template.settings.useClassicParameterFlow,
    ]);
    const ofSources = await cached(this.#assessments, key, () => this.#assess(versionId, destination));
    const targetId = target.versionId;
    if (!ofSources.any.isUnsettled || !targetId) return ofSources;
    return cached(this.#assessments, `${key} ${targetId}`, async () => {
      const built = await Promise.all([this.#built(versionId), this.#built(targetId)]);
      return new Assessment({ ...ofSources.update, built });
    });
  }

  /** With the modules that it was built with. Null if its files cannot be read. */
  snapshot(versionId: string): Promise<Snapshot | null> {
    return cached(this.#snapshots, versionId, () =>
      this.#limit(async () => {
        const version = await this.observation.version(versionId);
        const stored = version && (await readVersion(this.observation, version));
        const { client, modules } = this.deployment;
        return stored ? modules.attach(stored, { client, version }) : null;
      }),
    );
  }

  async #assess(versionId: string, { template, target }: Destination): Promise<Assessment> {
    const { activeVersionId, settings } = template;
    const hasOtherBase = activeVersionId !== versionId && activeVersionId !== target.versionId;
    const [before, after, base] = await Promise.all([
      this.#read({ versionId }),
      this.#read(target),
      hasOtherBase ? this.snapshot(activeVersionId) : null,
    ]);
    return new Assessment({
      before: before.snapshot,
      after: after.snapshot,
      base: base ?? undefined,
      isClassic: isClassicFlow(settings.useClassicParameterFlow),
      provisionerTags: before.tags && after.tags && [before.tags, after.tags],
    });
  }

  async #read({ source, versionId }: Target): Promise<{ snapshot: Snapshot | null; tags?: Source["tags"] }> {
    if (source) return { ...source, snapshot: await this.deployment.modules.attach(source.snapshot) };
    const snapshot = await this.snapshot(versionId!);
    return { snapshot, tags: (await this.observation.version(versionId!))?.job.tags };
  }

  async #built(versionId: string): Promise<Built> {
    const { workspaces } = this.deployment.client;
    const [parameters, resources] = await this.#limit(() =>
      Promise.all([workspaces.parameters(versionId), workspaces.resources(versionId)]),
    );
    const lasting = resources.filter((it) => it.workspace_transition === "stop");
    return {
      parameters: parameters.map(ruleOf),
      lasting: lasting.map(({ type, name }) => `${type}.${name}`),
    };
  }
}

function keyOf({ source, versionId }: Target): unknown {
  return source
    ? [{ ...source.snapshot, contents: source.snapshot.contents.contentHash }, source.tags]
    : versionId;
}
