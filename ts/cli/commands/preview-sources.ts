// The one or two sources of a preview, read again and again.
import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Deployment } from "../../engine/deployment.js";
import type { Look } from "../../preview/feed.js";
import { problemsOf } from "../../preview/source.js";
import { withDeployment } from "../flags/login.js";
import { ownFileOf } from "../flags/proposal.js";
import { CODER_PREFIX, isDirectory, readSource } from "../flags/source.js";
import { GivenValues } from "../flags/variables.js";
import { type Options, type Read, recentModules, showLocally, showWithCoder } from "./preview-answers.js";
import { CoderWatch } from "./preview-coder.js";

function isInCoder(source: string): boolean {
  return source.startsWith(CODER_PREFIX);
}

/** Standard input and pipes can be read only once. */
function canBeReadAgain(source: string): boolean {
  const stats = source === "-" ? undefined : statSync(source, { throwIfNoEntry: false });
  return isInCoder(source) || !!(stats?.isDirectory() || stats?.isFile());
}

/** Throws if the first reading fails. Later, a source that breaks is reported in its reading. */
export async function lookAtSources(sources: string[], options: Options): Promise<Look> {
  const given = new GivenValues(options);
  const open = async (source: string, at: number): Promise<Read> => {
    const opened = await readSource(source, options);
    const { contents, origin } = opened;
    const label = /^[./]+$/.test(opened.label) ? basename(resolve(opened.label)) : opened.label;
    const isWatched = options.out === undefined && canBeReadAgain(source);
    const original = { ...opened, maxArchiveBytes: options.maxArchiveBytes };
    if (origin) return { label, isWatched, original };

    const isLast = at === sources.length - 1;
    const { tfVars, reset, diagnostics } = isLast
      ? given.shareAmong([contents])[0]!
      : given.declaredBy(contents);
    contents.diagnostics.push(...diagnostics);
    const ownFile = isLast && isDirectory(source) ? ownFileOf(source, options) : undefined;
    return { label, isWatched, ownFile, original: { ...original, given: tfVars, reset } };
  };
  const readings = await Promise.all(sources.map(open));

  /** Reads some of the sources again, and gives the way to put them in place. */
  const reread = async (isWanted: (source: string) => boolean) => {
    const next = await Promise.all(
      readings.map(async ({ label, isWatched }, at) =>
        isWatched && isWanted(sources[at]!)
          ? open(sources[at]!, at).catch((error: unknown) => ({
              label,
              isWatched,
              problems: problemsOf(error),
            }))
          : readings[at]!,
      ),
    );
    return () => void readings.splice(0, next.length, ...next);
  };

  const modules = recentModules(options);
  const watch = sources.some(isInCoder) ? new CoderWatch(options) : undefined;
  const show = async () => {
    if (!watch) return showLocally(readings, modules(), options);
    const ask = (deployment: Deployment) =>
      showWithCoder({ ...deployment, modules: modules() }, readings, options);
    const readAt = new Date().toISOString();
    if (options.out !== undefined) {
      const shown = await withDeployment(options, ask);
      return { ...shown, session: { ...shown.session, coder: { readAt } } };
    }
    const shown = (await watch.read(ask)) ?? (await showLocally(readings, modules(), options));
    return { ...shown, session: { ...shown.session, coder: watch.status } };
  };
  return async () => {
    const ofCoder = await watch?.look(() => reread(isInCoder));
    (await reread((source) => !isInCoder(source)))();
    return { seen: [ofCoder, readings], show };
  };
}
