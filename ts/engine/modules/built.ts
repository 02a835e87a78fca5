// What Coder says of the modules that a version was built with.
import coerce from "semver/functions/coerce.js";
import gte from "semver/functions/gte.js";
import { type CoderClient, CoderError, type TemplateVersion } from "../../client/index.js";

/** From this release on, a workspace is built with the modules that its version stored. */
const KEEPS_MODULES_SINCE = "2.30.0";

/** A version in Coder. */
export interface Built {
  client: CoderClient;
  version: TemplateVersion;
}

/** What Coder does not tell stays a doubt. */
function orElse<T>(request: Promise<T>, otherwise: T): Promise<T> {
  return request.catch((error: unknown) => {
    if (error instanceof CoderError) return otherwise;
    throw error;
  });
}

/** By key. No API gives them, but the log names each one that came from a registry. */
export async function releasesOf({ client, version }: Built): Promise<Map<string, string>> {
  const releases = new Map<string, string>();
  for (const { output } of await orElse(client.logs(version.id), [])) {
    const [, release, key] = /^Downloading \S+ v?(\d\S*) for (\S+?)\.\.\.\s*$/m.exec(output) ?? [];
    if (release && key) releases.set(key, release);
  }
  return releases;
}

/** Whether each build of a workspace resolves the version's ranges again. */
export async function resolvesAgain({ client, version }: Built): Promise<boolean> {
  const release = coerce((await client.buildInfo()).version);
  if (!release || !gte(release, KEEPS_MODULES_SINCE)) return true;
  const template = version.template_id ? await orElse(client.template(version.template_id), null) : null;
  return !template || ("disable_module_cache" in template && template.disable_module_cache === true);
}
