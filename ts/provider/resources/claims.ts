// What the resources of one plan mean to do with each template. Terraform asks about them one at a time
// and in any order, so whichever comes second reports a clash.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { type Diagnostic, failure } from "../../core/index.js";

const run = promisify(execFile);
const STATE_LIST_TIMEOUT_MS = 30_000;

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
  async declare(claim: Claim): Promise<Diagnostic[]> {
    const [deleted, other] = [this.#deleted, this.#declared].map((all) => all.find((it) => clash(it, claim)));
    this.#declared.push(claim);
    if (deleted) throw await stillDeclared(deleted);
    if (!other) return [];
    const summary = "two resources declare this template";
    if (!claim.id || claim.id !== other.id)
      throw failure("declared-twice", summary, "Rename or remove one.", "name");
    const detail = 'Each undoes the other. Apply `deletionPolicy: "abandon"` to one, and then remove it.';
    return [{ severity: "warning", code: "declared-twice", summary, detail }];
  }

  /** Throws if another resource declares the template. */
  async delete(claim: Claim): Promise<void> {
    this.#deleted.push(claim);
    if (this.#declared.some((it) => clash(it, claim))) throw await stillDeclared(claim);
  }
}

async function stillDeclared({ id = "" }: Claim): Promise<Error> {
  const address = await addressOf(id);
  const from = address ?? "OLD_ADDRESS";
  const lines = [
    "It would lose all its versions. If a construct was renamed or moved, call this on the new one:",
    `  .moveFromId(${JSON.stringify(from)})`,
    "In a .tf file, write this, with the new address after `to`:",
    `  moved {\n    from = ${from}\n    to   = …\n  }`,
    !address && `\`terraform state list -id=${id}\` prints the old address.`,
    "To delete it and begin anew, use -replace on the old address, or remove it in one apply and add it in the next.",
  ];
  const summary = "this plan deletes the template, though another resource declares it";
  return failure("template-still-declared", summary, lines.filter(Boolean).join("\n"));
}

/** The protocol never gives a resource's address, so the Terraform that started this process is asked. */
async function addressOf(id: string): Promise<string | undefined> {
  try {
    const terraform =
      process.platform === "linux"
        ? `/proc/${process.ppid}/exe`
        : (await run("ps", ["-o", "comm=", "-p", String(process.ppid)])).stdout.trim();
    const { stdout } = await run(terraform, ["state", "list", `-id=${id}`], {
      timeout: STATE_LIST_TIMEOUT_MS,
    });
    const [address, other] = stdout
      .split("\n")
      .filter((line) => /(^|(?<!\bdata)\.)codercdk_template\./.test(line));
    return other ? undefined : address;
  } catch {
    return undefined;
  }
}
