import type { Diff } from "../core/api.js";
import { compare as compareSnapshots } from "../core/snapshots.js";
import { templateOf, type Original, type Template } from "./model.js";

export interface Comparison {
  diff: Diff;
  before: Template;
  after: Template;
}

export function compare(before: Original, after: Original): Comparison {
  return {
    diff: compareSnapshots(before, after).diff,
    before: templateOf(before, after),
    after: templateOf(after, before),
  };
}
