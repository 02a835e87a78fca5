// What an update would do to each of a template's workspaces, judged from the state that it has.
import pLimit from "p-limit";
import type { Workspace, WorkspaceBuild } from "../../client/index.js";
import type { Risk } from "../../core/impact.js";
import type { Deployment } from "../deployment.js";
import type { Observation } from "../observation.js";
import { cached, groupBy } from "./maps.js";
import { type Destination, Updates, type Values } from "./updates.js";

const PARALLEL_REQUESTS = 16;
/** Nearly every workspace has a success among so many of its latest builds. */
const RECENT_BUILDS = 10;

export interface Judged {
  risks: Risk[];
  /** Set if its builds, values or files cannot be read: the risks that it could have. */
  couldHave?: Risk[];
}

export interface FleetQuestion extends Destination {
  /** For each workspace, all the values that its update carries. By default, those of its latest build. */
  sent?: readonly (Values | undefined)[];
}

/** A build that a workspace's state may have come from. */
interface Origin {
  /** The workspace's place in the question. */
  at: number;
  build: WorkspaceBuild;
  latest: WorkspaceBuild;
  sent?: Values;
}

/** It remembers all that cannot change, so asking again costs only what has. */
export class Fleet {
  readonly updates: Updates;
  readonly #limit = pLimit(PARALLEL_REQUESTS);
  readonly #origins = new Map<string, Promise<WorkspaceBuild[] | null>>();
  readonly #values = new Map<string, Promise<Values | null>>();
  #valuesRead = 0;

  constructor(
    private readonly deployment: Deployment,
    private readonly observation: Observation,
  ) {
    this.updates = new Updates(deployment, observation);
  }

  /** The risks of the change from the active version, for any workspace. */
  async risksOfChange(destination: Destination): Promise<Risk[]> {
    const { activeVersionId } = destination.template;
    if (destination.target.versionId === activeVersionId) return [];
    return (await this.updates.from(activeVersionId, destination)).any.risks;
  }

  /** One for each workspace. */
  async risksOf(workspaces: readonly Workspace[], question: FleetQuestion): Promise<Judged[]> {
    const histories = await Promise.all(workspaces.map((it) => this.originsOf(it)));
    const origins = workspaces.flatMap(({ latest_build: latest }, at) =>
      (histories[at] ?? [latest]).map((build) => ({ at, build, latest, sent: question.sent?.[at] })),
    );
    const byVersion = groupBy(origins, (it) => it.build.template_version_id);
    const isAtHand = (id: string) => this.observation.versions.some((it) => it.id === id);
    if (byVersion.size > 1 && ![...byVersion.keys()].every(isAtHand)) await this.observation.loadHistory();

    const found = await Promise.all([...byVersion].map(([id, same]) => this.#judge(id, same, question)));
    const parts: Judged[][] = workspaces.map(() => []);
    [...byVersion.values()].forEach((same, version) => {
      same.forEach(({ at }, place) => parts[at]!.push(found[version]![place]!));
    });
    const ofChange = histories.includes(null) ? await this.risksOfChange(question) : [];
    return parts.map((own, at) => merged(histories[at] ? own : [...own, { risks: [], couldHave: ofChange }]));
  }

  /**
   * A build starts from a copy of the previous one's state, so after a build that has not succeeded the
   * state may hold something of it, and of each earlier one back to the last success. Newest first, and
   * null if they cannot be read.
   */
  originsOf({ id, latest_build: latest }: Workspace): Promise<WorkspaceBuild[] | null> {
    if (hasSucceeded(latest) || latest.build_number === 1) return Promise.resolve([latest]);
    const read = async (limit?: number): Promise<WorkspaceBuild[] | null> => {
      const builds = await this.#limit(() => this.deployment.client.workspaces.builds(id, limit));
      if (!builds) return null;
      const earlier = builds.filter((it) => it.build_number < latest.build_number);
      const success = earlier.findIndex(hasSucceeded);
      if (success >= 0) return [latest, ...earlier.slice(0, success + 1)];
      return builds.length === limit ? read() : [latest, ...earlier];
    };
    return cached(this.#origins, `${latest.id} ${latest.job.status}`, () => read(RECENT_BUILDS));
  }

  /** Null if they cannot be read. */
  valuesOf({ id }: { id: string }): Promise<Values | null> {
    return cached(this.#values, id, async () => {
      const values = await this.#limit(() => this.deployment.client.workspaces.values(id));
      this.deployment.progress?.("Reading workspaces", ++this.#valuesRead, this.#values.size);
      const sorted = values?.sort((a, b) => (a.name < b.name ? -1 : 1));
      return sorted ? Object.fromEntries(sorted.map(({ name, value }) => [name, value])) : null;
    });
  }

  /** The origins are all on one version. */
  async #judge(versionId: string, origins: Origin[], destination: Destination): Promise<Judged[]> {
    const carriesOthers = ({ build, latest, sent }: Origin) => !!sent || build.id !== latest.id;
    const isThere = destination.target.versionId === versionId;
    if (isThere && !origins.some(carriesOthers)) return origins.map(() => ({ risks: [] }));

    const assessment = await this.updates.from(versionId, destination);
    const { risks, dependsOnValues } = assessment.any;
    if (!assessment.isReadable) {
      const couldHave = await this.risksOfChange(destination);
      return origins.map(() => ({ risks, couldHave }));
    }
    const judged: Judged[] = origins.map(() => ({ risks: isThere ? [] : risks }));
    const open = [...origins.entries()].filter(
      ([, it]) => carriesOthers(it) || (dependsOnValues && !isThere),
    );
    const values = await Promise.all(
      open.map(async ([, { build, latest, sent }]) => ({
        had: await this.valuesOf(build),
        sent: sent ?? (build.id === latest.id ? null : await this.valuesOf(latest)),
      })),
    );
    assessment.risksFor(values).forEach((own, place) => {
      judged[open[place]![0]] = values[place]!.had ? { risks: own } : { risks: own, couldHave: risks };
    });
    return judged;
  }
}

export function hasSucceeded({ job }: WorkspaceBuild): boolean {
  return job.status === "succeeded";
}

function merged(parts: Judged[]): Judged {
  if (parts.length === 1) return parts[0]!;
  const distinct = (risks: Risk[]) => [...new Map(risks.map((it) => [JSON.stringify(it), it])).values()];
  const unread = parts.filter((it) => it.couldHave);
  return {
    risks: distinct(parts.flatMap((it) => it.risks)),
    couldHave: unread.length > 0 ? distinct(unread.flatMap((it) => it.couldHave ?? [])) : undefined,
  };
}
