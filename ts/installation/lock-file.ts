// The stack's .terraform.lock.hcl.
//
// Both CDK command lines run `terraform providers lock` when a required provider is missing from the
// file. That command asks every provider's registry and ignores local mirrors, so it fails on ours.
// They read the file line by line, comments included, so a comment that lists each provider keeps
// them from running it. `terraform init` then locks the others as usual.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import coerce from "semver/functions/coerce.js";
import satisfies from "semver/functions/satisfies.js";

/** An entry of `required_providers`. */
export interface Requirement {
  readonly source: string;
  readonly version?: string;
}

interface LocalProvider {
  readonly source: string;
  readonly entry: string;
}

const NOTE = "/* Written by cdktf-coder for the CDK command line. Terraform ignores it.";
const ENTRY = /^provider "(.+)" \{\r?\n[^]*?^\}\s*/gm;

/** Locks `ours`, and keeps the entries of other providers for as long as their constraints allow. */
export function writeLockFile(
  stackDirectory: string,
  ours: LocalProvider,
  required: readonly Requirement[],
): void {
  const path = join(stackDirectory, ".terraform.lock.hcl");
  const [before = ""] = existsSync(path) ? readFileSync(path, "utf8").split(NOTE) : [];
  const others = required.filter(({ source }) => source !== ours.source);
  const kept = before.replace(ENTRY, (entry, address: string) =>
    address === ours.source || isOutgrown(address, entry, others) ? "" : entry,
  );
  const listed = others.map(({ source }) => `provider "${expand(source)}" {\n  constraints = ""\n}\n`);
  const parts = [kept.trim(), ours.entry, listed.length > 0 && `${NOTE}\n${listed.join("")}*/`];
  writeFileSync(path, `${parts.filter(Boolean).join("\n\n")}\n`);
}

/** A source address as the CDK command lines spell it. */
function expand(source: string): string {
  const parts = source.split("/");
  return [...["registry.terraform.io", "hashicorp"].slice(0, 3 - parts.length), ...parts].join("/");
}

/** The command line would pass `-upgrade` for such an entry, but the comment hides it. */
function isOutgrown(address: string, entry: string, required: readonly Requirement[]): boolean {
  const locked = /^\s*version\s*=\s*"(.+)"/m.exec(entry)?.[1] ?? "";
  // OpenTofu locks a short address under its own registry.
  const spellings = [address, address.replace("registry.opentofu.org/", "registry.terraform.io/")];
  return required.some(
    ({ source, version }) =>
      spellings.includes(expand(source).toLowerCase()) &&
      version?.split(",").some((term) => !allows(term, locked)),
  );
}

/** Whether one term of a Terraform version constraint allows a version. Terraform judges a malformed one. */
function allows(term: string, version: string): boolean {
  const [, operator = "=", written = ""] = /^\s*(~>|[<>!]?=|[<>])?\s*(\S*)/.exec(term) ?? [];
  const bound = coerce(written, { includePrerelease: true });
  if (!bound) return true;
  if (operator === "!=") return version !== bound.version;
  if (operator !== "~>") return satisfies(version, `${operator}${bound.version}`);
  const next =
    written.split(".").length < 3 ? `${bound.major + 1}.0.0` : `${bound.major}.${bound.minor + 1}.0`;
  return satisfies(version, `>=${bound.version} <${next}`);
}
