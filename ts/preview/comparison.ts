import type { Diff } from "../core/api.js";
import { diffSides } from "../core/sides.js";
import { templateOf, type Original, type Template } from "./model.js";

export interface Comparison {
  diff: Diff;
  before: Template;
  after: Template;
}

export function compare(before: Original, after: Original): Comparison {
  return {
    diff: diffSides(before, after),
    before: templateOf(before, after),
    after: templateOf(after, before),
  };
}
