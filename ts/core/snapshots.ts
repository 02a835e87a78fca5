// Comparing when either side may be a version in Coder. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import type { Comparison, Contents, Snapshot, StoredVariable } from "../../pkg/core.js";
import { call } from "./call.js";

export type { Snapshot, StoredVariable };
export type StoredSnapshot = Snapshot & Required<Pick<Snapshot, "given" | "stored">>;

/** A version in Coder. It is given the values that are not mere defaults, with a mask for each secret. */
export function storedSnapshot(contents: Contents, stored: StoredVariable[]): StoredSnapshot {
  return { contents, stored, given: Object.fromEntries(call(wasm.storedValues, stored)) };
}

/** What a template that does not exist yet has. */
export function emptySnapshot(): StoredSnapshot {
  const module = {
    variables: [],
    workspaceTags: [],
    parameters: [],
    providers: [],
    moduleCalls: [],
    complete: true,
  };
  const lists = { files: [], valueFiles: [], excluded: [], adjusted: [], values: [], diagnostics: [] };
  return storedSnapshot({ format: "tar", contentHash: "", packedBytes: 0, module, ...lists }, []);
}

/** Takes `before` for the active version, and `after` for what is proposed in its place. */
export function compare(before: Snapshot, after: Snapshot, filter: wasm.WorkspaceFilter = {}): Comparison {
  return call(wasm.compare, { before, after, filter });
}

/** {@link compare} for a caller that has the risks already. It evaluates nothing. */
export function compareWithoutRisks(before: Snapshot, after: Snapshot): wasm.Diff {
  return call(wasm.compareWithoutRisks, [before, after]);
}

/** What a push of `after` would say of its values, onto `before` or onto no template. */
export function checkValues(after: Snapshot, before?: Snapshot): wasm.Diagnostic[] {
  return call(wasm.checkValues, { after, before });
}

export type { Field, Form, Lifetime, Question, Sides, Tried } from "../../pkg/core.js";

/** A new workspace with these answers and, on the earlier side, what `diff --parameter` finds for it. */
export function tryWorkspace(sides: wasm.Sides, question: wasm.Question): wasm.Tried {
  return call(wasm.tryWorkspace, [sides, question]);
}
