import { Annotations, type IAspect, Token } from "cdktf";
import { CoderTemplate } from "cdktf-coder";
import type { IConstruct } from "constructs";

const LONGEST_MS = 12 * 3_600_000;

/** Workspaces stop by themselves within 12 hours. A template that does not say when gets 8. */
export class Autostop implements IAspect {
  visit(node: IConstruct): void {
    if (!(node instanceof CoderTemplate)) return;
    node.settings.defaultTtl ??= "8h";

    // Either spelling can be read, whichever the template was given. 0 is for ever.
    const ms = node.settings.defaultTtlMs ?? 0;
    if (Token.isUnresolved(ms) || ms === 0 || ms > LONGEST_MS) {
      Annotations.of(node).addError("Workspaces must stop within 12 hours. Give such a defaultTtl, or none.");
    }
  }
}
