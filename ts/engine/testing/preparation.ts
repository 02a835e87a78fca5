// All that can be known of a test before there is a workspace.
import type { Preset } from "../../client/index.js";
import { testValues, type TestValues } from "../../core/impact.js";
import { failure } from "../../core/index.js";
import { undeletable } from "../../core/snapshots.js";
import type { Deployment } from "../deployment.js";
import type { Updates } from "../gate/updates.js";
import { isClassicFlow } from "../settings.js";
import { ruleOf } from "../workspaces/listing.js";
import { sweep } from "./removal.js";
import type { TestSubject } from "./subject.js";

type Pair = [name: string, value: string];

function valuesOf({ Parameters: values }: Preset): Pair[] {
  return values?.map(({ Name, Value }) => [Name, Value]) ?? [];
}

/** Throws if there can be no test. */
export async function prepare(
  deployment: Deployment,
  subject: TestSubject & { preset?: string },
  updates: Updates,
): Promise<TestValues> {
  const { template, versionId, preset, parameters = {} } = subject;
  const from = subject.upgrade === false ? undefined : subject.from;
  const { workspaces } = deployment.client;
  const swept = await sweep(deployment);
  if (template.deprecated) {
    const summary = "the template is deprecated, so Coder makes no workspace of it";
    throw failure("test-impossible", summary, "End the deprecation, or publish without a test.");
  }

  const [rules, earlierRules, presets, accounts, active] = await Promise.all([
    workspaces.parameters(versionId),
    from ? workspaces.parameters(from) : undefined,
    preset ? workspaces.presets(versionId) : [],
    workspaces.externalAuth(versionId),
    activePresets(deployment, subject),
  ]);
  // Coder would build with an empty token, which proves nothing.
  const unlinked = accounts.find(({ authenticated, optional }) => !authenticated && !optional);
  if (unlinked) {
    const summary = `the version needs the external account "${unlinked.id}", which the token's user has not linked`;
    const detail = `Sign in to Coder as that user, and open ${unlinked.authenticate_url}`;
    throw failure("test-impossible", summary, detail);
  }

  const values = testValues({
    rules: rules.map(ruleOf),
    earlierRules: earlierRules?.map(ruleOf),
    presets: presets.map((it) => [it.Name, valuesOf(it)]),
    preset,
    given: Object.entries(parameters),
    isClassic: isClassicFlow(template.use_classic_parameter_flow),
    active,
  });

  const guardedIn = async (id: string, given: Pair[]) => {
    const snapshot = await updates.snapshot(id);
    return snapshot ? undeletable(snapshot, Object.fromEntries(given)).join(", ") : "";
  };
  const [guarded, guardedEarlier] = await Promise.all([
    guardedIn(versionId, values.fresh),
    from ? guardedIn(from, values.earlier) : "",
  ]);
  if (guarded) {
    const summary = `the test's workspace could not be deleted, since ${guarded} has prevent_destroy`;
    throw failure("test-impossible", summary, "Remove prevent_destroy, or publish without a test.");
  }
  return {
    ...values,
    obstacle: guardedEarlier
      ? `could not be deleted, as ${guardedEarlier} has prevent_destroy`
      : values.obstacle,
    diagnostics: [...swept, ...values.diagnostics],
  };
}

async function activePresets({ client }: Deployment, { template, versionId }: TestSubject) {
  if (!(await client.features()).has("workspace_prebuilds")) return undefined;
  const activeId = template.active_version_id;
  const [presets, parameters] = await Promise.all([
    client.workspaces.presets(activeId),
    client.workspaces.parameters(activeId),
  ]);
  return {
    isTested: activeId === versionId,
    presets: presets.map((it) => ({
      name: it.Name,
      values: valuesOf(it),
      hasPrebuilds: typeof it.DesiredPrebuildInstances === "number",
    })),
    defaults: parameters.filter((it) => !it.required).map((it): Pair => [it.name, it.default_value]),
  };
}
