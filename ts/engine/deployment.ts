// One run's connection to a Coder deployment.
import { CoderClient, type Organization, resolveConnection, type Template } from "../client/index.js";
import { failure } from "../core/diagnostics.js";
import { RemoteModules } from "./modules/index.js";

export type { Template, TemplateAcl, TemplateVersion } from "../client/index.js";

/** News of work in progress. `text` may come from Coder, so it can hold anything but a secret. */
export interface Report {
  /** A step that begins, a line of a build's log, or the reason for a wait. */
  kind: "step" | "log" | "wait";
  text: string;
  /** The name of the template, unless the news concerns them all. */
  template?: string;
}

export interface Deployment {
  /** For the engine alone. */
  client: CoderClient;
  url: string;
  /** The name or id of the organization to use when none is given. */
  organization: string;
  modules: RemoteModules;
  report(report: Report): void;
  /** Aborted on Ctrl-C. */
  signal: AbortSignal;
  /**
   * Whether the user sees a build's log as it is reported, so that an error need not repeat it. With false it is
   * not reported, and read only for an error. Unset, it is both reported and repeated.
   */
  showsLog?: boolean;
  /** Told how many of a long row of requests are done. */
  progress?: (what: string, done: number, total: number) => void;
  /** Hides the run's secrets in text that comes from Coder. */
  screen?: (text: string) => string;
}

export interface Login {
  url?: string;
  token?: string;
  headers?: Record<string, string>;
  organization?: string;
}

/** Makes no request. Call {@link disconnect} when the run is over. */
export async function connect(
  login: Login,
  { report, signal, offline }: Pick<Deployment, "report" | "signal"> & { offline?: boolean },
): Promise<Deployment> {
  const connection = await resolveConnection(login);
  const client = new CoderClient(connection, { signal, onWait: (text) => report({ kind: "wait", text }) });
  const organization = login.organization || connection.organization || "default";
  const modules = new RemoteModules({ offline, signal, report });
  return { client, url: client.url, organization, modules, report, signal };
}

export function disconnect({ client }: Deployment): Promise<void> {
  return client.close();
}

/** Throws unless Coder answers, and takes the token. */
export async function requireAnswer({ client, organization }: Deployment): Promise<void> {
  await client.organization(organization);
}

export async function findOrganization(
  deployment: Deployment,
  nameOrId = deployment.organization,
): Promise<Organization> {
  const organization = await deployment.client.organization(nameOrId);
  if (organization) return organization;
  // As in Coder's CLI, a user of one organization need not name it.
  const [only, other] =
    nameOrId === "default" ? await deployment.client.ownOrganizations().catch(() => []) : [];
  if (only && !other) return only;
  const detail =
    "Give the name or id of an organization that this token's user can see. A token with scopes needs one that reads organizations.";
  throw failure("organization-not-found", `there is no organization "${nameOrId}"`, detail, "organization");
}

/** Finds a template by its id, `organization/name` or name, which is looked up in `home`. Null if there is none. */
export async function findTemplate(
  deployment: Deployment,
  reference: string,
  home?: string,
): Promise<Template | null> {
  if (/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(reference))
    return deployment.client.template(reference);
  const slash = reference.indexOf("/");
  const organization = await findOrganization(deployment, slash < 0 ? home : reference.slice(0, slash));
  return deployment.client.templateByName(organization.id, reference.slice(slash + 1));
}

/** As {@link findTemplate}, but fails if there is none. */
export async function requireTemplate(
  deployment: Deployment,
  reference: string,
  home?: string,
): Promise<Template> {
  const template = await findTemplate(deployment, reference, home);
  if (template) return template;
  const detail = "Check the name and the organization, and that this token's user may see the template.";
  throw failure("template-not-found", `there is no template "${reference}"`, detail);
}
