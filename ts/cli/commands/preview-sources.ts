// The sources of a preview, read again and again.
import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { DiagnosticError } from "../../core/index.js";
import { requireTemplate } from "../../engine/deployment.js";
import { impactOfSource, impactOfVersion } from "../../engine/operations/impact.js";
import { reviewWithBase, reviewWithCoder } from "../../engine/operations/review/index.js";
import type { Look } from "../../preview/feed.js";
import type { Original } from "../../preview/model.js";
import { fingerprint, type Reading, sessionOf } from "../../preview/readings.js";
import type { ShownImpact } from "../../preview/session.js";
import { problemsOf } from "../../preview/source.js";
import { withDeployment } from "../flags/login.js";
import { type PageOptions, sessionOfReview, showImpact } from "../render/page.js";
import { readSubjects } from "../subjects.js";
import { CODER_PREFIX, type OpenedSource, openSource, type SourceOptions } from "../flags/source.js";

const CODER_PAUSE_MS = 3000;

type Options = SourceOptions & PageOptions;
type Read = Reading & { original?: Original & OpenedSource };

/** Standard input and pipes can be read only once. */
function canBeReadAgain(source: string): boolean {
  const stats = source === "-" ? undefined : statSync(source, { throwIfNoEntry: false });
  return source.startsWith(CODER_PREFIX) || !!(stats?.isDirectory() || stats?.isFile());
}

/** A request to Coder takes Ctrl-C for itself. */
function unlessInterrupted(error: unknown) {
  const problems = problemsOf(error);
  if (problems.some(({ code }) => code === "interrupted")) process.exit(130);
  return problems;
}

/** Throws if the first reading fails. Later, a source that breaks is reported in its reading. */
async function follow(source: string, options: Options): Promise<() => Promise<Read>> {
  const read = async (): Promise<Read> => {
    const opened = await openSource(source, options);
    const label = /^[./]+$/.test(opened.label) ? basename(resolve(opened.label)) : opened.label;
    return { label, original: { ...opened, maxArchiveBytes: options.maxArchiveBytes } };
  };
  let [last, readAt] = [await read(), Date.now()];
  const isWatched = options.out === undefined && canBeReadAgain(source);
  return async () => {
    if (isWatched && Date.now() - readAt >= (source.startsWith(CODER_PREFIX) ? CODER_PAUSE_MS : 0)) {
      last = await read().catch((error: unknown) => ({
        label: last.label,
        problems: unlessInterrupted(error),
      }));
      readAt = Date.now();
    }
    return { ...last, isWatched };
  };
}

/** On the workspaces of the first source that is in Coder, of an update to the last. */
async function impactFor(readings: Read[], options: Options): Promise<ShownImpact | undefined> {
  const templateId = readings.map(({ original }) => original?.origin?.templateId).find(Boolean);
  const target = readings.at(-1)?.original;
  if (!templateId || !target) return undefined;
  try {
    const { impact } = await withDeployment(options, async (deployment) => {
      const template = await requireTemplate(deployment, templateId);
      if (target.origin?.templateId === templateId)
        return impactOfVersion(deployment, template, target.origin.versionId);
      return impactOfSource(deployment, template, {
        entry: { contents: target.contents, active: true },
        warnings: [],
      });
    });
    return showImpact(impact, options);
  } catch (error) {
    return { causes: [], gaps: [...unlessInterrupted(error)] };
  }
}

export async function lookAtSources(sources: string[], options: Options): Promise<Look> {
  const readers = await Promise.all(sources.map((source) => follow(source, options)));
  return async () => {
    const readings = await Promise.all(readers.map((read) => read()));
    return {
      fingerprint: fingerprint(readings),
      session: async () => ({ ...sessionOf(readings), impact: await impactFor(readings, options) }),
    };
  };
}

/** Against `base`, or else against Coder if there is a login. */
export function lookAtTemplates(path: string, base: string | undefined, options: Options): Look {
  return async () => {
    const read = await readSubjects(path, base, options);
    const { subjects, bases } = read;
    const session = async () => {
      try {
        const { templates } = await (bases
          ? reviewWithBase(subjects, bases, options)
          : withDeployment(options, (deployment) => reviewWithCoder(deployment, subjects, options)));
        return sessionOfReview(templates, base ?? "Coder", options);
      } catch (error) {
        if (!(error instanceof DiagnosticError && error.diagnostics[0]?.code === "no-url")) throw error;
        return sessionOfReview((await reviewWithBase(subjects, [], options)).templates, undefined, options);
      }
    };
    return {
      fingerprint: JSON.stringify(read, (key, value: unknown) => (key === "bytes" ? undefined : value)),
      session,
    };
  };
}
