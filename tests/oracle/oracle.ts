// Compares our outcome for each pair with Terraform's plan.
import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { diff, type Outcome, readFiles } from "../../ts/core/index.js";
import { writeFiles } from "../support/terraform.js";
import type { Pair } from "./pairs.js";
import { type Answer, askAlone, askTogether, needsOwnRun } from "./terraform.js";

/** Beyond this, Terraform's cost for each pair grows again. */
const PAIRS_IN_A_RUN = 25;

export interface Verdict {
  pair: Pair;
  answer: Answer;
  outcome: Outcome;
  risks: string[];
  grade: "right" | "doubt" | "wrong";
}

const keyOf = (pair: Pair) => hash("sha256", JSON.stringify([pair.old, pair.new]));

export function cachedAnswer(pair: Pair, cache: string | undefined): Answer | undefined {
  const path = cache && join(cache, "answers", keyOf(pair));
  return path && existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
}

/** `cache` is a folder that keeps the answers between runs. */
export async function answersTo(pairs: Pair[], cache?: string): Promise<Answer[]> {
  const answers = new Map(pairs.map((pair) => [pair, cachedAnswer(pair, cache)]));
  const keep = (pair: Pair, answer: Answer) => {
    answers.set(pair, answer);
    if (cache) writeFiles(cache, { [`answers/${keyOf(pair)}`]: JSON.stringify(answer) });
  };
  const open = pairs.filter((pair) => !answers.get(pair));
  const shared = open.filter((pair) => !needsOwnRun(pair));
  for (let at = 0; at < shared.length; at += PAIRS_IN_A_RUN) {
    for (const [pair, answer] of await askTogether(shared.slice(at, at + PAIRS_IN_A_RUN))) keep(pair, answer);
  }
  for (const pair of open.filter(needsOwnRun)) keep(pair, await askAlone(pair));
  return pairs.map((pair) => answers.get(pair)!);
}

export function truthOf({ error, deleted }: Answer): Outcome {
  if (error) return "stuck";
  return deleted.length > 0 ? "loses-data" : "fine";
}

export function judge(pair: Pair, answer: Answer): Verdict {
  const values = { beforeValues: pair.old.values, afterValues: pair.new.values };
  const { risks } = diff(readFiles(pair.old.files), readFiles(pair.new.files), values);
  const outcome = risks[0]?.outcome ?? "fine";
  const isDoubt = outcome === "may-lose-data" || outcome === "unknown";
  // `unknown` promises that no data is at stake.
  const hidesLoss = outcome === "unknown" && truthOf(answer) === "loses-data";
  const grade = outcome === truthOf(answer) ? "right" : isDoubt && !hidesLoss ? "doubt" : "wrong";
  return { pair, answer, outcome, grade, risks: risks.map((it) => `${it.id}: ${it.summary}`) };
}

export function describe({ pair, answer, outcome, risks }: Verdict): string {
  const did = answer.error ? `fails (${answer.error})` : `deletes ${answer.deleted.join(", ") || "nothing"}`;
  return `seed ${pair.seed} [${pair.edits.join("; ")}]: Terraform ${did}; we say ${outcome}. ${risks[0] ?? ""}`;
}
