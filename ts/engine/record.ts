// Keeps a test's result in its version's message.
import { isError } from "../core/index.js";
import { recordTest, type TestResult } from "../core/plan.js";
import { writeRemark } from "./activate.js";
import { type Deployment, requireTemplate } from "./deployment.js";
import { NO_SURROUNDINGS, Observation, viewOf } from "./observation.js";
import type { TestReport } from "./testing/index.js";

/** The errors that are the version's fault. A test that could not run says nothing about it. */
const FAILURES = ["test-failed", "test-timeout"];

function resultOf({ passed, rehearsals }: TestReport, goesLive: boolean): TestResult | undefined {
  if (passed) return goesLive ? "passedToGoLive" : "passed";
  const errors = rehearsals.flatMap((it) => it.diagnostics).filter(isError);
  return errors.some(({ code }) => FAILURES.includes(code)) ? "failed" : undefined;
}

export async function recordReport(
  deployment: Deployment,
  templateId: string,
  report: TestReport,
  goesLive: boolean,
): Promise<void> {
  const [id, result] = [report.versionId, resultOf(report, goesLive)];
  if (!result) return;
  const observation = new Observation(deployment, templateId);
  const [template] = await Promise.all([
    requireTemplate(deployment, templateId),
    observation.loadVersions([id]),
  ]);
  const message = await observation.answer(
    (observed) => recordTest({ id, result, observed }),
    NO_SURROUNDINGS,
    viewOf(template),
  );
  if (message !== null) await writeRemark(deployment, { id, message });
}
