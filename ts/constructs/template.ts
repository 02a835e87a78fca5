import { type TerraformProvider, TerraformResource } from "cdktf";
import type { Construct } from "constructs";
import type { Diagnostic } from "../core/diagnostics.js";
import { SETTINGS } from "../core/settings.generated.js";
import { attributesOf, GENERATOR, TEMPLATE_TYPE, withoutMetaArguments } from "./block.js";
import { checkProps } from "./check.js";
import { noteImport } from "./imports.js";
import type { InputMap } from "./input.js";
import { projectDirectory } from "./project.js";
import { CoderRollout, type CoderRolloutProps } from "./rollout.js";
import type { TemplateSettings } from "./settings.generated.js";
import { VersionSource } from "./source.js";
import { offerForStaging, stagedPath } from "./staging.js";
import { hclAttributes, jsonAttributes } from "./syntax.js";
import { type CoderTemplateProps, TEMPLATE_PROPS, type TemplateVersionProps } from "./template-props.js";
import { withStackAsFiles } from "./template-stack.js";
import { checkSecrets, checkVariables, encodeVariables } from "./variables.js";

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
export class CoderTemplate extends TerraformResource {
  /** The Terraform type, which the CDK's test matchers look for. */
  static readonly tfResourceType: string = TEMPLATE_TYPE;

  /** The {@link TemplateSettings} that it was given, for an Aspect to read. One that is left out has its default. */
  readonly settings: TemplateSettings;

  readonly #attributes: () => InputMap;
  readonly #props: CoderTemplateProps;
  readonly #sources: VersionSource[] = [];

  constructor(scope: Construct, id: string, props: CoderTemplateProps) {
    super(scope, id, {
      ...props,
      terraformResourceType: TEMPLATE_TYPE,
      terraformGeneratorMetadata: GENERATOR,
    });
    const given = SETTINGS.flatMap(({ name }) => (props[name] === undefined ? [] : [[name, props[name]]]));
    this.settings = Object.freeze(Object.fromEntries(given) as TemplateSettings);
    this.#props = props;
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
    const versions = Array.from(this.#props.versions ?? []);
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
    noteImport(this, id, this.#props);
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
    const note = (index: number, found: Diagnostic[]) =>
      diagnostics.push(...found.map((it) => ({ ...it, attribute: `versions.${index}.${it.attribute}` })));
    this.#sources.length = entries.length;
    const staged = entries.map((version, index) => {
      const source = (this.#sources[index] ??= new VersionSource(projectDirectory(this)));
      if (version instanceof Map) note(index, source.take(version, props.get("maxArchiveBytes")));
      return source.staged;
    });
    for (const [index, version] of entries.entries()) {
      if (!(version instanceof Map)) continue;
      note(index, checkSecrets(this, version, staged[index]));
      note(index, encodeVariables(version, staged[index]));
      note(index, checkVariables(version, staged[index], staged));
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
