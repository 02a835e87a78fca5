// Reviews every template of a directory or a synthesized stack.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { withDeployment } from "../flags/login.js";
import type { ProposalOptions } from "../flags/proposal.js";
import { noTemplates } from "../repository.js";
import { type Reviewed, reviewWithBase, reviewWithCoder } from "./reviewing.js";
import { readSubjects, type Subject } from "./subjects.js";

export interface ToReview {
  subjects: Subject[];
  /** Those of another checkout. Without them, the comparison is with Coder. */
  bases?: Subject[];
}

export async function readReview(
  path: string,
  base: string | undefined,
  options: ProposalOptions,
): Promise<ToReview> {
  const subjects = await readSubjects(path, options);
  // The change may be the one that adds the directory.
  const isAdded = base !== undefined && !existsSync(base) && existsSync(dirname(base));
  const bases =
    base === undefined
      ? undefined
      : isAdded
        ? []
        : await readSubjects(base, { ...options, failOn: undefined, project: undefined });
  if (subjects.length === 0 && !bases?.length) throw noTemplates(path);
  return { subjects, bases };
}

export async function review({ subjects, bases }: ToReview, options: ProposalOptions): Promise<Reviewed[]> {
  // A stack may come from a pull request, so the token never goes to an address that it names.
  return bases
    ? reviewWithBase(subjects, bases)
    : withDeployment(options, (deployment) => reviewWithCoder(deployment, subjects));
}
