// What the provider, the resource and the data source do alike: turn props into a block's attributes.
import { type TerraformProvider, TerraformStack } from "cdktf";
import type { IConstruct } from "constructs";
import type { Diagnostic } from "../core/diagnostics.js";
import { checkStrictness, judge, type Strictness } from "../core/strictness.js";
import { type InputMap, knownPart } from "./input.js";
import { PROVIDER_NAME, STACK_VERSION } from "../installation/packages.js";
import { requireSameLibrary } from "./library.js";
import { report } from "./report.js";
import { checkShape, type Shape, toAttributes } from "./shape.js";
import { ownStrictness, strictnessOf } from "./strictness.js";
import { notYet, type Resolve, resolverFor, toInput } from "./tokens.js";

export const TEMPLATE_TYPE = `${PROVIDER_NAME}_template`;
export const ROLLOUT_TYPE = `${PROVIDER_NAME}_rollout`;
export const GENERATOR = { providerName: PROVIDER_NAME, providerVersionConstraint: STACK_VERSION };

export interface Reading {
  readonly resolve: Resolve;
  /** The block's own choices, and then its provider's. */
  readonly strictness: Strictness[];
}

/** Checks well-shaped props, and may rewrite them in place. */
export type Refine = (props: InputMap, reading: Reading) => Diagnostic[];

/** Checks the props as they are now, and gives the attributes. By default it resolves their tokens. */
export type ReadAttributes = (resolve?: Resolve) => InputMap;

/** Checks the props at once, as far as they are known. Call the function that it returns during synthesis. */
export function attributesOf(
  construct: IConstruct & { provider?: TerraformProvider },
  props: () => object,
  shapes: Readonly<Record<string, Shape>>,
  refine: Refine,
): ReadAttributes {
  const stack = TerraformStack.of(construct);
  requireSameLibrary(stack);
  requireProvider(stack);
  const read = (resolve = resolverFor(construct)) => {
    const input = toInput(props(), resolve) as InputMap;
    report(construct, checkShape(input, { props: shapes }));
    const codes = (name: string) => knownPart(input.get(name)) as Strictness["failOn"];
    const own = { failOn: codes("failOn"), silence: codes("silence") };
    ownStrictness.set(construct, own);
    const strictness = strictnessOf(construct);
    report(construct, [
      ...checkStrictness(own),
      ...judge(refine(input, { resolve, strictness }), ...strictness),
    ]);
    return toAttributes(input, shapes);
  };
  read(notYet);
  return read;
}

const watchedStacks = new WeakSet<TerraformStack>();

/** The CDK's own message gives the provider's Terraform name, which does not lead to the construct. */
function requireProvider(stack: TerraformStack): void {
  if (watchedStacks.has(stack)) return;
  watchedStacks.add(stack);
  stack.node.addValidation({
    validate: () =>
      stack.allProviders().some((provider) => provider.terraformResourceType === PROVIDER_NAME)
        ? []
        : ['Add `new CoderProvider(stack, "coder")` to this stack.'],
  });
}

const META_ARGUMENTS = [
  "connection",
  "count",
  "dependsOn",
  "forEach",
  "lifecycle",
  "provider",
  "provisioners",
];

/** The props without those that the CDK's base classes take care of. */
export function withoutMetaArguments(props: object): object {
  return Object.fromEntries(Object.entries(props).filter(([name]) => !META_ARGUMENTS.includes(name)));
}

/** Whether a prop has a value, or a token for one. */
export function isSet(props: InputMap, name: string): boolean {
  return (props.get(name) ?? null) !== null;
}
