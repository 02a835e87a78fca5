// What the resources of one plan mean to do with each template. Terraform asks about them one at a time
// and in any order, so whichever comes second reports a clash.
import { type Diagnostic, failure } from "../../core/index.js";

export interface Claim {
  /** Absent for a template that is to be created. */
  id?: string;
  organizationId: string;
  /** Absent while it is unknown. */
  name?: string;
}

function clash(a: Claim, b: Claim): boolean {
  const isNamesake = a.organizationId === b.organizationId && a.name?.toLowerCase() === b.name?.toLowerCase();
  return (!!a.name && isNamesake) || (!!a.id && a.id === b.id);
}

export class Claims {
  readonly #declared: Claim[] = [];
  readonly #deleted: Claim[] = [];

  /** Throws if another resource deletes or declares the template. */
  declare(claim: Claim): Diagnostic[] {
    const [deleted, other] = [this.#deleted, this.#declared].map((all) => all.find((it) => clash(it, claim)));
    this.#declared.push(claim);
    if (deleted) throw stillDeclared(deleted);
    if (!other) return [];
    const summary = "two resources declare this template";
    if (!claim.id || claim.id !== other.id)
      throw failure("declared-twice", summary, "Rename or remove one.", "name");
    const detail = 'Each undoes the other. Apply `deletionPolicy: "abandon"` to one, and then remove it.';
    return [{ severity: "warning", code: "declared-twice", summary, detail }];
  }

  /** Throws if another resource declares the template. */
  delete(claim: Claim): void {
    this.#deleted.push(claim);
    if (this.#declared.some((it) => clash(it, claim))) throw stillDeclared(claim);
  }
}

/** The protocol never gives a resource's address. */
function stillDeclared({ id = "" }: Claim): Error {
  const lines = [
    "It would lose all its versions. If a construct was renamed or moved, call this on the new one:",
    '  .moveFromId("OLD_ADDRESS")',
    "In a .tf file, write this, with the new address after `to`:",
    "  moved {\n    from = OLD_ADDRESS\n    to   = …\n  }",
    `\`terraform state list -id=${id}\` prints the old address.`,
    "To delete it and begin anew, use -replace on the old address, or remove it in one apply and add it in the next.",
  ];
  const summary = "this plan deletes the template, though another resource declares it";
  return failure("template-still-declared", summary, lines.join("\n"));
}
