// The words in which the core's messages say what to change. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import { beforeNextCall, call } from "./call.js";

export type Words = Partial<Record<wasm.Term, string>>;

/** The names of this API's own options and fields, which the constructs' props share. */
export const API_WORDS: Words = {
  include: "`include`",
  exclude: "`exclude`",
  executable: "`executable`",
  subdirectory: "`subdirectory`",
  sizeLimit: "`maxArchiveBytes`",
  sources: "directory, files, archiveFile and archiveBase64",
  entries: "versions",
  entry: "versions.{}",
  entryName: "versions.{}.name",
  entryMessage: "versions.{}.message",
  buildTimeout: "buildTimeoutMs",
  testTimeout: "test.timeoutMs",
  testParameters: "test.parameters",
  noUpgrade: "`upgrade: false`",
};

/** A front end calls this once, as it starts. Terms that are left out keep the words that they have. */
export function useWords(words: Words): void {
  beforeNextCall(() => wasm.useWords(words));
}

/** `subject` takes the place of `{}`, `{shell}` or `{quoted}`. */
export function wordsFor(term: wasm.Term, subject = ""): string {
  return call(wasm.wordsFor, [term, subject]);
}
