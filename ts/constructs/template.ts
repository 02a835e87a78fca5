import { TerraformResource } from "cdktf";
import type { Construct } from "constructs";
import type { Diagnostic } from "../core/diagnostics.js";
import { SETTINGS } from "../core/settings.generated.js";
import { attributesOf, GENERATOR, TEMPLATE_TYPE, withoutMetaArguments } from "./block.js";
import { checkProps } from "./check.js";
import type { InputMap } from "./input.js";
import { projectDirectory } from "./project.js";
import type { TemplateSettings } from "./settings.generated.js";
import { VersionSource } from "./source.js";
import { offerForStaging, stagedPath } from "./staging.js";
import { hclAttributes, jsonAttributes } from "./syntax.js";
import { type CoderTemplateProps, TEMPLATE_PROPS, type TemplateVersionProps } from "./template-props.js";
import { withStackAsFiles } from "./template-stack.js";
import { checkSecrets, encodeVariables } from "./variables.js";

/** Tokens for what an entry of `versions` has published. */
export interface TemplateVersionAttributes {
  /** The version's id. */
  readonly id: string;
  /** The version's name, given or generated. */
  readonly name: string;
  /** The hash of its files, which is the same from every kind of source. */
  readonly contentHash: string;
  /** Each file's mode and SHA-256, by path. Read one with `Fn.lookup`. */
  readonly manifest: Record<string, string>;
}

/**
 * A Coder template with its settings, access and versions. To take over one that exists, call
 * `importFrom("organization/name")` or give its id.
 */
export class CoderTemplate<
  Role extends string = string,
  Day extends string = string,
  Option extends string = string,
> extends TerraformResource {
  /** The Terraform type, which the CDK's test matchers look for. */
  static readonly tfResourceType: string = TEMPLATE_TYPE;

  /** The {@link TemplateSettings} that it was given, for an Aspect to read. One that is left out has its default. */
  readonly settings: TemplateSettings;

  readonly #attributes: () => InputMap;
  readonly #versions: CoderTemplateProps["versions"];
  readonly #sources: VersionSource[] = [];

  constructor(scope: Construct, id: string, props: CoderTemplateProps<Role, Day, Option>) {
    super(scope, id, {
      ...props,
      terraformResourceType: TEMPLATE_TYPE,
      terraformGeneratorMetadata: GENERATOR,
    });
    const given = SETTINGS.flatMap(({ name }) => (props[name] === undefined ? [] : [[name, props[name]]]));
    this.settings = Object.freeze(Object.fromEntries(given) as TemplateSettings);
    this.#versions = props.versions;
    const entries = props.versions as TemplateVersionProps[] | undefined;
    const versions =
      Array.isArray(entries) && entries.some((it) => it?.stack)
        ? entries.map((it, at) => withStackAsFiles(this, it, at))
        : entries;
    this.#attributes = attributesOf(
      this,
      withoutMetaArguments({ ...props, versions }),
      TEMPLATE_PROPS,
      (input) => this.#refine(input),
    );
    offerForStaging(this, () => {
      this.#synthesize();
      return this.#sources.flatMap(({ staged }, index) =>
        staged ? [[this.#stagedPath(index), staged.archive]] : [],
      );
    });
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

  /** An entry of `versions`, by its position or by the `name` that it was given. */
  version(entry: number | string): TemplateVersionAttributes {
    const versions = Array.from(this.#versions ?? []);
    const index = typeof entry === "number" ? entry : versions.findIndex(({ name }) => name === entry);
    if (!versions[index])
      throw new Error(`[${this.node.path}] versions has no entry ${JSON.stringify(entry)}`);
    return {
      id: this.getStringAttribute(`versions[${index}].id`),
      name: this.getStringAttribute(`versions[${index}].name`),
      contentHash: this.getStringAttribute(`versions[${index}].content_hash`),
      manifest: this.getStringMapAttribute(`versions[${index}].manifest`),
    };
  }

  /**
   * Takes over the state of the official provider's `coderd_template.<name>` with a `moved` block. The
   * name defaults to this construct's own. It needs Terraform 1.8 or OpenTofu 1.10.
   */
  moveFromCoderd(name: string = this.friendlyUniqueId): void {
    this.moveFromId(`coderd_template.${name}`);
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return jsonAttributes(this.#synthesize());
  }

  protected override synthesizeHclAttributes(): Record<string, unknown> {
    return hclAttributes(this.#synthesize());
  }

  #refine(props: InputMap): Diagnostic[] {
    const diagnostics = checkProps(props);
    const versions = props.get("versions");
    const entries = Array.isArray(versions) ? versions : [];
    this.#sources.length = entries.length;
    for (const [index, version] of entries.entries()) {
      const source = (this.#sources[index] ??= new VersionSource(projectDirectory(this)));
      if (!(version instanceof Map)) continue;
      const found = source.take(version, props.get("maxArchiveBytes"));
      found.push(...checkSecrets(version, source.staged), ...encodeVariables(version, source.staged));
      diagnostics.push(
        ...found.map((each) => ({ ...each, attribute: `versions.${index}.${each.attribute}` })),
      );
    }
    return diagnostics;
  }

  // The paths are added last. Asking for the logical id in the constructor would fix it for good.
  #synthesize(): InputMap {
    const attributes = this.#attributes();
    for (const [index, { staged }] of this.#sources.entries()) {
      const version = (attributes.get("versions") as InputMap[])[index];
      if (staged) version?.set("archive_file", this.#stagedPath(index)).set("staged_hash", staged.hash);
    }
    return attributes;
  }

  #stagedPath(index: number): string {
    return stagedPath(this.friendlyUniqueId, index);
  }
}
