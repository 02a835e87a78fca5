// cdktf and cdktn run Aspects from the stack down, so a policy that is added to the app would hold for nothing.
import { Aspects, TerraformStack } from "cdktf";
import type { IConstruct } from "constructs";

const templates = new WeakSet<IConstruct>();
const stacks = new WeakSet<TerraformStack>();

/** Has the Aspects of the app, and of any other scope around its stack, visit this template. */
export function inheritOuterAspects(template: IConstruct): void {
  const stack = TerraformStack.of(template);
  templates.add(template);
  if (stacks.has(stack)) return;
  stacks.add(stack);
  Aspects.of(stack).add({
    visit(node) {
      if (!templates.has(node)) return;
      const { scopes } = node.node;
      const aspectsOf = (some: IConstruct[]) => some.flatMap((scope) => Aspects.of(scope).all);
      const outer = new Set(aspectsOf(scopes.slice(0, scopes.indexOf(stack))));
      // The CDK runs these itself.
      for (const aspect of aspectsOf(scopes.slice(scopes.indexOf(stack)))) outer.delete(aspect);
      for (const aspect of outer) aspect.visit(node);
    },
  });
}
