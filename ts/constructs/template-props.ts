import type { IResolvable, TerraformMetaArguments, TerraformStack } from "cdktf";
import { DURATION_SETTINGS } from "../core/durations.js";
import { SETTINGS } from "../core/settings.generated.js";
import type { CoderSecret } from "./secret.js";
import type { AutoStopRequirement, OtherString, RoleName, TemplateSettings } from "./settings.generated.js";
import type { Shape, Shapes } from "./shape.js";
import { STRICTNESS_PROPS, type StrictnessProps } from "./strictness.js";

/** The props of {@link CoderTemplate}, beside {@link TemplateSettings}, {@link StrictnessProps} and the CDK's meta-arguments. */
export interface CoderTemplateProps extends TemplateSettings, StrictnessProps, TerraformMetaArguments {
  /**
   * The versions to publish, at most one of them active. A new template needs an active one.
   * `addVersion` adds to them.
   * @default - only the settings are managed, and the template must exist already
   */
  readonly versions?: readonly TemplateVersionProps[];
  /**
   * The organization's name or id. It cannot be changed later.
   * @default - that of the provider
   */
  readonly organization?: string;
  /**
   * Who may use or manage the template. Whoever is neither listed nor granted loses access. Paid.
   * @default - access is not managed
   */
  readonly acl?: TemplateAcl;
  /**
   * What removing the construct, or a destroy, does: `"delete"` the template with all its versions,
   * `"abandon"` it in Coder, or `"prevent"` the plan. It counts once it has been deployed.
   * @default "delete"
   */
  readonly deletionPolicy?: "delete" | "abandon" | "prevent" | OtherString;
  /**
   * When someone has activated another version: `"keep"` theirs until the active entry's files, values,
   * tags or triggers change, or `"restore"` the declared one.
   * @default "keep"
   */
  readonly onDrift?: "keep" | "restore" | OtherString;
  /**
   * The risks that are meant, as the refusal gives them: those of settings, such as a shorter dormancy,
   * or of any version.
   * @default - none
   */
  readonly accept?: readonly string[];
  /**
   * How many of the older versions that this construct published to keep. The rest are archived, unless
   * they are active or in use.
   * @default - all
   */
  readonly keepVersions?: number;
  /**
   * How long to wait for a version to build before cancelling it, such as `"10m"`.
   * @default - 30 minutes, or 2 while no provisioner matches the tags
   */
  readonly buildTimeout?: string;
  /**
   * `buildTimeout` in milliseconds. Give only one of the two.
   * @default - as `buildTimeout`
   */
  readonly buildTimeoutMs?: number;
  /**
   * The largest upload to allow. Coder itself takes up to 4 MiB.
   * @default 1048576
   */
  readonly maxArchiveBytes?: number;
}

/**
 * An entry of `versions`. It has exactly one of `directory`, `files`, `archiveFile`, `archiveBase64` and `stack`.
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
   * The template, written in the CDK. It is published as `main.tf.json` with its assets, and not deployed itself.
   * @default - another source is given
   */
  readonly stack?: TerraformStack;
  /**
   * The version's name in Coder. It must be a new one whenever a new version is built, and editing it renames
   * the version. `whenBuilt` has neither catch.
   * @default - the first 12 digits of the content hash
   */
  readonly name?: string;
  /**
   * What changed. Editing it builds nothing.
   * @default ""
   */
  readonly message?: string;
  /**
   * The name and message for a version that has to be built, in place of `name` and `message`. One that
   * exists keeps its own, so they may change with every commit.
   * @default - as `name` and `message` say
   */
  readonly whenBuilt?: WhenBuiltProps;
  /**
   * Whether to make this the active version, and keep it so. Without it, an edit is built and staged while
   * the active version stays. Setting it then activates that very version.
   * @default false
   */
  readonly active?: boolean | IResolvable;
  /**
   * Values for the template's variables. They win over its tfvars files. As there, `null` is no value
   * unless the variable is a list, an object or of type `any`.
   * @default - none
   */
  readonly tfVars?: Readonly<Record<string, VariableValue>>;
  /**
   * Values for sensitive variables, kept out of the state. Give each as a {@link CoderSecret}.
   * @default - none
   */
  readonly sensitiveTfVars?: Readonly<Record<string, VariableValue | CoderSecret>>;
  /**
   * Whether a secret that is given for the first time is the one that the version has in Coder already,
   * so that giving it builds nothing. Coder cannot confirm that. A later change builds as usual.
   * @default false
   */
  readonly adoptSecrets?: boolean;
  /**
   * The risks to workspaces that are meant, each as the refusal gives it: `ID@DIGEST` for one change, or
   * a bare id for good. Editing it builds nothing.
   * @default - none
   */
  readonly accept?: readonly string[];
  /**
   * Whether a version must pass a test with real workspaces before it goes live, and with which options.
   * Editing it builds nothing.
   * @default false
   */
  readonly test?: boolean | VersionTestProps;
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
  /**
   * With `"lf"`, every CRLF in a text file becomes LF, so that a checkout on Windows has the same hash.
   * @default "keep"
   */
  readonly lineEndings?: "keep" | "lf";
}

