/**
 * One of `Allowed`, as far as the compiler can tell. A literal is checked, and any other string, such as a
 * token or a value from a file, is left for synth to check.
 */
export type Choice<Given extends string, Allowed extends string> = Given extends Allowed
  ? Given
  : Record<never, never> extends Record<Given, true>
    ? Given
    : Allowed;
