// Reviews many templates, against Coder or against another checkout. It writes nothing.
import pLimit from "p-limit";
import { shareAcceptances } from "../../../core/gate.js";
import { type Diagnostic, DiagnosticError } from "../../../core/index.js";
import { shareSecrets } from "../../../core/secrets.js";
import { judge, type Strictness } from "../../../core/strictness.js";
import type { Deployment } from "../../deployment.js";
import type { RemoteModules } from "../../modules/index.js";
import { withUnusedNamed } from "./acceptances.js";
import { conclude, type Findings, type Reviewed, type Terms, worstFirst } from "./reviewed.js";
import { snapshotsOf, type Subject } from "./subject.js";
import { compareWithBase, keyOf, removal } from "./with-base.js";
import { compareWithCoder } from "./with-coder.js";

export { reportOf } from "./report.js";
export type { Reviewed, Subject };

const PARALLEL_TEMPLATES = 16;

export interface ReviewOptions extends Strictness {
  /** For all the templates together. One that fits several counts for none. */
  accept?: readonly string[];
}

export interface Review {
  /** Worst first. */
  templates: Reviewed[];
  /** Those that concern no one template. */
  diagnostics: Diagnostic[];
}

type Compare = (subject: Subject, terms: Terms) => Promise<Findings>;

export function reviewWithCoder(
  deployment: Deployment,
  subjects: readonly Subject[],
  options: ReviewOptions,
): Promise<Review> {
  shareSecrets(snapshotsOf(subjects));
  return review(subjects, options, (subject, terms) => compareWithCoder(deployment, subject, terms));
}

export async function reviewWithBase(
  subjects: readonly Subject[],
  bases: readonly Subject[],
  modules: RemoteModules,
  options: ReviewOptions,
): Promise<Review> {
  shareSecrets(snapshotsOf([...subjects, ...bases]));
  const earlier = new Map(bases.map((base) => [keyOf(base), base]));
  const kept = new Set(subjects.map(keyOf));
  const removed = bases.filter((base) => !kept.has(keyOf(base))).map(removal);
  const { templates, diagnostics } = await review(subjects, options, (subject, terms) =>
    compareWithBase(subject, earlier.get(keyOf(subject)), modules, terms),
  );
  return { templates: worstFirst([...templates, ...removed]), diagnostics };
}

/** One template's failure stops no other. */
async function review(
  subjects: readonly Subject[],
  options: ReviewOptions,
  compare: Compare,
): Promise<Review> {
  const limit = pLimit(PARALLEL_TEMPLATES);
  const isOneOfSeveral = subjects.length > 1;
  const find = async (subject: Subject, accept: readonly string[]): Promise<Findings> => {
    try {
      const findings = await compare(subject, { accept, isOneOfSeveral });
      return withUnusedNamed(subject, findings, isOneOfSeveral ? [] : accept);
    } catch (error) {
      if (error instanceof DiagnosticError) return { diagnostics: [...error.diagnostics] };
      throw error;
    }
  };
  const { accept = [] } = options;
  const first = await limit.map(subjects, (subject) => find(subject, accept));

  const used = first.map((findings) => findings.used ?? []);
  const shared = isOneOfSeveral ? shareAcceptances({ accept, used }) : { accept, diagnostics: [] };
  const isDisputed = (given: string) => accept.includes(given) && !shared.accept.includes(given);
  const templates = await limit.map(subjects, async (subject, at) =>
    conclude(subject, used[at]!.some(isDisputed) ? await find(subject, shared.accept) : first[at]!),
  );
  return { templates: worstFirst(templates), diagnostics: judge(shared.diagnostics, options) };
}
