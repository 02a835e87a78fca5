// failOn and silence, which hold at synth as well as in Terraform.
import { type IResolvable, type TerraformProvider, TerraformStack } from "cdktf";
import type { IConstruct } from "constructs";
import type { Code, Strictness } from "../core/strictness.js";
import type { Shapes } from "./shape.js";

/** A code of docs/diagnostics.md, or `"warnings"` for all. */
export type DiagnosticCode = Code | "warnings";

/** What to make of warnings, by their codes in docs/diagnostics.md. A template's choice counts before the provider's. */
export interface StrictnessProps {
  /**
   * The codes of warnings that become errors. `"warnings"` stands for all.
   * @default - none
   */
  readonly failOn?: readonly DiagnosticCode[] | IResolvable;
  /**
   * The codes of warnings that are not shown.
   * @default - none
   */
  readonly silence?: readonly DiagnosticCode[] | IResolvable;
}

export const STRICTNESS_PROPS: Shapes<StrictnessProps> = {
  failOn: { list: "string" },
  silence: { list: "string" },
};

/** The choices of each block, as far as they are known. */
export const ownStrictness = new WeakMap<object, Strictness>();

/** A construct's own choices, and then its provider's. */
export function strictnessOf(construct: IConstruct & { provider?: TerraformProvider }): Strictness[] {
  const provider = construct.provider ?? defaultProvider(TerraformStack.of(construct));
  return [construct, provider].map((it) => (it && ownStrictness.get(it)) ?? {});
}

const defaultProviders = new WeakMap<TerraformStack, TerraformProvider>();

/** Kept once it is found, since each search walks the whole stack. */
function defaultProvider(stack: TerraformStack): TerraformProvider | undefined {
  const found =
    defaultProviders.get(stack) ?? stack.allProviders().find((it) => ownStrictness.has(it) && !it.alias);
  if (found) defaultProviders.set(stack, found);
  return found;
}
