// Many templates in one run: all are checked first, and then built side by side.
import pLimit from "p-limit";
import { shareAcceptances } from "../../core/gate.js";
import { type Diagnostic, isError } from "../../core/index.js";
import { judge } from "../../core/strictness.js";
import type { Deployment } from "../deployment.js";
import { acceptancesOf } from "../own-file.js";
import { errorsOf } from "./diagnostics.js";
import {
  checkPush,
  type PlannedPush,
  type Proposal,
  publish,
  type Pushed,
  type PushOptions,
} from "./push.js";

const PARALLEL_CHECKS = 16;
/** Coder queues the builds itself. This only bounds how many are polled. */
const PARALLEL_BUILDS = 64;

export interface Candidate {
  name: string;
  /** Absent if it has errors. */
  proposal?: Proposal;
  errors: readonly Diagnostic[];
}

export interface CheckedTemplate {
  name: string;
  /** Absent if it must not be published. */
  planned?: PlannedPush;
  /** Why not, with the warnings beside the errors. */
  errors: readonly Diagnostic[];
  /** Its plan, if it is the gate or a check that refuses it. */
  refused?: PlannedPush;
}

export interface CheckedTemplates {
  templates: CheckedTemplate[];
  /** Those that concern no one template. */
  diagnostics: Diagnostic[];
}

/** Writes nothing. Each template keeps only the acceptances that no other one has a claim to. */
export async function checkPushes(
  deployment: Deployment,
  candidates: readonly Candidate[],
  options: PushOptions & { accept?: readonly string[] },
): Promise<CheckedTemplates> {
  const limit = pLimit(PARALLEL_CHECKS);
  const check = async ({ name, proposal, errors }: Candidate, accept: readonly string[]) => {
    if (!proposal) return { name, errors };
    const own = {
      ...proposal,
      entry: { ...proposal.entry, accept: acceptancesOf(proposal.ownFile, accept) },
    };
    const terms = { ...options, isOneOfSeveral: candidates.length > 1 };
    try {
      return { name, errors, planned: await checkPush(deployment, name, own, terms) };
    } catch (error) {
      return { name, errors: errorsOf(error) };
    }
  };
  const given = options.accept ?? [];
  let templates: CheckedTemplate[] = await limit.map(candidates, (it) => check(it, given));
  if (given.length === 0 || candidates.length === 1)
    return { templates: templates.map(settled), diagnostics: [] };

  const used = templates.map(({ planned }) => planned?.impact?.used ?? []);
  const shared = shareAcceptances({ accept: given, used });
  templates = await limit.map(templates, async (checked, at) => {
    const isOwn = (it: string) => used[at]!.includes(it) || !used.flat().includes(it);
    const own = shared.accept.filter(isOwn);
    const isAffected = own.length < given.length && checked.planned?.impact;
    return isAffected ? check(candidates[at]!, own) : checked;
  });
  return { templates: templates.map(settled), diagnostics: judge(shared.diagnostics, options) };
}

function settled(checked: CheckedTemplate): CheckedTemplate {
  const diagnostics = checked.planned?.diagnostics ?? [];
  return diagnostics.some(isError)
    ? { name: checked.name, errors: diagnostics, refused: checked.planned }
    : checked;
}

/** `done` is told of each as it ends. One template's failure does not stop the others. */
export async function publishAll(
  deployment: Deployment,
  templates: readonly CheckedTemplate[],
  done: (template: CheckedTemplate, pushed: Pushed) => void,
): Promise<void> {
  await pLimit(PARALLEL_BUILDS).map(templates, async (template) => {
    if (template.planned) done(template, await publish(deployment, template.planned));
  });
}
