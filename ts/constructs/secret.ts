import { Lazy, ref, TerraformElement, TerraformStack, TerraformVariable } from "cdktf";
import type { Construct } from "constructs";
import { requireSameLibrary } from "./library.js";
import { errorFor, problem } from "./report.js";
import { toHcl, verbatim } from "./syntax.js";

/** The props of {@link CoderSecret}. */
export interface CoderSecretProps {
  /**
   * The name of its Terraform variable, which is set as `TF_VAR_<name>`. Secrets with one name share a value.
   * @default - the construct's id, to which a construct around it adds a prefix and a hash
   */
  readonly name?: string;
  /**
   * What Terraform shows when it asks for the value.
   * @default - none
   */
  readonly description?: string;
}

/**
 * A secret for `sensitiveTfVars`, or for the provider's `token` and `headers`. It declares an ephemeral,
 * sensitive Terraform variable, whose value is in no synth output, saved plan or state. Give the value at
 * each plan and apply as `TF_VAR_<name>`; synth names any that it does not find. It needs Terraform or OpenTofu 1.11 or later.
 */
export class CoderSecret extends TerraformElement {
  readonly #description: string | undefined;

  constructor(scope: Construct, id: string, props: CoderSecretProps = {}) {
    super(scope, id, "var");
    requireSameLibrary(this.cdktfStack);
    this.#description = props.description;
    if (props.name === undefined) return;
    if (typeof props.name !== "string" || !/^[a-z_][\w-]*$/i.test(props.name)) {
      const fix = "It is not the value. Give letters, digits, underscores and hyphens, with no digit first.";
      throw errorFor(this, [problem("invalid-prop", "name", "name is not the name of a variable", fix)]);
    }
    this.overrideLogicalId(props.name);
  }

  /** The environment variable that Terraform reads. */
  get environmentVariable(): string {
    return `TF_VAR_${this.friendlyUniqueId}`;
  }

  /** A token for the value, to use in a longer string. */
  get value(): string {
    return Lazy.stringValue({
      produce: ({ scope }) => {
        // The CDK would hand it over through an output, which Terraform stores in the state.
        if (TerraformStack.of(scope) !== this.cdktfStack) {
          throw new Error(
            `${this.node.path} is used in another stack. Declare a CoderSecret in each stack that needs it`,
          );
        }
        return ref(`var.${this.friendlyUniqueId}`).toString();
      },
    });
  }

  override toString(): string {
    return this.value;
  }

  override toTerraform(): unknown {
    return this.#declare("string", this.#description);
  }

  override toHclTerraform(): unknown {
    return this.#declare(verbatim("string"), this.#description && verbatim(toHcl(this.#description)));
  }

  #declare(type: unknown, description: unknown): unknown {
    const namesakes = this.cdktfStack.node
      .findAll()
      .filter((it) => it instanceof CoderSecret || it instanceof TerraformVariable)
      .filter((it) => it.cdktfStack === this.cdktfStack && it.friendlyUniqueId === this.friendlyUniqueId);
    const plain = namesakes.find((it) => it instanceof TerraformVariable);
    if (plain) {
      const summary = `the variable ${plain.node.path} has the name "${this.friendlyUniqueId}" too`;
      throw errorFor(this, [problem("invalid-prop", "name", summary, "Rename one of them.")]);
    }
    if (namesakes[0] !== this) return {};
    const variable = {
      type,
      description,
      ephemeral: true,
      sensitive: true,
      ...(this.rawOverrides as object),
    };
    return { variable: { [this.friendlyUniqueId]: variable } };
  }
}
