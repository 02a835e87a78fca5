// Our outcomes beside real Terraform's plans. run.ts does the same for any number of pairs.
import { beforeAll, expect, test } from "vitest";
import { answersTo, describe, judge, truthOf } from "./oracle.js";
import { EDIT_NAMES, pairOf } from "./pairs.js";
import { type Answer, askAlone, needsOwnRun } from "./terraform.js";

const pairs = Array.from({ length: 50 }, (_, at) => pairOf(1 + at));
let answers: Answer[];

beforeAll(async () => void (answers = await answersTo(pairs)));

test("no outcome is wrong, and few are doubts", () => {
  const verdicts = pairs.map((pair, at) => judge(pair, answers[at]!));
  expect(verdicts.filter((it) => it.grade === "wrong").map(describe)).toEqual([]);
  expect(verdicts.filter((it) => it.grade === "doubt").length).toBeLessThanOrEqual(pairs.length / 10);
});

test.for(["fine", "loses-data", "stuck"])("a pair that is %s among others is so alone", async (truth) => {
  const at = pairs.findIndex((pair, at) => !needsOwnRun(pair) && truthOf(answers[at]!) === truth);
  const alone = await askAlone(pairs[at]!);
  expect([truthOf(alone), alone.deleted]).toEqual([truth, answers[at]!.deleted]);
});

test("a few hundred seeds make every edit", () => {
  const made = new Set(Array.from({ length: 400 }, (_, seed) => pairOf(seed).edits).flat());
  expect(EDIT_NAMES.filter((name) => !made.has(name))).toEqual([]);
});
