// The stack's .terraform.lock.hcl.
//
// Both CDK command lines run `terraform providers lock` when a required provider is missing from the
// file. That command asks every provider's registry and ignores local mirrors, so it fails on ours.
// They read the file line by line, comments included, so a comment that lists each provider keeps
// them from running it. `terraform init` then locks the others as usual.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type RequiredProvider, withoutStaleLocks } from "../core/installation.js";

interface LocalProvider {
  readonly source: string;
  readonly entry: string;
}

const NOTE = "/* Written by cdktf-coder for the CDK command line. Terraform ignores it.";

/** Locks `ours`, and keeps the entries of other providers for as long as their constraints allow. */
export function writeLockFile(
  stackDirectory: string,
  ours: LocalProvider,
  required: readonly RequiredProvider[],
): void {
  const path = join(stackDirectory, ".terraform.lock.hcl");
  const [before = ""] = existsSync(path) ? readFileSync(path, "utf8").split(NOTE) : [];
  const others = required.filter(({ source }) => source !== ours.source);
  // The command line would pass `-upgrade` for an entry that is outgrown, but the comment hides it.
  const kept = before && withoutStaleLocks(before, ours.source, others);
  const listed = others.map(({ source }) => `provider "${expand(source)}" {\n  constraints = ""\n}\n`);
  const parts = [kept.trim(), ours.entry, listed.length > 0 && `${NOTE}\n${listed.join("")}*/`];
  writeFileSync(path, `${parts.filter(Boolean).join("\n\n")}\n`);
}

/** A source address as the CDK command lines spell it. */
function expand(source: string): string {
  const parts = source.split("/");
  return [...["registry.terraform.io", "hashicorp"].slice(0, 3 - parts.length), ...parts].join("/");
}
