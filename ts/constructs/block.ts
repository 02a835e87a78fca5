// What the provider, the resource and the data source do alike: turn props into a block's attributes.
import { TerraformStack } from "cdktf";
import type { IConstruct } from "constructs";
import type { Diagnostic } from "../core/diagnostics.js";
import { type InputMap, notYet, type Resolve, resolverFor, toInput } from "./input.js";
import { PROVIDER_NAME, PROVIDER_VERSION } from "./install.js";
import { requireSameLibrary } from "./library.js";
import { report } from "./report.js";
import { checkShape, type Shape, toAttributes } from "./shape.js";

export const TEMPLATE_TYPE = `${PROVIDER_NAME}_template`;
export const GENERATOR = { providerName: PROVIDER_NAME, providerVersionConstraint: PROVIDER_VERSION };

/** Checks well-shaped props, and may rewrite them in place. */
export type Refine = (props: InputMap) => Diagnostic[];

/**
 * Checks the props at once, as far as they are known. The function that it returns checks them with
 * their tokens resolved and gives the attributes; call it during synthesis.
 */
export function attributesOf(
  construct: IConstruct,
  props: object,
  shapes: Readonly<Record<string, Shape>>,
  refine: Refine,
): () => InputMap {
  const stack = TerraformStack.of(construct);
  requireSameLibrary(stack);
  requireProvider(stack);
  const read = (resolve: Resolve) => {
    const input = toInput(props, resolve) as InputMap;
    report(construct, checkShape(input, { props: shapes }));
    report(construct, refine(input));
    return toAttributes(input, shapes);
  };
  read(notYet);
  return () => read(resolverFor(construct));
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
