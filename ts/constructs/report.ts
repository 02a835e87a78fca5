// Diagnostics as a CDK app shows them: errors are thrown, and warnings become annotations.
import { Annotations } from "cdktf";
import type { IConstruct } from "constructs";
import { type Diagnostic, formatLocation, isError } from "../core/diagnostics.js";

export function problem(code: string, attribute: string, summary: string, detail = ""): Diagnostic {
  return { severity: "error", code, summary, detail, attribute };
}

export function warning(code: string, attribute: string, summary: string, detail = ""): Diagnostic {
  return { ...problem(code, attribute, summary, detail), severity: "warning" };
}

/** A plain Error, since Node prints every property of one that nothing catches. */
export function errorFor(construct: IConstruct, errors: readonly Diagnostic[]): Error {
  return new Error(errors.map((error) => `[${construct.node.path}] ${format(error)}`).join("\n"));
}

/** Adds the warnings that the construct does not have yet, and throws if there are errors. */
export function report(construct: IConstruct, diagnostics: readonly Diagnostic[]): void {
  const errors = diagnostics.filter(isError);
  if (errors.length > 0) throw errorFor(construct, errors);
  for (const message of diagnostics.map(format)) {
    if (!construct.node.metadata.some(({ data }) => data === message))
      Annotations.of(construct).addWarning(message);
  }
}

export function format(diagnostic: Diagnostic): string {
  const { attribute = "", summary, detail } = diagnostic;
  const place = [!summary.includes(attribute) && attribute, formatLocation(diagnostic)]
    .filter(Boolean)
    .join(", ");
  const code = !isError(diagnostic) && `[${diagnostic.code}]`;
  return [summary, place && `at ${place}`, ...detail.split("\n"), code].filter(Boolean).join("\n  ");
}
