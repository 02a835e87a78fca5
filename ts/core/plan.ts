// Planning, for the engine and the constructs. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import type { Contents, Diagnostic, Observed, Summary } from "../../pkg/core.js";
import { call } from "./call.js";
import "./index.js";

export type {
  Access,
  AccessList,
  Action,
  Activation,
  ActivationPlan,
  Answer,
  DeletionPolicy,
  Desired,
  DesiredAcl,
  Entry,
  Grant,
  VersionCommand,
  VersionCommandPlan,
  Need,
  Observed,
  ObservedVersion,
  ObservedWorkspace,
  OnDrift,
  Overlap,
  Plan,
  PlannedVersion,
  Policy,
  Principal,
  Progress,
  Remark,
  Remembered,
  Step,
  StoredVariable,
  Summary,
  TestResult,
  VersionStanding,
  VersionState,
} from "../../pkg/core.js";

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
    readonly whenBuilt?: wasm.WhenBuilt;
    readonly active?: boolean;
    readonly lineEndings?: string;
    readonly test?: { readonly timeout?: string; readonly timeoutMs?: number; readonly cover?: string };
  }[];
}

/** Every problem that can be found without a server. */
export function checkTemplate(config: TemplateConfig): Diagnostic[] {
  return call(wasm.checkTemplate, config);
}

export function planTemplate(request: wasm.PlanRequest): wasm.Answer<wasm.Plan> {
  return call(wasm.planTemplate, request);
}

export function planVersionCommand(
  wanted: wasm.VersionCommand,
  observed: Observed,
): wasm.Answer<wasm.VersionCommandPlan> {
  return call(wasm.planVersionCommand, { wanted, observed });
}

/** The version's message with a test's result in it, if that is another. */
export function recordTest(request: wasm.TestRecordRequest): wasm.Answer<string | null> {
  return call(wasm.recordTest, request);
}

/** What became of each version, oldest first. */
export function versionStates(observed: Observed): wasm.Answer<wasm.VersionStanding[]> {
  return call(wasm.versionStates, observed);
}

export function planActivation(request: wasm.ActivationRequest): wasm.Answer<wasm.ActivationPlan> {
  return call(wasm.planActivation, request);
}

/** What there is to say before a template goes. */
export function planDeletion(policy: wasm.DeletionPolicy, observed: Observed): wasm.Answer<Diagnostic[]> {
  return call(wasm.planDeletion, { policy, observed });
}

/** A version's message as it was given. */
export function withoutMark(message: string): string {
  return call(wasm.withoutMark, message);
}

/** A version's message with another text, and the same mark. */
export function reword(message: string, text: string): string {
  return call(wasm.reword, [message, text]);
}

/** The id of the version with this name or id, or else `active` or `latest`. Throws if there is none. */
export function lookUpVersion(wanted: string, observed: Observed): wasm.Answer<string> {
  return call(wasm.lookUpVersion, { wanted, observed });
}

/** The memory to store once an apply has got as far as `progress`. */
export function remember(plan: wasm.Plan, progress: wasm.Progress): string {
  return call(wasm.remember, { pending: plan.pendingMemory, progress });
}

/** What a plan needs to know of contents. */
export function summarize({ contentHash, files, module, values }: Contents): Summary {
  const manifest = files.map((file) => [file.path, `${file.executable ? 755 : 644} ${file.sha256}`] as const);
  return { contentHash, manifest: Object.fromEntries(manifest), module, values };
}
