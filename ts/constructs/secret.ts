import { Lazy, ref, TerraformElement, TerraformStack } from "cdktf";
import type { Construct } from "constructs";
import { requireSameLibrary } from "./library.js";
import { toHcl, verbatim } from "./syntax.js";

/** The props of {@link CoderSecret}. */
export interface CoderSecretProps {
  /**
   * What Terraform shows when it asks for the value.
   * @default - none
   */
  readonly description?: string;
}

/**
 * A secret for `sensitiveTfVars`, or for the provider's `token` and `headers`. It declares an ephemeral,
 * sensitive Terraform variable, whose value is in no synth output, saved plan or state. Give the value at
 * each plan and apply as `TF_VAR_<id>`. It needs Terraform or OpenTofu 1.11 or later.
 */
export class CoderSecret extends TerraformElement {
  readonly #description: string | undefined;

  constructor(scope: Construct, id: string, props: CoderSecretProps = {}) {
    super(scope, id, "var");
    requireSameLibrary(this.cdktfStack);
    this.#description = props.description;
  }

  /** The environment variable that Terraform reads. Inside another construct, its name ends in a hash. */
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
