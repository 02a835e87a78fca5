export interface Validation {
  field: string;
  detail: string;
}

/** An error reply. Handlers throw it. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly detail?: string,
    readonly validations?: Validation[],
  ) {
    super(message);
  }
}

/** Coder does not tell an absent object from one that the caller may not read. */
export function notFound(): Refusal {
  return new Refusal(404, "Resource not found or you do not have access to this resource");
}

export function noRoute(): Refusal {
  return new Refusal(404, "Route not found.");
}

/** Most handlers pass the database layer's denial on as an internal error. */
export function denied(message: string): Refusal {
  return new Refusal(500, message, "unauthorized: rbac: forbidden");
}

export function nameTaken(message: string): Refusal {
  const detail = "This value is already in use and should be unique.";
  return new Refusal(409, message, undefined, [{ field: "name", detail }]);
}

export function refuseIfAny(message: string, validations: (Validation | false)[]): void {
  const broken = validations.filter((validation) => validation !== false);
  if (broken.length > 0) throw new Refusal(400, message, undefined, broken);
}

/** Checks the rules that Coder declares on a request's fields. */
export function checkFields(...rules: [field: string, tag: string, value: string, holds: boolean][]): void {
  const describe = (tag: string, value: string) =>
    `Validation failed for tag "${tag}" with value: "${value}"`;
  refuseIfAny(
    "Validation failed.",
    rules.map(([field, tag, value, holds]) => !holds && { field, detail: describe(tag, value) }),
  );
}
