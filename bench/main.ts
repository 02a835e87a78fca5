// Runs the benchmarks that the arguments name, or all, and prints a Markdown table.
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { archives } from "./archives.js";
import { firstDeploy, largePlan, plans, synth } from "./deploys.js";
import { entryPoints } from "./entry-points.js";
import { gate, impact, risks } from "./impact.js";
import { modules } from "./modules.js";
import { preview } from "./preview.js";
import { rollout, status } from "./rollout.js";
import { besideCoder, newValue, pushAll, testOverhead } from "./pushes.js";

const BENCHMARKS = {
  archives,
  synth,
  plans,
  "large-plan": largePlan,
  risks,
  impact,
  gate,
  modules,
  rollout,
  status,
  test: testOverhead,
  "push-all": pushAll,
  "new-value": newValue,
  "beside-coder": besideCoder,
  preview,
  "first-deploy": firstDeploy,
  "entry-points": entryPoints,
};

// No figure depends on a registry.
process.env.CDKTF_CODER_OFFLINE = "1";

const wanted = process.argv.slice(2);
if (wanted.some((name) => !Object.hasOwn(BENCHMARKS, name))) {
  console.error(`The benchmarks are: ${Object.keys(BENCHMARKS).join(", ")}`);
  process.exit(2);
}

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}\n`);
console.log("| What | Measured | Target | Result |\n| --- | --- | --- | --- |");
for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  const scratch = mkdtempSync(join(tmpdir(), "cdktf-coder-bench-"));
  try {
    for await (const { what, measured, target, met } of benchmark(scratch)) {
      console.log(
        `| ${what} | ${measured} | ${target} | ${met === undefined ? "" : met ? "met" : "**missed**"} |`,
      );
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
