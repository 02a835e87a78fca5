// Keeps secrets out of what Coder says back, however short they are. In our own sentences that would give
// a short one away, so those pass `withoutSecrets`.
import { CoderError } from "../client/index.js";
import { DiagnosticError, failure } from "../core/diagnostics.js";
import type { Contents } from "../core/index.js";
import { screen, secretValues } from "../core/secrets.js";
import type { Deployment } from "./deployment.js";
import { Observation } from "./observation.js";

/** A version's files and values, as far as a run has them. */
interface Entry {
  contents?: Contents;
  tfVars?: Record<string, string>;
  sensitiveTfVars?: Record<string, string>;
}

export function secretsOfEntries(entries: readonly Entry[] = []): string[] {
  return entries.flatMap(({ contents, tfVars, sensitiveTfVars = {} }) => [
    ...(contents ? secretValues({ contents, given: tfVars }) : []),
    ...Object.values(sensitiveTfVars),
  ]);
}

export function screenFor(entries?: readonly Entry[]): (text: string) => string {
  let values: string[] | undefined;
  return (text) => screen((values ??= secretsOfEntries(entries)), text);
}

/** Anything that was thrown, as an error that is safe to show. */
export function screenError(error: unknown, hide: (text: string) => string): DiagnosticError {
  if (!(error instanceof DiagnosticError))
    return failure("bug", "cdktf-coder failed unexpectedly", hide(String(error)));
  if (!(error instanceof CoderError && error.coderMessage)) return error;
  const { coderMessage } = error;
  return new DiagnosticError(
    error.diagnostics.map((it) => ({
      ...it,
      summary: it.summary.replace(coderMessage, () => hide(coderMessage)),
      detail: hide(it.detail),
    })),
  );
}

/** What a run knows of the values of a version. */
export interface Origin {
  /** The entry that it stands for. */
  entry?: Entry;
  /** Set if this run built it: the id of the version that it could inherit values from, or null for none. */
  predecessor?: string | null;
}

/**
 * The lines to show of the log of a workspace's script, which can print any value that it was given. Coder
 * does not reveal a stored secret, so where there is one, a single line says why the log is withheld.
 *
 * @param versions Each that the workspace has been on.
 * @param howToAsk A sentence on how to see the log all the same. Absent if the user has asked for that.
 */
export async function screenScriptLog(
  deployment: Deployment,
  log: string,
  versions: readonly (Origin & { id: string })[],
  howToAsk?: string,
): Promise<string[]> {
  const observation = new Observation(deployment);
  const values: string[] = [];
  const unknown = new Set<string>();
  for (const { id, ...origin } of versions) {
    const version = await deployment.client.version(id);
    const contents = version && (await observation.contents(version.job.file_id));
    if (contents) values.push(...secretValues({ contents }));
    for (const name of await unknownSecrets(observation, id, origin)) unknown.add(`"${name}"`);
  }
  if (unknown.size > 0 && howToAsk !== undefined) {
    const names = [...unknown].sort().join(", ");
    return [`It is withheld, since it may repeat a secret that only Coder has: ${names}. ${howToAsk}`];
  }
  return screen(values, deployment.screen?.(log) ?? log).split("\n");
}

/** Coder masks a secret's value and its default alike, so it never says that the default is in effect. */
async function unknownSecrets(observation: Observation, id: string, { entry, predecessor }: Origin) {
  const inFiles = entry?.contents?.values.map(({ name }) => name) ?? [];
  const given = [...inFiles, ...Object.keys({ ...entry?.tfVars, ...entry?.sensitiveTfVars })];
  const inherited = predecessor ? (await observation.variables(predecessor)).map(({ name }) => name) : [];
  const hasDefault = (name: string) => predecessor !== undefined && !inherited.includes(name);
  const secrets = (await observation.variables(id)).filter(({ sensitive }) => sensitive);
  return secrets.map(({ name }) => name).filter((name) => !given.includes(name) && !hasDefault(name));
}
