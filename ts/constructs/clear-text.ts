// Whether synth would write a value where anyone who has its output can read it.
import { TerraformLocal, TerraformStack, TerraformVariable } from "cdktf";
import type { IConstruct } from "constructs";
import { type Input, isKnown, Pending } from "./input.js";
import { resolverFor, toInput } from "./tokens.js";

/** True of a literal, and of a reference to a variable's default or a local that is one. */
export function isInClear(scope: IConstruct, value: Input | undefined): boolean {
  if (!(value instanceof Pending)) return isKnown(value) && (value ?? "") !== "";
  return value.parts.some((part) => {
    const [, kind, id] =
      (typeof part !== "string" && /^\$\{(var|local)\.([\w-]+)\}$/.exec(part.terraform)) || [];
    if (!id) return false;
    const elements = TerraformStack.of(scope).node.findAll();
    const behind: unknown =
      kind === "var"
        ? elements.filter((it) => it instanceof TerraformVariable).find((it) => it.friendlyUniqueId === id)
            ?.default
        : expressionOf(
            elements.filter((it) => it instanceof TerraformLocal).find((it) => it.friendlyUniqueId === id),
          );
    return isInClear(scope, toInput(behind, resolverFor(scope)));
  });
}

/** Its own getter gives a reference to it. */
function expressionOf(local: TerraformLocal | undefined): unknown {
  const { locals = {} } = (local?.toTerraform() ?? {}) as { locals?: Record<string, unknown> };
  return Object.values(locals)[0];
}
