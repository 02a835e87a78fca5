// Reads a template's own file, and holds it to the schema that editors get.
import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import schema from "../../../cdktf-coder.schema.json";
import { parseDuration } from "../../core/durations.js";
import { type Diagnostic, DiagnosticError, failure, isError } from "../../core/index.js";
import { OWN_FILE, OWN_FILE_NAMES } from "../../core/own-file.js";
import { checkTemplate } from "../../core/plan.js";
import { checkRolloutOptions } from "../../core/rollout.js";
import { checkStrictness } from "../../core/strictness.js";
import { wordsFor } from "../../core/words.js";
import { findProject, within } from "../../engine/disk.js";
import type { OwnFile } from "../../engine/own-file.js";
import { systemReason } from "../../engine/sources.js";
import { YamlFile, type YamlKind } from "../yaml-file.js";
import { SchemaReader } from "./schema.js";

const KIND: YamlKind = {
  title: "the template's own file",
  code: "invalid-own-file",
  maxBytes: 64 * 1024,
  // The schema's reader knows which key may be repeated.
  schema: { uniqueKeys: false },
  slips: [[/^ *\w+ *=/m, "is written as name = value", "Write `name: value`."]],
};

/** Near misses too, since a file that is passed over would let a version go live untested. */
export function mayBeOwnFile(name: string): boolean {
  return /^\.?cdktf[-_]coder\.ya?ml(\.txt)?$/i.test(name);
}

interface Written extends Omit<OwnFile, "path" | "accept" | "test"> {
  accept?: string[];
  test?: (OwnFile["test"] & { timeout?: string }) | boolean;
}

/**
 * Undefined if the folder has none. Throws with the line of each fault.
 *
 * @param project What a link must stay inside, as for the template's other files.
 */
export function readOwnFile(folder: string, { project }: { project?: string } = {}): OwnFile | undefined {
  const path = findIn(folder, project);
  if (path === undefined) return undefined;
  const file = new YamlFile(path, KIND);
  const reader = new SchemaReader(file);
  const written = (reader.read(file.document.contents, schema) ?? {}) as Written;
  if (reader.diagnostics.length > 0) throw file.slip() ?? new DiagnosticError(reader.diagnostics);

  const faults = checkValues(written).map(({ attribute = "", ...fault }) => ({
    ...fault,
    location: file.placeOf(reader.offsets.get(attribute)),
  }));
  if (faults.length > 0) throw new DiagnosticError(faults);
  const { accept = [], test, ...rest } = written;
  return {
    ...rest,
    path,
    accept: accept.map((text, at) => ({
      text: text.trim(),
      line: file.lineOf(reader.offsets.get(`accept.${at}`)!),
    })),
    test: testOf(test),
  };
}

function testOf(written: Written["test"]): OwnFile["test"] {
  if (!written) return undefined;
  const { timeout, ...test } = written === true ? {} : written;
  return timeout === undefined ? test : { ...test, timeoutMs: parseDuration(timeout) ?? undefined };
}

function findIn(folder: string, project: string | undefined): string | undefined {
  try {
    const names = readdirSync(folder).filter(mayBeOwnFile);
    const [path, other] = names.sort().map((name) => join(folder, name));
    if (path === undefined) return undefined;
    const refused = (summary: string, fix: string) =>
      failure(KIND.code, `${JSON.stringify(path)} ${summary}`, fix);
    if (other !== undefined) throw refused(`has ${names[1]} beside it`, `Keep one, as ${OWN_FILE}.`);
    if (!OWN_FILE_NAMES.includes(names[0]!)) throw refused("is misnamed", `Rename it to ${OWN_FILE}.`);
    if (!statSync(path).isFile()) throw refused("is not a file", "Remove it.");
    // It may come from a pull request, and its keys are repeated in the review.
    if (within(findProject(realpathSync.native(folder), project), realpathSync.native(path)) === undefined)
      throw refused("is a link that leads out of the project", "Move its target inside.");
    return path;
  } catch (error) {
    if (error instanceof DiagnosticError) throw error;
    throw failure(
      "unreadable",
      `Cannot read ${JSON.stringify(join(folder, OWN_FILE))}: ${systemReason(error)}`,
    );
  }
}

/** The core's rules for the props of the same names. Each error has its key's path as its attribute. */
function checkValues({ test, rollout = {}, organization }: Written): Diagnostic[] {
  const ofTest = checkTemplate({
    versions: [{ sources: ["directory"], test: typeof test === "object" ? test : {} }],
  }).map((it) => ({
    ...it,
    summary: it.summary.replace(wordsFor("testTimeout"), "test.timeoutMs"),
    attribute: it.attribute?.replace("versions.0.", ""),
  }));
  const ofRollout = [...checkRolloutOptions(rollout), ...checkStrictness(rollout)].map((it) => ({
    ...it,
    attribute: `rollout.${it.attribute}`,
  }));
  const isEmpty = {
    organization: organization?.trim() === "",
    "rollout.search": rollout.search?.trim() === "",
  };
  const ofTexts = Object.entries(isEmpty).flatMap(([key, isSo]) =>
    isSo
      ? failure("invalid-setting", `${key} is empty`, "Give it a value, or remove it.", key).diagnostics
      : [],
  );
  return [...ofTest, ...ofRollout, ...ofTexts].filter(isError);
}
