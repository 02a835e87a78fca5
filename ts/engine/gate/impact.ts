// Whom a version would hurt, and what the core makes of that.
import type { Workspace } from "../../client/index.js";
import { judgeHarm, type Stakes, type WorkspaceGroup } from "../../core/gate.js";
import type { Outcome, Risk } from "../../core/impact.js";
import type { Diagnostic } from "../../core/index.js";
import type { Strictness } from "../../core/strictness.js";
import { isTestWorkspace } from "../testing/names.js";
import { type Listing, unread } from "../workspaces/listing.js";
import type { Fleet, Judged } from "./fleet.js";
import { groupBy } from "./maps.js";
import type { Destination } from "./updates.js";

export interface Question extends Destination {
  stakes: Stakes;
  /** The risks that are meant. */
  accept?: readonly string[];
  strictness?: Strictness[];
  /** The run has other templates, so a message gives an acceptance for this one alone. */
  isOneOfSeveral?: boolean;
  isRollback?: boolean;
  isTested?: boolean;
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
  /** Worst first. `newCount` leaves out those to which an update to the active version does this already. */
  causes: { risk: Risk; isAccepted: boolean; newCount: number; workspaces: AffectedWorkspace[] }[];
  /** Why some or all are missing. */
  gaps: Diagnostic[];
  /** The given acceptances that fit a risk. */
  used: string[];
  /** The ids of the risks that they fit. */
  accepted: string[];
  /** Of the harm that the active version does not do already, and of what was not seen. They have been judged. */
  diagnostics: Diagnostic[];
}

interface Member extends Judged {
  workspace: Workspace;
  already: Risk[];
}

/** A prebuild is replaced instead of updated, and a test's workspace is deleted. */
export function isSomeones(workspace: Workspace): boolean {
  return !workspace.is_prebuild && !isTestWorkspace(workspace);
}

/** A request that fails becomes a gap, unless the change itself cannot be judged for an activation. */
export async function measureImpact(fleet: Fleet, listing: Listing, question: Question): Promise<Impact> {
  const { template, stakes, accept = [], strictness = [] } = question;
  const workspaces = listing.workspaces?.filter(isSomeones);
  const gaps = [...listing.gaps];
  const asGap = (error: unknown) => void gaps.push(unread(error));
  const members = workspaces && (await judgeEach(fleet, workspaces, question).catch(asGap));

  let risks: Risk[] = [];
  if (gaps.length > 0 || accept.length > 0) {
    const ofChange = fleet.risksOfChange(question);
    const mustKnow = stakes === "planned" || stakes === "activation";
    risks = (await (mustKnow ? ofChange : ofChange.catch(asGap))) ?? [];
  }
  const groups = grouped(members ?? [], (it) => it.risks);
  const unreadable = grouped(members?.filter((it) => it.couldHave) ?? [], (it) => it.couldHave ?? []);
  const verdict = judgeHarm({
    stakes,
    risks,
    workspaces: {
      groups: groups.map(({ group }) => group),
      unread: unreadable.map(({ group }) => group),
      gaps,
    },
    accept,
    strictness,
    template: template.settings.name ?? "",
    isOneOfSeveral: question.isOneOfSeveral ?? false,
    isRollback: question.isRollback ?? false,
    isTested: question.isTested ?? false,
    requiresActiveVersion: template.settings.requireActiveVersion ?? false,
  });

  const described = groups.map(({ same }, at) => same.map((it) => describe(it, verdict.outcomes[at]!)));
  const { worst, used, accepted, diagnostics } = verdict;
  const causes = verdict.causes.map(({ risk, isAccepted, newCount, groups }) => ({
    risk,
    isAccepted,
    newCount,
    workspaces: groups.flatMap((at) => described[at]!),
  }));
  return { workspaces: members && described.flat(), worst, causes, gaps, used, accepted, diagnostics };
}

async function judgeEach(fleet: Fleet, workspaces: Workspace[], destination: Destination): Promise<Member[]> {
  const { template, target } = destination;
  const judged = await fleet.risksOf(workspaces, { template, target });
  const members = workspaces.map((workspace, at): Member => ({ ...judged[at]!, workspace, already: [] }));
  if (target.versionId === template.activeVersionId) return members;

  const atRisk = members.filter((it) => it.risks.length > 0 || it.couldHave?.length);
  const toActive = await fleet.risksOf(
    atRisk.map((it) => it.workspace),
    { template, target: { versionId: template.activeVersionId } },
  );
  atRisk.forEach((member, at) => {
    const { risks, couldHave = [] } = toActive[at]!;
    const { job, template_version_id: versionId } = member.workspace.latest_build;
    // Its data is still there, and it is this change that would let the update get as far as losing it.
    const wasSpared = versionId === template.activeVersionId && ["failed", "canceled"].includes(job.status);
    const isLoss = ({ outcome }: Risk) => outcome === "loses-data" || outcome === "may-lose-data";
    member.already = [...risks, ...couldHave].filter((risk) => !(wasSpared && isLoss(risk)));
  });
  return members;
}

function grouped(members: Member[], risksOf: (member: Member) => Risk[]) {
  const alike = groupBy(members, (it) => JSON.stringify([risksOf(it), it.already]));
  return [...alike.values()].map((same) => {
    const group: WorkspaceGroup = { count: same.length, risks: risksOf(same[0]!), already: same[0]!.already };
    return { same, group };
  });
}

function describe({ workspace, risks }: Member, outcome: Outcome): AffectedWorkspace {
  return {
    id: workspace.id,
    name: workspace.name,
    owner: workspace.owner_name,
    version: workspace.latest_build.template_version_name,
    outcome,
    reasons: [...new Set(risks.map(({ summary }) => summary))],
    riskIds: [...new Set(risks.map(({ id }) => id))],
    automaticUpdates: workspace.automatic_updates === "always",
    dormant: !!workspace.dormant_at,
  };
}
