// Reads what the core asks for until it can decide about each workspace.
import pLimit from "p-limit";
import type { Template, TemplateVersion, Workspace, WorkspaceBuild } from "../../client/index.js";
import {
  type PastBuild,
  type RolloutOptions,
  type RolloutRequest,
  type RolloutSchedule,
  type RolloutTarget,
  type RolloutWorkspace,
  scheduleRollout,
  wantedStates,
} from "../../core/rollout.js";
import type { Deployment } from "../deployment.js";
import { Fleet } from "../gate/fleet.js";
import { cached } from "../gate/maps.js";
import type { Values } from "../gate/updates.js";
import { Observation, viewOf } from "../observation.js";
import { isOver } from "../workspaces/waiting.js";

const PARALLEL_REQUESTS = 16;
/** More than a rollout makes for one workspace. */
const RECENT_BUILDS = 8;
/** How far back a dropped value is looked for. */
export const MANY_BUILDS = 100;
/** Coder records the reason of a start from 2.25. */
const FIRST_WITH_REASONS = 25;

/** What every part of one template's rollout knows. */
export interface Subject {
  template: Template;
  version: TemplateVersion;
  target: RolloutTarget;
  options: RolloutOptions;
  /** The token's user. */
  userId: string;
  /** Such as `v2.26.0`. */
  release: string;
}

export class Judge {
  readonly #observation: Observation;
  readonly #fleet: Fleet;
  readonly #limit = pLimit(PARALLEL_REQUESTS);
  readonly #histories = new Map<string, Promise<PastBuild[]>>();
  #versionsRead?: Promise<void>;

  constructor(
    private readonly deployment: Deployment,
    private readonly subject: Subject,
  ) {
    this.#observation = new Observation(deployment, subject.template.id);
    this.#fleet = new Fleet(deployment, this.#observation);
  }

