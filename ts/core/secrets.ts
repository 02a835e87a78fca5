// Keeping secrets out of what is shown or stored. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import type { Contents, Shown, Snapshot } from "../../pkg/core.js";
import { call } from "./call.js";
import { withTextsEdited } from "./texts.js";

/** @param other What it is compared with. What is secret there is hidden here too. */
export function show(snapshot: Snapshot, other?: Snapshot): Shown {
  return call(wasm.show, { snapshot, other });
}

/** Every secret that its files hold or that it is given. */
export function secretValues(snapshot: Snapshot): string[] {
  return call(wasm.secretValues, snapshot);
}

export function secretsOf(snapshots: readonly (Snapshot | undefined)[]): string[] {
  return [...new Set(snapshots.flatMap((it) => (it ? secretValues(it) : [])))];
}

const ofRun = new Set<string>();

/** From now on, {@link withoutSecrets} hides their secrets. */
export function noteSecrets(snapshots: readonly Snapshot[]): string[] {
  const secrets = secretsOf(snapshots);
  for (const secret of secrets) ofRun.add(secret);
  return secrets;
}

/**
 * A secret of a run is a secret everywhere in it. This tells the contents of each snapshot about those of
 * the others, so that they are hidden wherever it is shown.
 */
export function shareSecrets(snapshots: readonly Snapshot[]): void {
  const all = noteSecrets(snapshots);
  if (all.length > 0) for (const { contents } of snapshots) contents.otherSecrets = all;
}

/** Text from elsewhere, without what it repeats of these secrets. */
export function screen(values: string[], text: string): string {
  return values.length > 0 ? call(wasm.screen, { values, text }) : text;
}

/** The texts, without what they repeat of any template's secrets. A template has one side or two. */
export function screenForRun(templates: Snapshot[][], texts: string[]): string[] {
  return call(wasm.screenForRun, { templates, texts });
}

/**
 * A copy of plain data, without what its texts repeat of the secrets, as the name of a file may.
 * @param secrets By default, those that this process has noted.
 */
export function withoutSecrets<T>(data: T, secrets: string[] = [...ofRun]): T {
  if (secrets.length === 0) return data;
  return withTextsEdited(data, (texts) => call(wasm.screenSentences, [secrets, texts]));
}

/** Each secret that its root tfvars files set, also where a later file overrides it. */
export function secretsInValueFiles(contents: Contents): wasm.SecretInFile[] {
  return contents.valueFiles.length > 0 ? call(wasm.secretsInValueFiles, contents) : [];
}

/** If its tfvars files hold a secret, a digest of all the rest. */
export function digestWithoutSecrets(contents: Contents): string | null {
  return contents.valueFiles.length > 0 ? call(wasm.digestWithoutSecrets, contents) : null;
}
