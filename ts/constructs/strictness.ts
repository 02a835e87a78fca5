// failOn and silence, which hold at synth as well as in Terraform.
import type { Strictness } from "../core/strictness.js";
import type { Shapes } from "./shape.js";

/** What to make of warnings, by their codes in docs/diagnostics.md. A template's choice counts before the provider's. */
export interface StrictnessProps {
  /**
   * The codes of warnings that become errors. `"warnings"` stands for all.
   * @default - none
   */
  readonly failOn?: readonly string[];
  /**
   * The codes of warnings that are not shown.
   * @default - none
   */
  readonly silence?: readonly string[];
}

export const STRICTNESS_PROPS: Shapes<StrictnessProps> = {
  failOn: { list: "string" },
  silence: { list: "string" },
};

/** The choices of each block, as far as they are known. */
export const strictnessOf = new WeakMap<object, Strictness>();
