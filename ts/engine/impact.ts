// Reads what the core needs to say whom a version would hurt.
import pLimit from "p-limit";
import type { Workspace } from "../client/index.js";
import { assess, type Built, type Cohort, type Outcome, type Risk, tally } from "../core/impact.js";
import type { Diagnostic } from "../core/index.js";
import type { Snapshot } from "../core/snapshots.js";
import type { Strictness } from "../core/strictness.js";
import type { Deployment } from "./deployment.js";
import type { Observation, TemplateView } from "./observation.js";
import { readVersion } from "./stored.js";
import { ruleOf, unread } from "./workspaces.js";

const PARALLEL_REQUESTS = 16;

/** What workspaces would update to: a version in Coder, or a source that is yet to be built. */
export type Target = { versionId: string } | { snapshot: Snapshot };

export interface Question {
  template: TemplateView;
  target: Target;
  /** The ids of risks that are meant. */
  accept?: readonly string[];
  strictness?: Strictness[];
  /** It will be asked again once the version is built. */
  isProvisional?: boolean;
}

export interface AffectedWorkspace {
  id: string;
  name: string;
  owner: string;
  /** The name of the version that it is on. */
  version: string;
  outcome: Outcome;
  reasons: string[];
  riskIds: string[];
  automaticUpdates: boolean;
  dormant: boolean;
}

export interface Impact {
  /** Absent if they cannot be read. */
  workspaces?: AffectedWorkspace[];
  /** The worst of the harm that is new and not accepted. */
  worst: Outcome;
  /** Worst first. */
  causes: { risk: Risk; workspaces: AffectedWorkspace[] }[];
  /** Why some or all are missing. */
  gaps: Diagnostic[];
  /** Of the harm that the active version does not do already, and of what was not seen. They have been judged. */
  diagnostics: Diagnostic[];
}

type Values = Record<string, string> | null;

/** Compares each workspace from its own version and values. A request that fails becomes a diagnostic. */
export async function measureImpact(
  deployment: Deployment,
  observation: Observation,
  question: Question,
): Promise<Impact> {
  const { template, accept = [], strictness = [], isProvisional = false } = question;
  const listing = await observation.loadWorkspaces(template);
  // A prebuild belongs to nobody, and is replaced instead of updated.
  const workspaces = listing.workspaces?.filter((it) => !it.is_prebuild);
  const gaps = [...listing.gaps];
  const groups =
    workspaces &&
    (await new Survey(deployment, observation, question)
      .groups(workspaces)
      .catch((error: unknown) => void gaps.push(unread(error))));

  const cohorts = groups?.map(({ members, ...risks }) => ({ ...risks, count: members.length })) ?? [];
  const { outcomes, worst, causes, diagnostics } = tally({
    cohorts,
    accept: [...accept],
    gaps,
    isProvisional,
    strictness,
  });
  const described = groups?.map(({ members, risks }, at) =>
    members.map((it) => describe(it, outcomes[at]!, risks)),
  );
  return {
    workspaces: described?.flat(),
    worst,
    causes: causes.map(({ risk, cohorts }) => ({
      risk,
      workspaces: cohorts.flatMap((at) => described![at]!),
    })),
    gaps,
    diagnostics,
  };
}

function describe(workspace: Workspace, outcome: Outcome, risks: Risk[]): AffectedWorkspace {
  return {
    id: workspace.id,
    name: workspace.name,
    owner: workspace.owner_name,
    version: workspace.latest_build.template_version_name,
    outcome,
    reasons: risks.map(({ summary }) => summary),
    riskIds: risks.map(({ id }) => id),
    automaticUpdates: workspace.automatic_updates === "always",
    dormant: !!workspace.dormant_at,
  };
}

function groupBy<T>(items: readonly T[], keyOf: (item: T, at: number) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  items.forEach((item, at) => {
    const key = keyOf(item, at);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  });
  return groups;
}

interface Group extends Omit<Cohort, "count"> {
  members: Workspace[];
}

