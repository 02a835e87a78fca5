// Diagnostics on the wire.
import { type Diagnostic, DiagnosticError, formatLocation, isError } from "../../core/diagnostics.js";
import type { Problem } from "./plugin.generated.js";
import type { Schema } from "./types.js";
import { type Shape, shapeOf } from "./values.js";

export function toProblems(diagnostics: readonly Diagnostic[], schema: Schema): Problem[] {
  return diagnostics.map((diagnostic) => {
    const attribute = pathTo(diagnostic.attribute?.split(".") ?? [], { object: schema }).slice(1);
    // Terraform shows a path by quoting the configuration there, and cannot follow one into a nested
    // attribute. So the detail names any attribute that is nested, or whose lines may hold a secret.
    const field = schema[attribute];
    const quoted = field !== undefined && "type" in field && !field.sensitive && !field.writeOnly;
    const place = [!quoted && attribute, formatLocation(diagnostic)].filter(Boolean).join(", ");
    return {
      severity: isError(diagnostic) ? 1 : 2,
      summary: diagnostic.summary,
      detail: [place && `At ${place}.`, diagnostic.detail, !isError(diagnostic) && `[${diagnostic.code}]`]
        .filter(Boolean)
        .join("\n"),
      path: quoted ? { steps: [{ attribute }] } : undefined,
    };
  });
}

/** What to report for something that a resource threw. */
export function diagnosticsOf(thrown: unknown): readonly Diagnostic[] {
  if (thrown instanceof DiagnosticError) return thrown.diagnostics;
  return [
    {
      severity: "error",
      code: "bug",
      summary: "The cdktf-coder provider failed unexpectedly",
      detail: `This is a bug in cdktf-coder; please report it.\n\n${thrown instanceof Error ? thrown.stack : String(thrown)}`,
    },
  ];
}

/** Respells a dotted camelCase path as Terraform would, such as `.versions[0].tf_vars["image"]`. */
function pathTo(path: string[], shape: Shape): string {
  const [first, ...rest] = path;
  if (first === undefined || typeof shape === "string") return "";
  if ("object" in shape) {
    const isMeant = ([name]: [string, unknown]) => name.replaceAll("_", "") === first.toLowerCase();
    const [name, field] = Object.entries(shape.object).find(isMeant) ?? [];
    return field ? `.${name}${pathTo(rest, shapeOf(field))}` : "";
  }
  const [collection, element] = shape;
  // Keys such as `main.tf` hold dots of their own.
  if (collection === "map") return `[${JSON.stringify(path.join("."))}]`;
  // A set's order is not the one that the user wrote.
  return collection === "list" ? `[${first}]${pathTo(rest, element)}` : "";
}
