import { diff, type Diff } from "../core/api.js";
import { templateOf, type Original, type Template } from "./model.js";

export interface Comparison {
  diff: Diff;
  before: Template;
  after: Template;
}

export function compare(before: Original, after: Original): Comparison {
  return {
    diff: diff(before.contents, after.contents, { beforeValues: before.values, afterValues: after.values }),
    before: templateOf(before, after),
    after: templateOf(after, before),
  };
}
