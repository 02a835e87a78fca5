// Templates that move between the stacks of an app. The stack that loses one must not delete it.
import { TerraformStack, Token } from "cdktf";
import type { IConstruct } from "constructs";

// A symbol from the global registry, so that a construct library's own copy of this package takes part.
const IMPORT = Symbol.for("cdktf-coder/import");

type Importer = IConstruct & { [IMPORT]?: string[] };

/** The name counts beside the reference, since the import's first deploy may rename the template. */
export function noteImport(
  construct: Importer,
  reference: string,
  props: { name: string; organization?: string },
): void {
  const isText = (text?: string): text is string => typeof text === "string" && !Token.isUnresolved(text);
  const organization = [/^(.*)\//.exec(reference)?.[1], props.organization].find(isText);
  const references = [reference, props.name].filter(isText).map((it) => {
    const isBareName = !it.includes("/") && it.length <= 32;
    return isBareName && organization ? `${organization}/${it}` : it;
  });
  construct[IMPORT] = references;
}

/** What the app's other stacks import, each as an id, `organization/name` or name. */
export function importedElsewhere(stack: TerraformStack): string[] {
  const importers = (stack.node.root.node.findAll() as Importer[]).filter((it) => it[IMPORT]);
  const others = importers.filter((it) => TerraformStack.of(it) !== stack);
  return [...new Set(others.flatMap((it) => it[IMPORT] ?? []))].sort();
}