/** What a version is given at its build. Editing it changes nothing, and plans no change. */
export interface WhenBuiltProps {
  /**
   * The new version's name. If that is taken, even by a build that failed, it gets `-2`, `-3` and so on.
   * @default - the first 12 digits of the content hash
   */
  readonly name?: string;
  /**
   * What changed in it.
   * @default ""
   */
  readonly message?: string;
}

/** How a version is tested. Its workspaces belong to the token's user, and are always deleted. */
export interface VersionTestProps {
  /**
   * The values of the test workspaces' parameters. They win over the preset's.
   * @default - each parameter's default
   */
  readonly parameters?: Readonly<Record<string, string>>;
  /**
   * The name of a preset whose values they get.
   * @default - none
   */
  readonly preset?: string;
  /**
   * Which further workspaces to test. `"in-use"` takes the fewest that have every option that people use, and
   * updates from the oldest version in use too. `"presets"` takes each preset.
   * @default - none
   */
  readonly cover?: "in-use" | "presets" | OtherString;
  /**
   * How long the test may take, such as `"10m"`.
   * @default "15m"
   */
  readonly timeout?: string;
  /**
   * `timeout` in milliseconds. Give only one of the two.
   * @default 900000
   */
  readonly timeoutMs?: number;
  /**
   * Whether to rehearse an update from the active version too.
   * @default true
   */
  readonly upgrade?: boolean;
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
  readonly role: RoleName;
}

const strings: Shape = { list: "string" };
const entries: Shape = {
  list: { props: { name: "string", id: "string", role: "string" } satisfies Shapes<AccessEntry> },
};

const VERSION_PROPS: Shapes<Omit<TemplateVersionProps, "stack">> = {
  directory: "string",
  files: { map: "file" },
  archiveFile: "string",
  archiveBase64: "string",
  name: "string",
  message: "string",
  whenBuilt: { props: { name: "string", message: "string" } satisfies Shapes<WhenBuiltProps> },
  active: "boolean",
  tfVars: { map: "value" },
  sensitiveTfVars: { map: "value" },
  adoptSecrets: "boolean",
  accept: strings,
  test: {
    orFlag: true,
    props: {
      parameters: { map: "string" },
      preset: "string",
      cover: "string",
      timeout: "string",
      timeoutMs: "number",
      upgrade: "boolean",
    } satisfies Shapes<VersionTestProps>,
  },
  provisionerTags: { map: "string" },
  triggers: { map: "string" },
  subdirectory: "string",
  include: strings,
  exclude: strings,
  executable: strings,
  lineEndings: "string",
};

const FORMS = {
  text: "string",
  number: "number",
  flag: "boolean",
  days: strings,
  restart: { props: { daysOfWeek: strings, weeks: "number" } satisfies Shapes<AutoStopRequirement> },
} satisfies Record<string, Shape>;

export const SETTINGS_PROPS = Object.fromEntries([
  ...SETTINGS.map(({ name, form }) => [name, FORMS[form]]),
  ...DURATION_SETTINGS.map((name) => [name, "string"]),
]) as Shapes<TemplateSettings>;

export const TEMPLATE_PROPS: Shapes<Omit<CoderTemplateProps, keyof TerraformMetaArguments>> = {
  ...SETTINGS_PROPS,
  ...STRICTNESS_PROPS,
  versions: { list: { props: VERSION_PROPS } },
  organization: "string",
  acl: { props: { users: entries, groups: entries } satisfies Shapes<TemplateAcl> },
  deletionPolicy: "string",
  onDrift: "string",
  accept: strings,
  keepVersions: "number",
  buildTimeout: "string",
  buildTimeoutMs: "number",
  maxArchiveBytes: "number",
};
