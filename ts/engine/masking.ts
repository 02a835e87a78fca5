// Keeps secrets out of what Coder says back. Our own sentences hold none, and masking a short secret
// in them would give it away.
import { CoderError } from "../client/index.js";
import { DiagnosticError, failure } from "../core/diagnostics.js";
import { screen, secretValues } from "../core/secrets.js";
import type { DesiredVersion } from "./plan.js";

export function screenFor(entries: readonly DesiredVersion[] = []): (text: string) => string {
  let values: string[] | undefined;
  const collect = ({ contents, tfVars, sensitiveTfVars = {} }: DesiredVersion) => [
    ...(contents ? secretValues({ contents, given: tfVars }) : []),
    ...Object.values(sensitiveTfVars),
  ];
  return (text) => screen((values ??= entries.flatMap(collect)), text);
}

/** Anything that was thrown, as an error that is safe to show. */
export function screenError(error: unknown, hide: (text: string) => string): DiagnosticError {
  if (!(error instanceof DiagnosticError))
    return failure("bug", "cdktf-coder failed unexpectedly", hide(String(error)));
  if (!(error instanceof CoderError && error.coderMessage)) return error;
  const { coderMessage } = error;
  return new DiagnosticError(
    error.diagnostics.map((it) => ({
      ...it,
      summary: it.summary.replace(coderMessage, () => hide(coderMessage)),
      detail: hide(it.detail),
    })),
  );
}
