// What an update to a version, or to a source, would do to a template's workspaces. It writes nothing.
import type { Diagnostic } from "../../core/index.js";
import { judge } from "../../core/strictness.js";
import type { Deployment, Template } from "../deployment.js";
import { impactOf } from "../gate/foresight.js";
import { Gate, type Impact } from "../gate/index.js";
import { Observation, viewOf } from "../observation.js";
import { requireBuilt } from "../stored.js";
import { withoutAttributes } from "./diagnostics.js";
import { planPush, type Proposal, type PushOptions } from "./push.js";

export interface Measured {
  /** Null for a source that is not built. */
  version: { id: string; name: string } | null;
  impact: Impact;
  /** What a push of the source would say, apart from the impact. */
  diagnostics: Diagnostic[];
}

/** `wanted` is a name or an id. Without one, it is the active version. */
export async function impactOfVersion(
  deployment: Deployment,
  template: Template,
  wanted: string | undefined,
  { accept, failOn, silence }: PushOptions & { accept?: readonly string[] } = {},
): Promise<Measured> {
  const observation = new Observation(deployment, template.id);
  const { id, name } = await requireBuilt(observation, template, wanted);
  const impact = await new Gate(deployment, observation).measure({
    template: viewOf(template),
    target: { versionId: id },
    stakes: "report",
    accept,
    strictness: [{ failOn, silence }],
  });
  return { version: { id, name }, impact, diagnostics: [] };
}

export async function impactOfSource(
  deployment: Deployment,
  template: Template,
  proposal: Proposal,
  options: PushOptions = {},
): Promise<Measured> {
  const prepared = await planPush(deployment, template.id, proposal, options);
  const { versions, diagnostics } = prepared.plan;
  const all = [...proposal.warnings, ...judge(withoutAttributes(diagnostics), options)];
  const { id, name } = versions[0]!;
  return {
    version: id ? { id, name } : null,
    impact: (await impactOf(prepared, 0, "report"))!,
    diagnostics: all,
  };
}
