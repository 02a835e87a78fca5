import { type IResolvable, TerraformDataSource, type TerraformMetaArguments } from "cdktf";
import type { Construct } from "constructs";
import { attributesOf, GENERATOR, isSet, TEMPLATE_TYPE, withoutMetaArguments } from "./block.js";
import type { InputMap } from "./input.js";
import { problem } from "./report.js";
import type { Shapes } from "./shape.js";
import { hclAttributes, jsonAttributes } from "./syntax.js";
import type { AutoStopRequirement } from "./template-props.js";

/** The props of {@link DataCoderTemplate}, beside the CDK's meta-arguments: exactly one of `id` and `name`. */
export interface DataCoderTemplateProps extends TerraformMetaArguments {
  /**
   * The id of the template to look up.
   * @default - `name` is given
   */
  readonly id?: string;
  /**
   * The name of the template to look up.
   * @default - `id` is given
   */
  readonly name?: string;
  /**
   * The name or id of the organization in which to look for `name`.
   * @default - that of the provider
   */
  readonly organization?: string;
}

const PROPS: Shapes<Omit<DataCoderTemplateProps, keyof TerraformMetaArguments>> = {
  id: "string",
  name: "string",
  organization: "string",
};

/** Looks up a template that something else manages. */
export class DataCoderTemplate extends TerraformDataSource {
  /** The Terraform type, which the CDK's test matchers look for. */
  static readonly tfResourceType: string = TEMPLATE_TYPE;

  readonly #attributes: () => InputMap;

  constructor(scope: Construct, id: string, props: DataCoderTemplateProps) {
    super(scope, id, {
      ...props,
      terraformResourceType: TEMPLATE_TYPE,
      terraformGeneratorMetadata: GENERATOR,
    });
    this.#attributes = attributesOf(this, withoutMetaArguments(props), PROPS, (input) =>
      isSet(input, "id") === isSet(input, "name")
        ? [problem("invalid-lookup", "name", "give exactly one of id and name")]
        : [],
    );
  }

  /** The template's id. */
  get id(): string {
    return this.getStringAttribute("id");
  }

  /** Its name. */
  get name(): string {
    return this.getStringAttribute("name");
  }

  /** The id of its organization. */
  get organizationId(): string {
    return this.getStringAttribute("organization_id");
  }

  /** The name that the dashboard shows. */
  get displayName(): string {
    return this.getStringAttribute("display_name");
  }

  /** The line about it. */
  get description(): string {
    return this.getStringAttribute("description");
  }

  /** The icon's URL or path. */
  get icon(): string {
    return this.getStringAttribute("icon");
  }

  /** The id of the active version. */
  get activeVersionId(): string {
    return this.getStringAttribute("active_version_id");
  }

  /** The name of the active version. */
  get activeVersionName(): string {
    return this.getStringAttribute("active_version_name");
  }

  /** How many users have lately used it. */
  get activeUserCount(): number {
    return this.getNumberAttribute("active_user_count");
  }

  /** The id of the user who made it. */
  get createdByUserId(): string {
    return this.getStringAttribute("created_by_user_id");
  }

  /** When it was made, in RFC 3339. */
  get createdAt(): string {
    return this.getStringAttribute("created_at");
  }

  /** When it last changed, in RFC 3339. */
  get updatedAt(): string {
    return this.getStringAttribute("updated_at");
  }

  /** Whether it is closed to new workspaces. */
  get deprecated(): IResolvable {
    return this.getBooleanAttribute("deprecated");
  }

  /** Why it is closed. */
  get deprecationMessage(): string {
    return this.getStringAttribute("deprecation_message");
  }

  /** How long a workspace runs before it stops by itself. */
  get defaultTtlMs(): number {
    return this.getNumberAttribute("default_ttl_ms");
  }

  /** How far activity puts off that stop. */
  get activityBumpMs(): number {
    return this.getNumberAttribute("activity_bump_ms");
  }

  /** The days on which workspaces may start by themselves. */
  get autoStartPermittedDaysOfWeek(): string[] {
    return this.getListAttribute("auto_start_permitted_days_of_week");
  }

  /** Whether users may cancel a build. */
  get allowUserCancelWorkspaceJobs(): IResolvable {
    return this.getBooleanAttribute("allow_user_cancel_workspace_jobs");
  }

  /** Whether users may set a start schedule. */
  get allowUserAutoStart(): IResolvable {
    return this.getBooleanAttribute("allow_user_auto_start");
  }

  /** Whether users may set their own stop time. */
  get allowUserAutoStop(): IResolvable {
    return this.getBooleanAttribute("allow_user_auto_stop");
  }

  /** How long a failed workspace keeps its resources. */
  get failureTtlMs(): number {
    return this.getNumberAttribute("failure_ttl_ms");
  }

  /** How long until an unused workspace becomes dormant. */
  get timeTilDormantMs(): number {
    return this.getNumberAttribute("time_til_dormant_ms");
  }

  /** How long until a dormant workspace is deleted. */
  get timeTilDormantAutodeleteMs(): number {
    return this.getNumberAttribute("time_til_dormant_autodelete_ms");
  }

  /** Whether workspaces must start on the active version. */
  get requireActiveVersion(): IResolvable {
    return this.getBooleanAttribute("require_active_version");
  }

  /** How widely ports may be shared. */
  get maxPortShareLevel(): string {
    return this.getStringAttribute("max_port_share_level");
  }

  /** Who answers CORS requests to workspace apps. */
  get corsBehavior(): string {
    return this.getStringAttribute("cors_behavior");
  }

  /** Whether it uses classic parameters. */
  get useClassicParameterFlow(): IResolvable {
    return this.getBooleanAttribute("use_classic_parameter_flow");
  }

  /** Whether Coder Agents may make workspaces from it. */
  get agentsAllowed(): IResolvable {
    return this.getBooleanAttribute("agents_allowed");
  }

  /** When workspaces must restart. */
  get autoStopRequirement(): Required<AutoStopRequirement> {
    return {
      daysOfWeek: this.getListAttribute("auto_stop_requirement.days_of_week"),
      weeks: this.getNumberAttribute("auto_stop_requirement.weeks"),
    };
  }

  /** Its `users` and `groups`, each with `id`, `name` and `role`. Null without the licence or the right. */
  get acl(): IResolvable {
    return this.interpolationForAttribute("acl");
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return jsonAttributes(this.#attributes());
  }

  protected override synthesizeHclAttributes(): Record<string, unknown> {
    return hclAttributes(this.#attributes());
  }
}
