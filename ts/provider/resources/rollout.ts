// The codercdk_rollout resource. It stands for nothing in Coder: applying it runs a rollout.
import { isDeepStrictEqual } from "node:util";
import { camelCase } from "../../core/case.js";
import { type Diagnostic, DiagnosticError, failure, isError } from "../../core/index.js";
import { checkRolloutOptions, type RolloutOptions } from "../../core/rollout.js";
import { checkStrictness, judge } from "../../core/strictness.js";
import { findTemplate, requireTemplate } from "../../engine/deployment.js";
import { checkRollout, rollOut, type RolloutReport } from "../../engine/operations/rollout.js";
import { type Resource, type Stored, UNKNOWN, type Values } from "../protocol/index.js";
import { about } from "./about.js";
import { hasUnknown, isSet, object, strings, text, texts } from "./attributes.js";
import { strictnessIn } from "./config.js";
import type { Context } from "./context.js";
import { ROLLOUT_SCHEMA_VERSION, rolloutOptionsSchema, rolloutResultSchema } from "./rollout-schema.js";
import { rolloutSummary } from "./rollout-summary.js";
import { unlessSilenced } from "./summary.js";
import { requireKnownSchema } from "./upgrade.js";

/** Terraform holds the state's lock meanwhile. */
const DEFAULT_TIMEOUT = "30m";
const REASONS_SHOWN = 10;

export function rolloutResource(context: Context): Resource {
  // The plan that Terraform makes again during an apply follows no refresh.
  let hasRefreshed = false;

  return {
    validate: (config) => [
      ...checkRolloutOptions(optionsIn(config)).filter(isError),
      ...checkStrictness(strictnessIn(config)),
    ],
    upgrade(version, state) {
      requireKnownSchema(version, ROLLOUT_SCHEMA_VERSION);
      return state;
    },
    read(stored) {
      hasRefreshed = true;
      return Promise.resolve(stored);
    },

    async plan({ prior, config }) {
      const isDone = prior?.complete === true && isDeepStrictEqual(toRun(prior), toRun(config));
      if (isDone) return { state: prior, private: "" };
      const [{ deployment }, id] = [context, text(config.template_id)];
      const template = deployment && id && (await findTemplate(deployment, id));
      const state = toRun(config);
      if (!template) return { state, private: "" };
      // Said now, before the same apply activates a version that this token could not roll out.
      return about({ name: template.name }, async () => {
        const found = await checkRollout(deployment, template.organization_id, optionsIn(config), {
          template,
        });
        const diagnostics = context.judged(config, found);
        if (!prior || hasRefreshed) {
          const summary = await rolloutSummary(deployment, template, config);
          diagnostics.push(...unlessSilenced(summary, context.strictnessFor(config)));
        }
        return { state, private: "", diagnostics };
      });
    },

    async apply({ prior, planned }) {
      return planned ? run(context, planned, prior) : { state: null, private: "" };
    },

    import: refuseTakeover,
    move: refuseTakeover,
  };
}

/** With the results that a run is yet to give. */
function toRun(values: Values): Values {
  return { ...values, ...Object.fromEntries(Object.keys(rolloutResultSchema).map((it) => [it, UNKNOWN])) };
}

/** Those that are set and known. The keys of maps are the user's, and stay. */
function optionsIn(config: Values): RolloutOptions {
  const options = Object.keys(rolloutOptionsSchema).flatMap((name) => {
    const value = config[name];
    if (!isSet(value) || hasUnknown(value)) return [];
    return [[camelCase(name), object(value) ? strings(value) : (texts(value) ?? value)]];
  });
  return { timeout: DEFAULT_TIMEOUT, ...(Object.fromEntries(options) as RolloutOptions) };
}

async function run(context: Context, planned: Values, prior: Values | null): Promise<Stored> {
  const deployment = context.connected();
  const template = await requireTemplate(deployment, text(planned.template_id) ?? "");
  return about({ name: template.name }, async () => {
    if (template.active_version_id !== planned.version_id) {
      const detail =
        "No workspace was changed. Plan again, with the template's active_version_id as version_id.";
      throw failure("plan-stale", "the version to roll out is not the active one", detail);
    }
    const strictness = context.strictnessFor(planned);
    const report = await rollOut(deployment, template, optionsIn(planned), { strictness });
    const isHalt = (it: Diagnostic) => report.halted && it.code === "rollout-halted";
    const diagnostics = [
      ...report.diagnostics.map((it): Diagnostic => (isHalt(it) ? { ...it, severity: "error" } : it)),
      ...judge(report.isComplete ? leftBehind(report) : [], ...strictness),
    ];
    const hasFailed = diagnostics.some(isError);
    // Terraform would taint a new one.
    if (hasFailed && !prior) throw new DiagnosticError(diagnostics);
    const state = { ...planned, ...report.counts, complete: report.isComplete && !hasFailed };
    return { state, private: "", diagnostics };
  });
}

/** Terraform shows nothing of a run but its diagnostics. */
function leftBehind({ template, version, workspaces }: RolloutReport): Diagnostic[] {
  const left = workspaces.filter(({ result }) => result === "waiting" || result === "skipped");
  if (left.length === 0) return [];
  const counts = new Map<string, number>();
  for (const reason of left.map(({ result, reasons }) => `${result}: ${reasons.join("; ")}`))
    counts.set(reason, (counts.get(reason) ?? 0) + 1);
  const lines = [...counts].slice(0, REASONS_SHOWN).map(([reason, count]) => `${count} ${reason}`);
  const next = `A deploy tries them again only once the version or the rollout changes. \`cdktf-coder rollout ${template.name}\` does at any time.`;
  const summary = `${left.length} of ${workspaces.length} workspaces did not get version ${version.name}`;
  return [{ severity: "warning", code: "workspaces-outdated", summary, detail: [...lines, next].join("\n") }];
}

function refuseTakeover(): never {
  const detail =
    "Declare it without the import or moved block. It holds nothing but the counts of its last run.";
  throw failure("wrong-resource-type", "a rollout has nothing to take over", detail);
}
