import { type TerraformProvider, TerraformResource } from "cdktf";
import type { Construct } from "constructs";
import type { Diagnostic } from "../core/diagnostics.js";
import { inheritOuterAspects } from "./aspects.js";
import {
  attributesOf,
  GENERATOR,
  type ReadAttributes,
  type Reading,
  TEMPLATE_TYPE,
  withoutMetaArguments,
} from "./block.js";
import { checkProps } from "./check.js";
import { type Grant, type Grantee, grantOf, mergeGrants } from "./grants.js";
import { noteImport } from "./imports.js";
import type { InputMap } from "./input.js";
import { checkNamesakes } from "./namesakes.js";
import { CoderRollout, type CoderRolloutProps } from "./rollout.js";
import type { TemplateSettings } from "./settings.generated.js";
import { editable, type MutableTemplateSettings, splitSettings, toMilliseconds } from "./settings.js";
import { offerForStaging, stagedPath } from "./staging.js";
import { hclAttributes, jsonAttributes } from "./syntax.js";
import type { ITemplate } from "./template-interface.js";
import { type CoderTemplateProps, TEMPLATE_PROPS, type TemplateVersionProps } from "./template-props.js";
import { notYet } from "./tokens.js";
import { type TemplateVersion, versionOf } from "./version.js";
import { VersionList } from "./version-list.js";

/**
 * A Coder template with its settings, access and versions. To take over one that exists, call
 * `importFrom("organization/name")` or give its id.
 */
export class CoderTemplate extends TerraformResource implements ITemplate {
  /** The Terraform type, which the CDK's test matchers look for. */
  static readonly tfResourceType: string = TEMPLATE_TYPE;

  readonly #attributes: ReadAttributes;
  readonly #organization: string | undefined;
  readonly #versions: VersionList;
  readonly #grants: Grant[] = [];
  #settings: MutableTemplateSettings;

  constructor(scope: Construct, id: string, props: CoderTemplateProps) {
    super(scope, id, {
      ...props,
      terraformResourceType: TEMPLATE_TYPE,
      terraformGeneratorMetadata: GENERATOR,
    });
    const [settings, others] = splitSettings(withoutMetaArguments(props));
    this.#settings = editable(settings);
    this.#organization = props.organization;
    this.#versions = new VersionList(this, props.versions);
    this.#attributes = attributesOf(
      this,
      () => ({ ...others, ...this.#settings, versions: this.#versions.props }),
      TEMPLATE_PROPS,
      (input, reading) => this.#refine(input, reading),
    );
    inheritOuterAspects(this);
    offerForStaging(this, () => {
      this.#attributes();
      return this.#versions.staged.map(({ hash, archive }) => [stagedPath(hash), archive]);
    });
  }

  /**
   * The {@link TemplateSettings} that it was given, for an Aspect to read and set. One that is left out has its
   * default. A duration can be read and set in either spelling. Synth checks what is set. An Aspect of the
   * app visits each template too, though the CDK runs it on nothing else.
   */
  get settings(): MutableTemplateSettings {
    return this.#settings;
  }

  set settings(settings: TemplateSettings) {
    // One by one, so that in `{ ...template.settings, defaultTtl }` the later spelling wins.
    this.#settings = Object.assign(editable({ name: settings.name }), settings);
  }

  /** The template's id. */
  get id(): string {
    return this.getStringAttribute("id");
  }

  /** The template's name, as a token that waits for the template. */
  get name(): string {
    return this.getStringAttribute("name");
  }

  /** The id of its organization. */
  get organizationId(): string {
    return this.getStringAttribute("organization_id");
  }

  /** The id of the version that is active in Coder. */
  get activeVersionId(): string {
    return this.getStringAttribute("active_version_id");
  }

  /** Its entries, from the prop and from `addVersion`, in order. */
  get versions(): TemplateVersion[] {
    return this.#versions.entries.map((_, index) => this.version(index));
  }

  /** Adds an entry to `versions`, and checks it at once. One that is refused is not added. */
  addVersion(props: TemplateVersionProps): TemplateVersion {
    return this.version(this.#versions.add(props, () => this.#attributes(notYet)));
  }

  /** An entry of `versions`, by its position or by the `name` that it was given. */
  version(entry: number | string): TemplateVersion {
    const { entries } = this.#versions;
    const index = typeof entry === "number" ? entry : entries.findIndex(({ name }) => name === entry);
    if (!entries[index])
      throw new Error(`[${this.node.path}] versions has no entry ${JSON.stringify(entry)}`);
    return versionOf(this, index, () => this.#versions.contents(index, this.#attributes));
  }

  /**
   * Lets a group or a user make workspaces from it. As with `acl`, whoever is neither granted nor listed
   * there loses access, `Everyone` included. Paid.
   */
  grantUse(grantee: Grantee): void {
    this.#grants.push(grantOf(this, grantee, "use"));
  }

  /** As `grantUse`, and lets them manage the template as well. */
  grantAdmin(grantee: Grantee): void {
    this.#grants.push(grantOf(this, grantee, "admin"));
  }

  /** Moves its workspaces to each new active version, as {@link CoderRolloutProps} says. */
  rollOut(props: CoderRolloutProps = {}): CoderRollout {
    return new CoderRollout(this, props);
  }

  /**
   * Takes over the state of the official provider's `coderd_template.<name>` with a `moved` block. The
   * name defaults to this construct's own. It needs Terraform 1.8 or OpenTofu 1.10.
   */
  moveFromCoderd(name: string = this.friendlyUniqueId): void {
    this.moveFromId(`coderd_template.${name}`);
  }

  override importFrom(id: string, provider?: TerraformProvider): void {
    super.importFrom(id, provider);
    noteImport(this, id, { name: this.#settings.name, organization: this.#organization });
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return jsonAttributes(this.#attributes());
  }

  protected override synthesizeHclAttributes(): Record<string, unknown> {
    return hclAttributes(this.#attributes());
  }

  #refine(props: InputMap, { resolve, strictness }: Reading): Diagnostic[] {
    mergeGrants(props, this.#grants, resolve);
    const diagnostics = checkProps(this, props);
    if (resolve !== notYet) diagnostics.push(...checkNamesakes(this, props));
    toMilliseconds(props, this.lifecycle?.ignoreChanges);
    return [...diagnostics, ...this.#versions.refine(props, strictness)];
  }
}
