// The licence texts of the code that is compiled into the package.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface Dependency {
  readonly name: string;
  readonly version: string;
  readonly license: string;
  readonly directory: string;
}

const RULE = "=".repeat(80);

/** Each distinct text once, under the dependencies that ship it. */
export function noticesOf(dependencies: readonly Dependency[]): string {
  const headings = new Map<string, Set<string>>();
  for (const { name, version, license, directory } of dependencies) {
    const files = readdirSync(directory).filter((file) =>
      /^(licen[cs]e|copying|copyright|notice)/i.test(file),
    );
    const texts = files
      .sort()
      .map((file) => readFileSync(join(directory, file), "utf8").replaceAll("\r\n", "\n").trim());
    for (const text of texts.length > 0
      ? texts
      : ["Its package names this licence, and holds no text of it."]) {
      headings.set(text, (headings.get(text) ?? new Set<string>()).add(`${name} ${version} (${license})`));
    }
  }
  const sections = [...headings].map(
    ([text, names]) => `${RULE}\n${[...names].sort().join("\n")}\n\n${text}\n\n`,
  );
  return sections.sort().join("");
}

/** The npm packages that a bundle's input files belong to. */
export function packagesOf(inputs: readonly string[]): Dependency[] {
  const directories = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
  );
  return [...directories].map((directory) => ({
    ...(JSON.parse(readFileSync(join(directory, "package.json"), "utf8")) as Dependency),
    directory,
  }));
}
