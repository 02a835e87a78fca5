// Which of the two CDK libraries this entry point is for. It must load before either library does.
import { createRequire } from "node:module";

const LIBRARY = "cdktf";
const ENTRY_POINTS: Record<string, string> = { cdktf: "cdktf-coder", cdktn: "cdktf-coder/cdktn" };

try {
  createRequire(import.meta.url).resolve(LIBRARY);
} catch {
  const choices = Object.entries(ENTRY_POINTS).map(
    ([library, entry]) => `"${entry}" in a ${library} project`,
  );
  throw new Error(
    `"${ENTRY_POINTS[LIBRARY]}" needs the ${LIBRARY} package, which is not installed. Import ${choices.join(", and ")}.`,
  );
}

/** Throws if the stack comes from the other library. The two share their markers, but not their insides. */
export function requireSameLibrary(stack: object): void {
  for (let type: unknown = stack.constructor; type; type = Object.getPrototypeOf(type)) {
    const fqn = (type as Record<symbol, { fqn?: string } | undefined>)[Symbol.for("jsii.rtti")]?.fqn;
    const library = /^(cdkt[fn])\.TerraformStack$/.exec(fqn ?? "")?.[1];
    if (library && library !== LIBRARY) {
      throw new Error(
        `This is a ${library} stack, but "${ENTRY_POINTS[LIBRARY]}" is for ${LIBRARY}. Import from "${ENTRY_POINTS[library]}" instead.`,
      );
    }
  }
}
