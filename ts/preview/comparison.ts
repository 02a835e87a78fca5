import type { Diff } from "../core/api.js";
import { compare as compareSnapshots } from "../core/snapshots.js";
import { templateOf, type Original, type Template } from "./model.js";
import type { ShownPlan } from "./session.js";

export interface Comparison {
  diff: Diff;
  before: Template;
  after: Template;
  plan?: ShownPlan;
  /** One side does not say which files are executable, and is taken to agree with the other. */
  borrowsModes?: boolean;
}

export function compare(before: Original, after: Original): Comparison {
  return {
    diff: compareSnapshots(before, after).diff,
    before: templateOf(before, after),
    after: templateOf(after, before, before),
    borrowsModes: before.lacksModes || after.lacksModes,
  };
}
