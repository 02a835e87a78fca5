// A project that is there already.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Kind } from "./scaffold.js";

export interface Existing {
  kind: Kind;
  /** Whether one of the files at its top names this template, in an import or as a `name`. */
  declares(organization: string, name: string): boolean;
  /** The name of a source file that it does not have, without its extension. */
  freeName: string;
}

/** Undefined unless the folder has a cdktf.json or Terraform files. */
export function findProject(folder: string): Existing | undefined {
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(folder, { withFileTypes: true })
        .filter((it) => it.isFile())
        .map(({ name }) => name)
    : [];
  const isCdk = names.includes("cdktf.json");
  const texts = names
    .filter((name) => (isCdk ? /\.[cm]?[jt]s$/ : /\.tf$/).test(name))
    .map((name) => readFileSync(join(folder, name), "utf8"));
  if (!isCdk && texts.length === 0) return undefined;

  let number = 1;
  const nameOf = () => (number === 1 ? "adopted" : `adopted-${number}`);
  while (names.some((name) => name.startsWith(`${nameOf()}.`))) number++;
  return {
    kind: !isCdk ? "hcl" : texts.some((text) => /["']cdktn["']/.test(text)) ? "cdktn" : "cdktf",
    freeName: nameOf(),
    // Coder's names hold nothing that is special in a pattern.
    declares(organization, name) {
      const has = (pattern: string) => texts.some((text) => new RegExp(pattern, "i").test(text));
      return (
        has(`["']${organization}/${name}["']`) ||
        (has(`\\bname\\s*[:=]\\s*["']${name}["']`) && !has(`["'][\\w-]+/${name}["']`))
      );
    },
  };
}
