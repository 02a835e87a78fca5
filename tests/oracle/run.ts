// The oracle at any size: node --import tsx tests/oracle/run.ts --pairs 2000 --cache FOLDER --out FOLDER
import { join } from "node:path";
import { parseArgs } from "node:util";
import { writeFiles } from "../support/terraform.js";
import { answersTo, cachedAnswer, describe, judge, truthOf } from "./oracle.js";
import { pairOf } from "./pairs.js";

const { values: flags } = parseArgs({
  options: {
    pairs: { type: "string", default: "2000" },
    "first-seed": { type: "string", default: "1" },
    /** Keeps Terraform's answers, so that a later run only judges. */
    cache: { type: "string" },
    /** Leaves out the pairs that the cache has no answer to. */
    "cached-only": { type: "boolean" },
    /** Gets both sides of each pair that is not right. */
    out: { type: "string" },
  },
});

const all = Array.from({ length: Number(flags.pairs) }, (_, at) => pairOf(Number(flags["first-seed"]) + at));
const pairs = all.filter((pair) => !flags["cached-only"] || cachedAnswer(pair, flags.cache));
const answers = await answersTo(pairs, flags.cache);
const verdicts = pairs.map((pair, at) => judge(pair, answers[at]!));
const graded = (grade: string) => verdicts.filter((it) => it.grade === grade);

for (const verdict of [...graded("doubt"), ...graded("wrong")]) {
  console.log(verdict.grade, describe(verdict));
  for (const side of flags.out ? (["old", "new"] as const) : []) {
    const { files, values } = verdict.pair[side];
    const folder = join(flags.out!, String(verdict.pair.seed), side);
    writeFiles(folder, { ...files, "terraform.tfvars.json": JSON.stringify(values) });
  }
}
const count = (truth: string) => answers.filter((it) => truthOf(it) === truth).length;
console.log(`Terraform: ${count("fine")} keep all, ${count("loses-data")} delete, ${count("stuck")} fail`);
console.log(`${pairs.length} pairs: ${graded("wrong").length} wrong, ${graded("doubt").length} in doubt`);
process.exitCode = Number(graded("wrong").length > 0 || graded("doubt").length * 20 > pairs.length);
