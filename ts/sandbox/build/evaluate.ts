// Evaluates the plainest expressions: literals, references, templates, arithmetic, comparisons and logic.
import { literalText, parseTemplate, type Expression, type Json } from "./hcl.js";

/** Undefined stands for whatever cannot be worked out here. */
export type Value = string | number | boolean | undefined;

/** Values by reference, such as `var.region`. */
export type Scope = Map<string, Value>;

export async function evaluate(value: Json | undefined, scope: Scope): Promise<Value> {
  if (typeof value !== "string") return typeof value === "object" ? undefined : value;
  if (!value.includes("${")) return value;
  const tree = await parseTemplate(value);
  return tree ? evaluateTree(tree, scope) : undefined;
}

export function evaluateTree(node: Expression, scope: Scope): Value {
  if (node.type === "scopeTraversal") return scope.get(node.meta.fullAccessor);
  if (node.type === "literalValue") return typed(node.meta.type, literalText(node.meta.value));

  const operands = node.children.map((child) => evaluateTree(child, scope));
  const [first, second, third] = operands;
  if (node.type === "conditional") return first === undefined ? undefined : first ? second : third;
  if (operands.includes(undefined)) return undefined;
  if (node.type === "template") return operands.join("");
  if (node.type !== "unaryOp" && node.type !== "binaryOp") {
    // Parentheses have no type of their own.
    return node.type === "templateWrap" || (node.type as string) === "" ? first : undefined;
  }
  const [a, b] = [Number(first), Number(second)];
  const results: Record<string, Value> = {
    equal: first === second,
    notEqual: first !== second,
    greaterThan: a > b,
    greaterThanOrEqual: a >= b,
    lessThan: a < b,
    lessThanOrEqual: a <= b,
    logicalAnd: first && second,
    logicalOr: first || second,
    logicalNot: !first,
    negate: -a,
    add: a + b,
    subtract: a - b,
    multiply: a * b,
    divide: a / b,
    modulo: a % b,
  };
  return results[node.meta.operator];
}

/** Text as a value of a primitive Terraform type. Undefined if it is not one. */
export function typed(type: string, text: string): Value {
  if (type === "string" || type === "") return text;
  if (type === "number") return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : undefined;
  return type === "bool" && /^(true|false|1|0)$/.test(text) ? text === "true" || text === "1" : undefined;
}
