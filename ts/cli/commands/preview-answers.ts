// What the commands say of a preview's one or two sources.
import { basename, resolve } from "node:path";
import { compareWithoutRisks } from "../../core/snapshots.js";
import { isError } from "../../core/index.js";
import { type Deployment, requireTemplate, type Template } from "../../engine/deployment.js";
import type { RemoteModules } from "../../engine/modules/index.js";
import { compareWithModules, withBuiltModules } from "../../engine/operations/compare.js";
import { errorsOf } from "../../engine/operations/diagnostics.js";
import { impactOfSource, impactOfVersion } from "../../engine/operations/impact.js";
import { checkPush, type Proposal, resultOf } from "../../engine/operations/push.js";
import { reportOf } from "../../engine/operations/review/report.js";
import { conclude, type Reviewed } from "../../engine/operations/review/reviewed.js";
import { acceptancesOf, type OwnFile } from "../../engine/own-file.js";
import type { Original } from "../../preview/model.js";
import { type Answer, type Reading, type Showing, showingOf } from "../../preview/readings.js";
import { reportOfPair } from "../../report/pair.js";
import { proposalOf, type ProposalOptions } from "../flags/proposal.js";
import { modulesFor, type OpenedSource } from "../flags/source.js";
import { type PageOptions, showImpact } from "../render/page.js";
import { describePush } from "../render/push-text.js";

/** For how long a range, a branch or a failure to fetch keeps its answer. */
const MODULES_KEPT_MS = 60_000;

export type Options = ProposalOptions & PageOptions;
type Opened = Original & OpenedSource;
export type Read = Reading & { original?: Opened; ownFile?: OwnFile };
type Attach = (source: Opened) => Promise<Opened>;

/** So that each saved file does not fetch them all again. */
export function recentModules(options: Options): () => RemoteModules {
  let last = { modules: modulesFor(options), atMs: Date.now() };
  return () => {
    if (Date.now() - last.atMs > MODULES_KEPT_MS) last = { modules: modulesFor(options), atMs: Date.now() };
    return last.modules;
  };
}

/** The form has the parameters of remote modules, whether or not the answer took them. */
async function show(readings: Read[], attach: Attach, answer: Answer, options: Options): Promise<Showing> {
  const whole = readings.map(async (it) => ({ ...it, original: it.original && (await attach(it.original)) }));
  return showingOf(await Promise.all(whole), answer, options);
}

/** That of `diff`. */
async function answerOfPair([first, second]: Read[], attach: Attach, options: Options): Promise<Answer> {
  const [before, after] = [first?.original, second?.original];
  if (!before || !after) return {};
  const side = (snapshot: Opened) => ({ snapshot, withModules: () => attach(snapshot) });
  const name = (before.origin ?? after.origin)?.templateName ?? basename(resolve(after.label));
  const terms = { ...options, name, accept: acceptancesOf(second?.ownFile, options.accept) };
  return { report: reportOfPair(await compareWithModules(side(before), side(after), {}), terms) };
}

/** With a source in Coder, which is away, there is no answer, and only the last source is shown. */
export async function showLocally(
  readings: Read[],
  modules: RemoteModules,
  options: Options,
): Promise<Showing> {
  const attach: Attach = async (source) => (source.origin ? source : modules.attach(source));
  if (!readings.some(({ original }) => original?.origin))
    return show(readings, attach, await answerOfPair(readings, attach, options), options);
  const { session, sides } = await show(readings, attach, {}, options);
  return { session: { sources: session.sources.slice(-1) }, sides };
}

/** Throws if a push would not get as far as Coder. */
function proposalFor(
  { ownFile }: Read,
  { contents, given, reset = [], origin }: Opened,
  options: Options,
): Proposal {
  return proposalOf(
    { contents, ownFile },
    { tfVars: origin ? {} : { ...given }, reset, diagnostics: [] },
    options,
  );
}

/** That of `push --dry-run`. */
async function reviewPush(
  deployment: Deployment,
  template: Template,
  propose: () => Proposal,
  [before, after]: [Opened, Opened],
  options: Options,
): Promise<Reviewed> {
  try {
    const planned = await checkPush(deployment, template.id, propose(), options);
    const pushed = resultOf(planned);
    const { reviewed } = pushed;
    if (planned.diagnostics.some(isError)) return reviewed;
    return { ...reviewed, notes: [...reviewed.notes, describePush(pushed, planned, true)] };
  } catch (error) {
    const diff = { ...compareWithoutRisks(before, after), risks: [] };
    const unchecked = "the template has an error";
    return conclude({ name: template.name }, { diff, unchecked, diagnostics: [...errorsOf(error)] });
  }
}

/** Against a template's active version the answer is a push's. Otherwise it is `diff`'s, beside `impact`'s. */
export async function showWithCoder(deployment: Deployment, readings: Read[], options: Options) {
  const attach: Attach = (source) =>
    source.origin
      ? withBuiltModules(deployment, source, source.origin.versionId)
      : deployment.modules.attach(source);
  const last = readings.at(-1);
  const [first, target] = [readings[0]?.original, last?.original];
  const stored = first?.origin ?? target?.origin;
  if (!first || !last || !target || !stored) return show(readings, attach, {}, options);

  const template = await requireTemplate(deployment, stored.templateId);
  const versionId = target.origin?.templateId === template.id ? target.origin.versionId : undefined;
  const propose = () => proposalFor(last, target, options);
  const measure = async () => {
    try {
      const { impact } = await (versionId
        ? impactOfVersion(deployment, template, versionId, options)
        : impactOfSource(deployment, template, propose(), options));
      return showImpact(impact, options);
    } catch (error) {
      return { causes: [], gaps: [...errorsOf(error)] };
    }
  };
  if (versionId || stored.versionId !== template.active_version_id) {
    const answer = await answerOfPair(readings, attach, options);
    return show(readings, attach, { ...answer, impact: await measure() }, options);
  }
  const reviewed = await reviewPush(deployment, template, propose, [first, target], options);
  const answer = {
    report: reportOf({ templates: [reviewed] }, options).templates[0],
    impact: reviewed.impact ? showImpact(reviewed.impact, options) : await measure(),
    classicParameterFlow: reviewed.classicParameterFlow,
  };
  return show(readings, attach, answer, options);
}
