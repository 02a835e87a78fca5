// Planning, for the engine and the constructs. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import type { Contents, Diagnostic, Need, Observed, Summary } from "../../pkg/core.js";
import "./index.js";

export type {
  Access,
  AccessList,
  Action,
  Desired,
  DesiredAcl,
  Entry,
  Grant,
  Head,
  Need,
  Observed,
  ObservedVersion,
  Plan,
  PlannedVersion,
  Principal,
  Progress,
  Remembered,
  Rollout,
  RolloutPlan,
  Step,
  StoredVariable,
  Summary,
} from "../../pkg/core.js";

/** A plan, or what must be observed before there can be one. */
export type Answer<T> = { plan: T } | { need: Need };

/** A template's props in camelCase, with every value that is still unknown left out. */
export interface TemplateConfig {
  readonly [prop: string]: unknown;
  /** An entry whose `id` or `name` was left out as unknown says so with `unknown: true`. */
  readonly acl?: { readonly users?: readonly object[]; readonly groups?: readonly object[] };
  readonly versions?: readonly {
    /** The names of the source props that are set. */
    readonly sources: readonly string[];
    readonly name?: string;
    readonly message?: string;
    readonly active?: boolean;
  }[];
}

// Half a surrogate pair is no character, and Rust has no way to hold one.
const json = (value: unknown): string =>
  JSON.stringify(value, (_, item: unknown) => (typeof item === "string" ? item.toWellFormed() : item));

/** Every problem that can be found without a server. */
export function checkTemplate(config: TemplateConfig): Diagnostic[] {
  return JSON.parse(wasm.checkTemplate(json(config))) as Diagnostic[];
}

export function planTemplate(request: wasm.PlanRequest): Answer<wasm.Plan> {
  return JSON.parse(wasm.planTemplate(json(request))) as Answer<wasm.Plan>;
}

export function planRollout(rollout: wasm.Rollout, observed: Observed): Answer<wasm.RolloutPlan> {
  return JSON.parse(wasm.planRollout(json(rollout), json(observed))) as Answer<wasm.RolloutPlan>;
}

/** The memory to store once an apply has got as far as `progress`. */
export function remember(plan: wasm.Plan, progress: wasm.Progress): string {
  return wasm.remember(plan.draft, json(progress));
}

/** What a plan needs to know of contents. */
export function summarize({ contentHash, files, module, values }: Contents): Summary {
  const manifest = files.map((file) => [file.path, `${file.executable ? 755 : 644} ${file.sha256}`] as const);
  return { contentHash, manifest: Object.fromEntries(manifest), module, values };
}