  /** No decision that it gives is a need. `isChanged` is for a workspace that was built since it was planned. */
  async schedule(workspaces: readonly Workspace[], isChanged = false): Promise<RolloutSchedule> {
    const seen = workspaces.map((it) => ({ ...this.#describe(it), isChanged }));
    for (;;) {
      const schedule = scheduleRollout(this.#request(seen));
      const all = schedule.decisions.map((decision, at) => ({
        decision,
        workspace: workspaces[at]!,
        seen: seen[at]!,
      }));
      const histories = all.filter(({ decision }) => decision.kind === "needsHistory");
      const values = all.filter(({ decision }) => decision.kind === "needsValues");
      const risks = all.flatMap(({ decision, ...rest }) =>
        decision.kind === "needsRisks" ? [{ ...rest, sent: decision.sent }] : [],
      );
      if (histories.length + values.length + risks.length === 0) return schedule;
      await Promise.all([
        ...histories.map((it) => this.#addHistory(it.seen, it.workspace, RECENT_BUILDS)),
        ...values.map((it) => this.#addValues(it.seen, it.workspace)),
        this.#addRisks(risks),
      ]);
    }
  }

  /** Those that a rollout has left half way. It reads no more than that takes. */
  async unfinished(workspaces: readonly Workspace[]): Promise<Workspace[]> {
    const seen = workspaces.map((it) => this.#describe(it));
    const kinds = () => scheduleRollout(this.#request(seen)).decisions.map(({ kind }) => kind);
    const read = (kind: string, at: number) =>
      kind === "needsHistory" ? [this.#addHistory(seen[at]!, workspaces[at]!, RECENT_BUILDS)] : [];
    await Promise.all(kinds().flatMap(read));
    return kinds().flatMap((kind, at) => (kind === "finish" ? [workspaces[at]!] : []));
  }

  /** The state that its owner wants, going by these builds alone. */
  wanted(workspace: Workspace, builds: readonly WorkspaceBuild[]) {
    const seen = { ...this.#describe(workspace), builds: builds.map((it) => this.#past(it)) };
    return wantedStates(this.#request([seen]))[0]!;
  }

  /** The values with which the workspace can return to an earlier build's version, or why it cannot. */
  async wayBack(workspace: Workspace, origin: WorkspaceBuild): Promise<{ values: Values } | { why: string }> {
    const versionId = origin.template_version_id;
    const [had, parameters] = await Promise.all([
      this.#fleet.valuesOf(origin),
      this.deployment.client.workspaces.parameters(versionId),
    ]);
    if (!had) return { why: "its earlier values cannot be read" };
    const isEphemeral = (name: string) => parameters.some((it) => it.name === name && it.ephemeral);
    const values = Object.fromEntries(Object.entries(had).filter(([name]) => !isEphemeral(name)));
    const question = { template: viewOf(this.subject.template), target: { versionId }, sent: [values] };
    const [{ risks, couldHave = [] } = { risks: [] }] = await this.#fleet.risksOf([workspace], question);
    const harm = [...risks, ...couldHave].find(({ outcome }) => outcome !== "fine");
    return harm ? { why: harm.summary } : { values };
  }

  #request(workspaces: RolloutWorkspace[]): RolloutRequest {
    const { options, target, userId } = this.subject;
    return { options, target, userId, nowMs: Date.now(), workspaces };
  }

  #describe(workspace: Workspace): RolloutWorkspace {
    return {
      ownerId: workspace.owner_id,
      lastUsedMs: Date.parse(workspace.last_used_at),
      isDormant: !!workspace.dormant_at,
      isChanged: false,
      builds: [this.#past(workspace.latest_build)],
      hasHistory: workspace.latest_build.build_number === 1,
      hasValues: false,
    };
  }

  #past(build: WorkspaceBuild): PastBuild {
    const { status, canceled_at: cancelledAt, completed_at: completedAt } = build.job;
    const ending = status === "succeeded" ? "succeeded" : cancelledAt ? "cancelled" : "failed";
    const [major = 0, minor = 0] = this.subject.release.match(/\d+/g)?.map(Number) ?? [];
    const recordsReasons = major !== 2 || minor >= FIRST_WITH_REASONS;
    return {
      id: build.id,
      versionId: build.template_version_id,
      transition: build.transition,
      ending: isOver(build) ? ending : "underWay",
      initiatorId: build.initiator_id,
      hasOurReason: build.reason === (recordsReasons ? "cli" : "initiator"),
      createdMs: Date.parse(build.created_at),
      completedMs: completedAt ? Date.parse(completedAt) : undefined,
    };
  }

  /** The builds before a given one never change. */
  async #addHistory(seen: RolloutWorkspace, { id, latest_build: latest }: Workspace, limit: number) {
    const earlier = await cached(this.#histories, `${latest.id} ${limit}`, async () => {
      const builds = await this.#limit(() => this.deployment.client.workspaces.builds(id, limit));
      return (builds ?? []).filter((it) => it.build_number < latest.build_number).map((it) => this.#past(it));
    });
    seen.builds = [seen.builds[0]!, ...earlier.map((it) => ({ ...it }))];
    seen.hasHistory = true;
  }

  async #addValues(seen: RolloutWorkspace, workspace: Workspace): Promise<void> {
    const { target, version } = this.subject;
    const latest = workspace.latest_build;
    const held = await this.#fleet.valuesOf(latest);
    seen.builds[0]!.values = held ?? undefined;
    seen.hasValues = true;
    if (!held || latest.build_number === 1) return;

    const missing = target.parameters.filter((it) => !Object.hasOwn(held, it));
    await (this.#versionsRead ??= this.#observation.loadHistory());
    const own = this.#observation.versions.find(({ id }) => id === latest.template_version_id);
    const isGoingBack = !own || Date.parse(own.created_at) > Date.parse(version.created_at);
    if (missing.length === 0 && !isGoingBack) return;
    if (latest.build_number > RECENT_BUILDS) await this.#addHistory(seen, workspace, MANY_BUILDS);

    const visited = new Set([latest.template_version_id]);
    for (const build of seen.builds) {
      if (visited.has(build.versionId)) continue;
      visited.add(build.versionId);
      const parameters = await this.deployment.client.workspaces.parameters(build.versionId);
      if (build.versionId === version.id || parameters.some(({ name }) => missing.includes(name)))
        build.values = (await this.#fleet.valuesOf(build)) ?? undefined;
    }
  }

  async #addRisks(needs: { workspace: Workspace; seen: RolloutWorkspace; sent: Values }[]): Promise<void> {
    if (needs.length === 0) return;
    const { template, version } = this.subject;
    const judged = await this.#fleet.risksOf(
      needs.map(({ workspace }) => workspace),
      {
        template: viewOf(template),
        target: { versionId: version.id },
        sent: needs.map(({ seen, sent }) =>
          Object.keys(sent).length > 0 ? { ...seen.builds[0]!.values, ...sent } : undefined,
        ),
      },
    );
    needs.forEach(({ seen, sent }, at) => {
      const { risks, couldHave = [] } = judged[at]!;
      seen.judged = { sent, risks: [...risks, ...couldHave] };
    });
  }
}
