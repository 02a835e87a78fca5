import {
  type IResolvable,
  type TerraformDataSource,
  type TerraformMetaArguments,
  TerraformResource,
} from "cdktf";
import type { Diagnostic } from "../core/diagnostics.js";
import { checkRolloutOptions, type RolloutOptions } from "../core/rollout.js";
import { attributesOf, GENERATOR, ROLLOUT_TYPE, withoutMetaArguments } from "./block.js";
import { type InputMap, isKnown, knownPart } from "./input.js";
import { problem, report } from "./report.js";
import type { Shapes } from "./shape.js";
import { STRICTNESS_PROPS, type StrictnessProps } from "./strictness.js";
import { hclAttributes, jsonAttributes } from "./syntax.js";

/** How a template is rolled out, beside {@link StrictnessProps} and `dependsOn`. A duration is text, such as `"2h"`. */
export interface CoderRolloutProps extends StrictnessProps, Pick<TerraformMetaArguments, "dependsOn"> {
  /**
   * The size of each wave: a count, or a percentage of the workspaces that can go.
   * @default [1, "10%", "100%"]
   */
  readonly waves?: readonly (number | string)[];
  /**
   * How long to watch for failures between two waves.
   * @default - no wait
   */
  readonly bake?: string;
  /**
   * Restart the running workspaces that have been unused for this long.
   * @default - running workspaces wait
   */
  readonly restartIdle?: string;
  /**
   * Whether to restart every running workspace, which interrupts its owner.
   * @default false
   */
  readonly restartRunning?: boolean | IResolvable;
  /**
   * Values of parameters, only for the workspaces whose own value is refused or missing.
   * @default - those workspaces are skipped
   */
  readonly answer?: Readonly<Record<string, string>>;
  /**
   * The new name of each renamed parameter, by its old name, so that workspaces keep their values.
   * @default - those that would lose a value are skipped
   */
  readonly carry?: Readonly<Record<string, string>>;
  /**
   * The risks with which a workspace is updated all the same. The template's own `accept` does not count here.
   * @default - none
   */
  readonly accept?: readonly string[];
  /**
   * A filter of Coder's, such as `"owner:alice"`, that narrows the workspaces.
   * @default - all of the template's
   */
  readonly search?: string;
  /**
   * How many workspaces to build at once.
   * @default - half of the provisioners that can take the jobs
   */
  readonly parallel?: number;
  /**
   * How many workspaces may fail before the rollout halts.
   * @default 0
   */
  readonly maxFailures?: number;
  /**
   * Whether a halt also rolls the template back.
   * @default false
   */
  readonly rollbackOnFailure?: boolean | IResolvable;
  /**
   * How long one workspace may take.
   * @default "15m"
   */
  readonly workspaceTimeout?: string;
  /**
   * How long one deploy goes on beginning workspaces. The next deploy takes the rest.
   * @default "30m"
   */
  readonly timeout?: string;
}

const PROPS: Shapes<Omit<CoderRolloutProps, "dependsOn">> = {
  ...STRICTNESS_PROPS,
  waves: { list: "value" },
  bake: "string",
  restartIdle: "string",
  restartRunning: "boolean",
  answer: { map: "string" },
  carry: { map: "string" },
  accept: { list: "string" },
  search: "string",
  parallel: "number",
  maxFailures: "number",
  rollbackOnFailure: "boolean",
  workspaceTimeout: "string",
  timeout: "string",
};

/**
 * What a template's `rollOut()` returns. It moves workspaces to the active version when that or its own props
 * change. If it halts, the deploy fails, and the next one goes on. Removing it changes nothing in Coder.
 */
export class CoderRollout extends TerraformResource {
  /** The Terraform type, which the CDK's test matchers look for. */
  static readonly tfResourceType: string = ROLLOUT_TYPE;

  readonly #attributes: () => InputMap;

  constructor(
    template: (TerraformResource | TerraformDataSource) & {
      readonly id: string;
      readonly activeVersionId: string;
    },
    props: CoderRolloutProps = {},
  ) {
    super(template, "rollout", {
      dependsOn: props.dependsOn,
      provider: template.provider,
      terraformResourceType: ROLLOUT_TYPE,
      terraformGeneratorMetadata: GENERATOR,
    });
    if (template.count !== undefined || template.forEach) {
      const summary = "a template with count or forEach cannot be rolled out";
      report(this, [problem("invalid-option", "", summary, "Make one construct for each template.")]);
    }
    const all = {
      ...withoutMetaArguments(props),
      templateId: template.id,
      versionId: template.activeVersionId,
    };
    this.#attributes = attributesOf(
      this,
      () => all,
      { ...PROPS, templateId: "string", versionId: "string" },
      checkOptions,
    );
  }

  /** How many workspaces the last run updated. */
  get updated(): number {
    return this.getNumberAttribute("updated");
  }

  /** How many had the version already. */
  get current(): number {
    return this.getNumberAttribute("current");
  }

  /** How many it left for later, such as running ones. `cdktf-coder rollout` takes them once they have stopped. */
  get waiting(): number {
    return this.getNumberAttribute("waiting");
  }

  /** How many it could not update safely. */
  get skipped(): number {
    return this.getNumberAttribute("skipped");
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return jsonAttributes(this.#attributes());
  }

  protected override synthesizeHclAttributes(): Record<string, unknown> {
    return hclAttributes(this.#attributes());
  }
}

function checkOptions(props: InputMap): Diagnostic[] {
  const isOption = (name: string) => name in PROPS && !(name in STRICTNESS_PROPS);
  const known = [...props].filter(
    ([name, value]) => isOption(name as string) && value !== null && isKnown(value),
  );
  const { waves, ...others } = knownPart(new Map(known)) as CoderRolloutProps;
  return checkRolloutOptions({ ...(others as RolloutOptions), waves: waves?.map(String) });
}
