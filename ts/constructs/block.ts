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
import { strictnessOf } from "./strictness.js";
import { notYet, type Resolve, resolverFor, toInput } from "./tokens.js";

export const TEMPLATE_TYPE = `${PROVIDER_NAME}_template`;
export const ROLLOUT_TYPE = `${PROVIDER_NAME}_rollout`;
export const GENERATOR = { providerName: PROVIDER_NAME, providerVersionConstraint: STACK_VERSION };

/** Checks well-shaped props, and may rewrite them in place. */
export type Refine = (props: InputMap) => Diagnostic[];

/**
 * Checks the props at once, as far as they are known. The function that it returns checks them with
 * their tokens resolved and gives the attributes; call it during synthesis.
 */
export function attributesOf(
  construct: IConstruct & { provider?: TerraformProvider },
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
    const codes = (name: string) => knownPart(input.get(name)) as Strictness["failOn"];
    const own = { failOn: codes("failOn"), silence: codes("silence") };
    strictnessOf.set(construct, own);
    const provider = construct.provider ?? defaultProvider(stack);
    const inherited = (provider && strictnessOf.get(provider)) ?? {};
    report(construct, [...checkStrictness(own), ...judge(refine(input), own, inherited)]);
    return toAttributes(input, shapes);
  };
  read(notYet);
  return () => read(resolverFor(construct));
}

const defaultProviders = new WeakMap<TerraformStack, TerraformProvider>();

/** Kept once it is found, since each search walks the whole stack. */
function defaultProvider(stack: TerraformStack): TerraformProvider | undefined {
  const found =
    defaultProviders.get(stack) ?? stack.allProviders().find((it) => strictnessOf.has(it) && !it.alias);
  if (found) defaultProviders.set(stack, found);
  return found;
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
