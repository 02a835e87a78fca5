// Access that is given by a method, beside what the `acl` prop lists.
import type { IConstruct } from "constructs";
import { type Input, type InputMap, Pending } from "./input.js";
import { errorFor, problem } from "./report.js";
import { expression, toHcl } from "./syntax.js";
import { type Resolve, toInput } from "./tokens.js";

/** A group's name, or a group or a user by name or id. The group `Everyone` is the whole organization. */
export type Grantee = string | { readonly group: string } | { readonly user: string };

export interface Grant {
  readonly list: "users" | "groups";
  /** The provider takes an id for a name too. */
  readonly name: string;
  readonly role: "use" | "admin";
}

/** Throws unless the grantee names exactly one group or user. */
export function grantOf(template: IConstruct, grantee: Grantee, role: Grant["role"]): Grant {
  const fields = Object.entries(typeof grantee === "string" ? { group: grantee } : (grantee ?? {}));
  const [kind, name]: unknown[] = fields[0] ?? [];
  if (fields.length !== 1 || (kind !== "group" && kind !== "user") || typeof name !== "string" || !name) {
    const fix = 'Give a group\'s name, { group: "name or id" } or { user: "name or id" }.';
    throw errorFor(template, [problem("invalid-prop", "", "a grant needs one group or one user", fix)]);
  }
  return { list: kind === "user" ? "users" : "groups", name, role };
}

/** Adds the grants to `acl`. Whoever is named twice gets one entry, with the greater role. */
export function mergeGrants(props: InputMap, grants: readonly Grant[], resolve: Resolve): void {
  if (grants.length === 0) return;
  const acl = props.get("acl") ?? new Map<string, Input>();
  const lists = ["users", "groups"].map((list): [string, Input] => {
    const entries = grants
      .filter((grant) => grant.list === list)
      .map(({ name, role }) => toInput({ name, role }, resolve) as InputMap);
    const listed = acl instanceof Map ? acl.get(list) : expression(`try(${toHcl(acl)}.${list}, [])`);
    return [list, merged(listed ?? null, entries, list === "users")];
  });
  props.set("acl", new Map(lists));
}

function merged(listed: Input, grants: InputMap[], ignoresCase: boolean): Input {
  if (grants.length === 0) return listed;
  const entries = Array.isArray(listed) ? listed : [];
  const who = (entry: InputMap) => {
    const text = toHcl(entry.get("id") ?? entry.get("name") ?? null);
    return ignoresCase ? text.toLowerCase() : text;
  };
  for (const grant of grants) {
    const same = entries.filter((it) => it instanceof Map).find((it) => who(it) === who(grant));
    if (!same) entries.push(grant);
    else if (grant.get("role") === "admin") same.set("role", "admin");
  }
  if (!(listed instanceof Pending)) return entries;
  // A tuple, since the token may stand for a set, whose items may have other attributes than these.
  return expression(`concat([for it in coalesce(${toHcl(listed)}, []) : it], ${toHcl(entries)})`);
}