class Survey {
  readonly #limit = pLimit(PARALLEL_REQUESTS);
  readonly #snapshots = new Map<string, Promise<Snapshot | null>>();
  readonly #values = new Map<string, Promise<Values>>();
  #valuesRead = 0;

  constructor(
    private readonly deployment: Deployment,
    private readonly observation: Observation,
    private readonly question: Question,
  ) {}

  async groups(workspaces: Workspace[]): Promise<Group[]> {
    const byVersion = groupBy(workspaces, (it) => it.latest_build.template_version_id);
    if (byVersion.size > 1) await this.observation.loadHistory();
    try {
      return (await Promise.all([...byVersion].map(([id, members]) => this.#groupsOn(id, members)))).flat();
    } finally {
      this.#limit.clearQueue();
    }
  }

  async #groupsOn(versionId: string, members: Workspace[]): Promise<Group[]> {
    const { target, template } = this.question;
    const risks = await this.#risks(versionId, target, members);
    const isChange = !("versionId" in target) || target.versionId !== template.activeVersionId;
    const already =
      isChange && risks.some((own) => own.length > 0)
        ? await this.#risks(versionId, { versionId: template.activeVersionId }, members)
        : [];
    const each = members.map((member, at) => ({
      member,
      risks: risks[at] ?? [],
      already: already[at] ?? [],
    }));
    return [...groupBy(each, (it) => JSON.stringify([it.risks, it.already])).values()].map((same) => ({
      risks: same[0]!.risks,
      already: same[0]!.already,
      members: same.map(({ member }) => member),
    }));
  }

  /** For each of the workspaces, which are all on one version. */
  async #risks(versionId: string, target: Target, members: Workspace[]): Promise<Risk[][]> {
    const targetId = "versionId" in target ? target.versionId : undefined;
    if (targetId === versionId) return [];
    const [before, after] = await Promise.all([
      this.#snapshot(versionId),
      "snapshot" in target ? target.snapshot : this.#snapshot(target.versionId),
    ]);
    // Coder had no other flow until it had the setting.
    const isClassic = this.question.template.settings.useClassicParameterFlow ?? true;
    const update = {
      before,
      after,
      isClassic,
      built: undefined as [Built, Built] | undefined,
      workspaces: [],
    };
    let any = assess(update);
    if (any.isUnsettled && targetId) {
      update.built = await Promise.all([this.#built(versionId), this.#built(targetId)]);
      any = assess(update);
    }
    if (!any.dependsOnValues) return members.map(() => any.risks);

    const texts = (await Promise.all(members.map((it) => this.#valuesOf(it)))).map((it) =>
      JSON.stringify(it),
    );
    const distinct = [...new Set(texts)];
    const { workspaces } = assess({ ...update, workspaces: distinct.map((it) => JSON.parse(it) as Values) });
    const byText = new Map(distinct.map((text, at) => [text, workspaces[at]!]));
    return texts.map((text) => byText.get(text)!);
  }

  #snapshot(versionId: string): Promise<Snapshot | null> {
    const read = async () => {
      const version = await this.observation.version(versionId);
      return version ? readVersion(this.observation, version) : null;
    };
    if (!this.#snapshots.has(versionId)) this.#snapshots.set(versionId, this.#limit(read));
    return this.#snapshots.get(versionId)!;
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

  #valuesOf({ latest_build: { id } }: Workspace): Promise<Values> {
    const read = async () => {
      const values = await this.deployment.client.workspaces.values(id);
      this.deployment.progress?.("Reading workspaces", ++this.#valuesRead, this.#values.size);
      const sorted = values?.sort((a, b) => (a.name < b.name ? -1 : 1));
      return sorted ? Object.fromEntries(sorted.map(({ name, value }) => [name, value])) : null;
    };
    if (!this.#values.has(id)) this.#values.set(id, this.#limit(read));
    return this.#values.get(id)!;
  }
}
