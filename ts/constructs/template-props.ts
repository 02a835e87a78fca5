import type { IResolvable, TerraformMetaArguments } from "cdktf";
import type { CoderSecret } from "./secret.js";
import type { Shape, Shapes } from "./shape.js";

/** The props of {@link CoderTemplate}, beside the CDK's meta-arguments. Paid settings need a Coder licence. */
export interface CoderTemplateProps extends TerraformMetaArguments {
  /** 1 to 32 letters, digits and hyphens, unique in the organization. Changing it renames the template. */
  readonly name: string;
  /**
   * The versions to publish, at most one of them active. A new template needs an active one.
   * @default - only the settings are managed, and the template must exist already
   */
  readonly versions?: readonly TemplateVersionProps[];
  /**
   * The organization's name or id. It cannot be changed later.
   * @default - that of the provider
   */
  readonly organization?: string;
  /**
   * The name that the dashboard shows.
   * @default - `name`
   */
  readonly displayName?: string;
  /**
   * One line about the template, of at most 128 characters.
   * @default ""
   */
  readonly description?: string;
  /**
   * The icon's URL, or its path on the deployment, such as `/icon/docker.svg`.
   * @default ""
   */
  readonly icon?: string;
  /**
   * How long a workspace runs before it stops by itself. 0 is for ever.
   * @default 0
   */
  readonly defaultTtlMs?: number;
  /**
   * How far activity puts off a workspace's stop.
   * @default 3600000
   */
  readonly activityBumpMs?: number;
  /**
   * When workspaces must restart. Paid.
   * @default - never
   */
  readonly autoStopRequirement?: AutoStopRequirement;
  /**
   * The days on which workspaces may start by themselves, such as `"monday"`. Paid.
   * @default - all seven
   */
  readonly autoStartPermittedDaysOfWeek?: readonly string[];
  /**
   * Whether users may cancel a workspace build.
   * @default true
   */
  readonly allowUserCancelWorkspaceJobs?: boolean | IResolvable;
  /**
   * Whether users may set a start schedule. Paid.
   * @default true
   */
  readonly allowUserAutoStart?: boolean | IResolvable;
  /**
   * Whether users may set their own stop time. Paid.
   * @default true
   */
  readonly allowUserAutoStop?: boolean | IResolvable;
  /**
   * How long a failed workspace keeps its resources. 0 is for ever. Paid.
   * @default 0
   */
  readonly failureTtlMs?: number;
  /**
   * How long a workspace may go unused before it becomes dormant. 0 is for ever. Paid.
   * @default 0
   */
  readonly timeTilDormantMs?: number;
  /**
   * How long a workspace may be dormant before it is deleted. 0 is for ever. Paid.
   * @default 0
   */
  readonly timeTilDormantAutodeleteMs?: number;
  /**
   * Whether workspaces must start on the active version. Paid.
   * @default false
   */
  readonly requireActiveVersion?: boolean | IResolvable;
  /**
   * When not empty, no new workspace can be made from the template, and users see this text. Paid.
   * @default ""
   */
  readonly deprecationMessage?: string;
  /**
   * How widely ports may be shared: `"owner"`, `"authenticated"`, `"organization"` or `"public"`. Paid.
   * @default - left as Coder has it
   */
  readonly maxPortShareLevel?: string;
  /**
   * Who answers CORS requests to workspace apps: `"simple"` for Coder, `"passthru"` for the app.
   * @default - left as Coder has it
   */
  readonly corsBehavior?: string;
  /**
   * Whether the form for a new workspace uses classic parameters instead of dynamic ones.
   * @default - left as Coder has it
   */
  readonly useClassicParameterFlow?: boolean | IResolvable;
  /**
   * Whether Coder Agents may make workspaces from the template.
   * @default - left as Coder has it
   */
  readonly agentsAllowed?: boolean | IResolvable;
  /**
   * Who may use or manage the template. Whoever is not listed loses access. Paid.
   * @default - access is not managed
   */
  readonly acl?: TemplateAcl;
  /**
   * How many of the older versions that this construct published to keep. The rest are archived, unless
   * they are active or in use.
   * @default - all
   */
  readonly keepVersions?: number;
  /**
   * How long to wait for a version to build before cancelling it.
   * @default - 30 minutes, or 2 while no provisioner matches the tags
   */
  readonly buildTimeoutMs?: number;
  /**
   * The largest upload to allow. Coder itself takes up to 4 MiB.
   * @default 1048576
   */
  readonly maxArchiveBytes?: number;
}

/**
 * An entry of `versions`. It has exactly one of `directory`, `files`, `archiveFile` and `archiveBase64`.
 * A relative path starts at the project directory or, if it holds a token, at the stack directory.
 */
