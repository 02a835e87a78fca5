// Follows a section of docs/recipes.md as a reader would.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { expect } from "vitest";
import { ROOT } from "../support/terraform.js";

// The tests have no Docker.
const PAGE = readFileSync(join(ROOT, "docs/recipes.md"), "utf8").replaceAll(
  "docker_volume",
  "terraform_data",
);

/** The code blocks of each recipe, by its heading. */
export const RECIPES = new Map(
  PAGE.split(/^## /m)
    .slice(1)
    .map((section) => [
      section.slice(0, section.indexOf("\n")),
      new MarkdownIt().parse(section, {}).filter(({ type }) => type === "fence"),
    ]),
);

/** A diff that removes nothing adds its lines at the end. */
function edit(path: string, diff: string): void {
  const side = (sign: string) => diff.replaceAll(new RegExp(`^(?:[${sign}](.*\n)|.*\n)`, "gm"), "$1");
  const [text, removed, added] = [readFileSync(path, "utf8"), side("-"), side("+")];
  expect(text).toContain(removed);
  writeFileSync(path, removed ? text.replace(removed, () => added) : text + added);
}

/**
 * Makes each edit, runs each command and expects each output. `devbox` stands for the fleet's template.
 * `afterCommand` is called with the number of commands that have run.
 */
export async function follow(heading: string, fleet, afterCommand?: (count: number) => Promise<void>) {
  let [output, count] = ["", 0];
  for (const { info, content } of RECIPES.get(heading)!) {
    if (info === "diff") edit(join(fleet.root, "templates", fleet.name, "main.tf"), content);
    if (info === "text") expect(output).toContain(content.trim());
    if (info !== "sh") continue;
    for (const line of content.trim().replaceAll("devbox", fleet.name).split("\n")) {
      const [command, comment] = line.split(" # ");
      const [program, ...args] = command.split(" ");
      expect(program).toBe("cdktf-coder");
      const result = await fleet.runAsOwner(...args);
      output = result.output;
      expect(result.code, `${line}\n${output}`).toBe(comment === "refused" ? 1 : 0);
      count += 1;
      await afterCommand?.(count);
    }
  }
  return output;
}
