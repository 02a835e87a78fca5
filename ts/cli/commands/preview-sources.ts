// The sources of a preview, read again and again.
import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { DiagnosticError, isError } from "../../core/index.js";
import { type Deployment, requireTemplate } from "../../engine/deployment.js";
import type { RemoteModules } from "../../engine/modules/index.js";
import { impactOfSource, impactOfVersion } from "../../engine/operations/impact.js";
import { checkPush, resultOf } from "../../engine/operations/push.js";
import { reviewWithBase, reviewWithCoder } from "../../engine/operations/review/index.js";
import type { Look } from "../../preview/feed.js";
import type { Original } from "../../preview/model.js";
import { fingerprint, type Reading, sessionOf, withProblems } from "../../preview/readings.js";
import type { Session } from "../../preview/session.js";
import { withDeployment } from "../flags/login.js";
import type { ProposalOptions } from "../flags/proposal.js";
import {
  CODER_PREFIX,
  modulesFor,
  type OpenedSource,
  problemsIn,
  readSource,
  withModules,
} from "../flags/source.js";
import { GivenValues } from "../flags/variables.js";
import { type PageOptions, sessionOfReview, showImpact } from "../render/page.js";
import { describePush } from "../render/push-text.js";
import { readSubjects } from "../subjects.js";
import { CoderWatch, unlessInterrupted } from "./preview-coder.js";

const CODER_PAUSE_MS = 3000;
/** For how long a range, a branch or a failure to fetch keeps its answer. */
const MODULES_KEPT_MS = 60_000;

type Options = ProposalOptions & PageOptions;
type Opened = Original & OpenedSource;
type Read = Reading & { original?: Opened };

/** Standard input and pipes can be read only once. */
function canBeReadAgain(source: string): boolean {
  const stats = source === "-" ? undefined : statSync(source, { throwIfNoEntry: false });
  return source.startsWith(CODER_PREFIX) || !!(stats?.isDirectory() || stats?.isFile());
}

/** So that each saved file does not fetch them all again. */
function recentModules(options: Options): () => RemoteModules {
  let last = { modules: modulesFor(options), atMs: Date.now() };
  return () => {
    if (Date.now() - last.atMs > MODULES_KEPT_MS) last = { modules: modulesFor(options), atMs: Date.now() };
    return last.modules;
  };
}

/** Throws if the first reading fails. Later, a source that breaks is reported in its reading. */
async function follow(
  source: string,
  options: Options,
  withValues: (opened: OpenedSource) => OpenedSource,
): Promise<(isCoderUp: boolean) => Promise<Read>> {
  const read = async (): Promise<Read> => {
    const opened = withValues(await readSource(source, options));
    const label = /^[./]+$/.test(opened.label) ? basename(resolve(opened.label)) : opened.label;
    return { label, original: { ...opened, maxArchiveBytes: options.maxArchiveBytes } };
  };
  let [last, readAt] = [await read(), Date.now()];
  const isWatched = options.out === undefined && canBeReadAgain(source);
  return async (isCoderUp) => {
    const isDue = !source.startsWith(CODER_PREFIX) || (isCoderUp && Date.now() - readAt >= CODER_PAUSE_MS);
    if (isWatched && isDue) {
      last = await read().catch((error: unknown) => ({
        label: last.label,
        problems: unlessInterrupted(error),
      }));
      readAt = Date.now();
    }
    return { ...last, isWatched };
  };
}

/** With its modules, and with the checks among its diagnostics. */
async function evaluated(reading: Read, modules: RemoteModules, options: Options, isCoderUp: boolean) {
  const { original: read } = reading;
  if (!read) return reading;
  const original = read.origin && !isCoderUp ? read : await withModules(read, modules, options);
  const diagnostics = problemsIn(original, options);
  return { ...reading, original: { ...original, contents: { ...read.contents, diagnostics } } };
}

