// Props with their tokens taken out. From here on, text that the user typed and expressions for
// Terraform are kept apart, so that neither can be mistaken for the other.

/** A piece of a Terraform template, such as `${var.image}`. */
export interface Interpolation {
  readonly terraform: string;
}

/** A value that only Terraform can work out: literal text and interpolations, in order. */
export class Pending {
  constructor(
    readonly parts: readonly (string | Interpolation)[],
    /** False for a token that may stand for a list or an object. */
    readonly isScalar: boolean,
  ) {}
}

/** Something that has no Terraform value, such as a function. */
export class Unusable {
  constructor(readonly what: string) {}
}

export type Text = string | Pending;
export type InputMap = Map<Text, Input>;
export type Input = null | boolean | number | Text | Uint8Array | Unusable | Input[] | InputMap;

/** Whether nothing in it waits for Terraform. */
export function isKnown(input: Input | undefined): boolean {
  if (Array.isArray(input)) return input.every(isKnown);
  if (input instanceof Map) return [...input].every(isKnown);
  return !(input instanceof Pending);
}

/** As plain data, with whatever waits for Terraform left out. */
export function knownPart(input: Input | undefined): unknown {
  const isSettled = (item: Input) => !(item instanceof Pending);
  if (Array.isArray(input)) return input.filter(isSettled).map(knownPart);
  if (!(input instanceof Map)) return input instanceof Pending ? undefined : input;
  const entries = [...input].filter((entry) => entry.every(isSettled));
  return Object.fromEntries(entries.map(([key, item]) => [key, knownPart(item)] as [string, unknown]));
}

/** The map with each value replaced. */
export function mapValues(map: InputMap, replace: (value: Input) => Input): InputMap {
  return new Map([...map].map(([key, value]) => [key, replace(value)]));
}