export interface TemplateVersionProps {
  /**
   * The folder that holds the template's Terraform files.
   * @default - another source is given
   */
  readonly directory?: string;
  /**
   * File contents by path. They arrive as typed, `${var.x}` included; CDK tokens inside them resolve.
   * @default - another source is given
   */
  readonly files?: Readonly<Record<string, string | Uint8Array>>;
  /**
   * The path of a tar, gzipped tar or zip.
   * @default - another source is given
   */
  readonly archiveFile?: string;
  /**
   * A tar, gzipped tar or zip, in base64.
   * @default - another source is given
   */
  readonly archiveBase64?: string;
  /**
   * The version's name in Coder. It must be a new one whenever a new version is built.
   * @default - the first 12 digits of the content hash
   */
  readonly name?: string;
  /**
   * What changed. Editing it builds nothing.
   * @default ""
   */
  readonly message?: string;
  /**
   * Whether to make this the active version, and keep it so.
   * @default false
   */
  readonly active?: boolean | IResolvable;
  /**
   * Values for the template's variables. They win over its tfvars files.
   * @default - none
   */
  readonly tfVars?: Readonly<Record<string, VariableValue>>;
  /**
   * Values for sensitive variables, kept out of the state. Give each as a {@link CoderSecret}.
   * @default - none
   */
  readonly sensitiveTfVars?: Readonly<Record<string, VariableValue | CoderSecret>>;
  /**
   * The tags that a provisioner must have to build the version.
   * @default - none
   */
  readonly provisionerTags?: Readonly<Record<string, string>>;
  /**
   * Any values. When one changes, a new version is built from the same contents.
   * @default - none
   */
  readonly triggers?: Readonly<Record<string, string>>;
  /**
   * The folder inside the source that is the template.
   * @default - the source's root
   */
  readonly subdirectory?: string;
  /**
   * Patterns for hidden paths to keep, in the syntax of .gitignore.
   * @default - none
   */
  readonly include?: readonly string[];
  /**
   * Patterns for paths to leave out, in the syntax of .gitignore.
   * @default - none
   */
  readonly exclude?: readonly string[];
  /**
   * Patterns for files to mark as executable, in the syntax of .gitignore.
   * @default - those that the source marks
   */
  readonly executable?: readonly string[];
}

/** A value for a Terraform variable. Tokens may stand anywhere in it. */
export type VariableValue =
  | string
  | number
  | boolean
  | null
  | IResolvable
  | readonly VariableValue[]
  | { readonly [key: string]: VariableValue };

/** When workspaces must restart, within their owner's quiet hours. */
export interface AutoStopRequirement {
  /**
   * The days of the restarts, such as `"sunday"`.
   * @default []
   */
  readonly daysOfWeek?: readonly string[];
  /**
   * Restart every so many weeks.
   * @default 1
   */
  readonly weeks?: number;
}

/** Who has access to a template. */
export interface TemplateAcl {
  /**
   * The users with access.
   * @default []
   */
  readonly users?: readonly AccessEntry[] | IResolvable;
  /**
   * The groups with access. The group `Everyone` is the whole organization.
   * @default []
   */
  readonly groups?: readonly AccessEntry[] | IResolvable;
}

/** A user or a group, given by exactly one of `name` and `id`. */
export interface AccessEntry {
  /**
   * The username, or the group's name.
   * @default - `id` is given
   */
  readonly name?: string;
  /**
   * The user's or group's id.
   * @default - `name` is given
   */
  readonly id?: string;
  /** `"use"` to make workspaces, or `"admin"` to manage the template as well. */
  readonly role: string;
}

const strings: Shape = { list: "string" };
const entries: Shape = {
  list: { props: { name: "string", id: "string", role: "string" } satisfies Shapes<AccessEntry> },
};

const VERSION_PROPS: Shapes<TemplateVersionProps> = {
  directory: "string",
  files: { map: "file" },
  archiveFile: "string",
  archiveBase64: "string",
  name: "string",
  message: "string",
  active: "boolean",
  tfVars: { map: "value" },
  sensitiveTfVars: { map: "value" },
  provisionerTags: { map: "string" },
  triggers: { map: "string" },
  subdirectory: "string",
  include: strings,
  exclude: strings,
  executable: strings,
};

export const TEMPLATE_PROPS: Shapes<Omit<CoderTemplateProps, keyof TerraformMetaArguments>> = {
  name: "string",
  versions: { list: { props: VERSION_PROPS } },
  organization: "string",
  displayName: "string",
  description: "string",
  icon: "string",
  defaultTtlMs: "number",
  activityBumpMs: "number",
  autoStopRequirement: {
    props: { daysOfWeek: strings, weeks: "number" } satisfies Shapes<AutoStopRequirement>,
  },
  autoStartPermittedDaysOfWeek: strings,
  allowUserCancelWorkspaceJobs: "boolean",
  allowUserAutoStart: "boolean",
  allowUserAutoStop: "boolean",
  failureTtlMs: "number",
  timeTilDormantMs: "number",
  timeTilDormantAutodeleteMs: "number",
  requireActiveVersion: "boolean",
  deprecationMessage: "string",
  maxPortShareLevel: "string",
  corsBehavior: "string",
  useClassicParameterFlow: "boolean",
  agentsAllowed: "boolean",
  acl: { props: { users: entries, groups: entries } satisfies Shapes<TemplateAcl> },
  keepVersions: "number",
  buildTimeoutMs: "number",
  maxArchiveBytes: "number",
};