/** What Coder adds to a session whose first source in Coder is `stored`, and whose last is `target`. */
async function askCoder(
  deployment: Deployment,
  session: Session,
  [stored, target]: [NonNullable<Opened["origin"]>, Opened],
  options: Options,
): Promise<Session> {
  const template = await requireTemplate(deployment, stored.templateId);
  if (target.origin?.templateId === template.id) {
    const { impact } = await impactOfVersion(deployment, template, target.origin.versionId, options);
    return { ...session, impact: showImpact(impact, options) };
  }
  const { contents, reset } = target;
  const tfVars = target.origin ? {} : { ...target.given };
  const proposal = {
    entry: { contents, tfVars, reset, accept: options.accept, active: true },
    warnings: contents.diagnostics,
  };
  const measure = async () => (await impactOfSource(deployment, template, proposal, options)).impact;
  if (stored.versionId !== template.active_version_id)
    return { ...session, impact: showImpact(await measure(), options) };

  // Against the active version, the verdict and the problems are those of `push --dry-run`.
  const planned = await checkPush(deployment, template.id, proposal, options).catch((error: unknown) => {
    unlessInterrupted(error);
    if (error instanceof DiagnosticError) return { diagnostics: [...error.diagnostics] };
    throw error;
  });
  const isPlanned = "prepared" in planned;
  return {
    ...withProblems(session, planned.diagnostics),
    plan:
      isPlanned && !planned.diagnostics.some(isError)
        ? {
            changes: planned.prepared.plan.steps.length > 0,
            sentence: describePush(resultOf(planned), planned, true),
          }
        : undefined,
    impact: showImpact((isPlanned && planned.impact) || (await measure()), options),
  };
}

export async function lookAtSources(sources: string[], options: Options): Promise<Look> {
  const given = new GivenValues(options);
  const withValues = (opened: OpenedSource, isLast: boolean): OpenedSource => {
    const { contents, origin } = opened;
    if (origin) return opened;
    const { tfVars, reset, diagnostics } = isLast
      ? given.shareAmong([contents])[0]!
      : given.declaredBy(contents);
    const all = [...contents.diagnostics, ...diagnostics];
    return { ...opened, given: tfVars, reset, contents: { ...contents, diagnostics: all } };
  };
  const readers = await Promise.all(
    sources.map((source, at) => follow(source, options, (it) => withValues(it, at === sources.length - 1))),
  );
  const watch = sources.some((it) => it.startsWith(CODER_PREFIX)) ? new CoderWatch(options) : undefined;
  const currentModules = recentModules(options);

  return async () => {
    const coder = await watch?.look();
    const isCoderUp = !coder?.problem;
    const readings = await Promise.all(readers.map((read) => read(isCoderUp)));
    const session = async (): Promise<Session> => {
      const modules = currentModules();
      const shown = sessionOf(
        await Promise.all(readings.map((it) => evaluated(it, modules, options, isCoderUp))),
      );
      const stored = readings.map(({ original }) => original?.origin).find(Boolean);
      const target = readings.at(-1)?.original;
      if (!stored || !target || !isCoderUp) return shown;
      return withDeployment(options, (deployment) =>
        askCoder({ ...deployment, modules }, shown, [stored, target], options),
      ).catch((error: unknown) => ({
        ...shown,
        impact: { causes: [], gaps: [...unlessInterrupted(error)] },
      }));
    };
    return {
      fingerprint: JSON.stringify(coder) + fingerprint(readings),
      session: async () => ({ ...(await session()), coder: watch?.status() }),
    };
  };
}

/** Against `base`, or else against Coder if there is a login. */
export function lookAtTemplates(path: string, base: string | undefined, options: Options): Look {
  const watch = base === undefined ? new CoderWatch(options) : undefined;
  const currentModules = recentModules(options);
  return async () => {
    const read = await readSubjects(path, base, options);
    const { subjects, bases } = read;
    const coder = await watch?.look();
    const hasLogin = coder?.problem?.code !== "no-url";
    if (coder?.problem && hasLogin && options.out !== undefined) throw new DiagnosticError([coder.problem]);
    const session = async (): Promise<Session> => {
      const modules = currentModules();
      const isAlone = !!coder?.problem;
      const { templates } = await (bases || isAlone
        ? reviewWithBase(subjects, bases ?? [], modules, options)
        : withDeployment(options, (deployment) =>
            reviewWithCoder({ ...deployment, modules }, subjects, options),
          ));
      const shown = sessionOfReview(templates, isAlone ? undefined : (base ?? "Coder"), options);
      return { ...shown, coder: hasLogin ? watch?.status() : undefined };
    };
    return {
      fingerprint: JSON.stringify([coder, read], (key, value: unknown) =>
        key === "bytes" ? undefined : value,
      ),
      session,
    };
  };
}
