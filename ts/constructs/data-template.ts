import { type IResolvable, type TerraformMetaArguments } from "cdktf";
import type { Construct } from "constructs";
import { judge } from "../core/strictness.js";
import { attributesOf, GENERATOR, isSet, TEMPLATE_TYPE, withoutMetaArguments } from "./block.js";
import { type Grant, type Grantee, grantOf } from "./grants.js";
import type { InputMap } from "./input.js";
import { problem, report, warning } from "./report.js";
import { CoderRollout, type CoderRolloutProps } from "./rollout.js";
import { TemplateSettingsSource } from "./settings.generated.js";
import type { Shapes } from "./shape.js";
import { strictnessOf } from "./strictness.js";
import { hclAttributes, jsonAttributes } from "./syntax.js";
import type { ITemplate } from "./template-interface.js";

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

/** Looks up a template that something else manages. It also has a member for each of {@link TemplateSettings}. */
export class DataCoderTemplate extends TemplateSettingsSource implements ITemplate {
  /** The Terraform type, which the CDK's test matchers look for. */
  static readonly tfResourceType: string = TEMPLATE_TYPE;

  readonly #attributes: () => InputMap;

  constructor(scope: Construct, id: string, props: DataCoderTemplateProps) {
    super(scope, id, {
      ...props,
      terraformResourceType: TEMPLATE_TYPE,
      terraformGeneratorMetadata: GENERATOR,
    });
    this.#attributes = attributesOf(
      this,
      () => withoutMetaArguments(props),
      PROPS,
      (input) =>
        isSet(input, "id") === isSet(input, "name")
          ? [problem("invalid-prop", "name", "give exactly one of id and name")]
          : [],
    );
  }

  /** The template's id. */
  get id(): string {
    return this.getStringAttribute("id");
  }

  /** The id of its organization. */
  get organizationId(): string {
    return this.getStringAttribute("organization_id");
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

  /** Its `users` and `groups`, each with `id`, `name` and `role`. Null without the licence or the right. */
  get acl(): IResolvable {
    return this.interpolationForAttribute("acl");
  }

  /** Only warns, since access is up to whatever manages the template. */
  grantUse(grantee: Grantee): void {
    this.#ignore(grantOf(this, grantee, "use"));
  }

  /** Only warns, as `grantUse` does. */
  grantAdmin(grantee: Grantee): void {
    this.#ignore(grantOf(this, grantee, "admin"));
  }

  /** Moves its workspaces to the version that is active at each deploy, as {@link CoderRolloutProps} says. */
  rollOut(props: CoderRolloutProps = {}): CoderRollout {
    return new CoderRollout(this, props);
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return jsonAttributes(this.#attributes());
  }

  protected override synthesizeHclAttributes(): Record<string, unknown> {
    return hclAttributes(this.#attributes());
  }

  #ignore({ name, role }: Grant): void {
    const summary = `"${name}" is not given the role ${role}, since the template is only looked up`;
    const ignored = warning("grant-ignored", "", summary, "Grant it where the template is declared.");
    report(this, judge([ignored], ...strictnessOf(this)));
  }
}
