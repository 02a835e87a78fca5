// Two constructs of a stack that declare one template.
import type { TerraformResource, TerraformStack } from "cdktf";
import type { Diagnostic } from "../core/diagnostics.js";
import type { InputMap } from "./input.js";
import { warning } from "./report.js";

/** The first construct to give each name. */
const holders = new WeakMap<TerraformStack, Map<string, TerraformResource>>();

/** It is for the plan to fail, since only that knows whether the state has both, and one must be abandoned first. */
export function checkNamesakes(template: TerraformResource, props: InputMap): Diagnostic[] {
  const [name, organization] = [props.get("name"), props.get("organization") ?? ""];
  const mayNotExist = template.count !== undefined || template.forEach !== undefined;
  if (typeof name !== "string" || typeof organization !== "string" || mayNotExist) return [];

  const byKey = holders.get(template.cdktfStack) ?? new Map<string, TerraformResource>();
  holders.set(template.cdktfStack, byKey);
  const key = JSON.stringify([template.provider?.alias, organization.toLowerCase(), name.toLowerCase()]);
  const holder = byKey.get(key) ?? template;
  byKey.set(key, holder);
  if (holder === template) return [];
  const summary = `${holder.node.path} declares the template "${name}" too`;
  return [warning("declared-twice", "name", summary, "Rename or remove one.")];
}
