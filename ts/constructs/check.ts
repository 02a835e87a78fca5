import type { IConstruct } from "constructs";
import type { Diagnostic } from "../core/diagnostics.js";
import { checkTemplate } from "../core/plan.js";
import { isSet } from "./block.js";
import { type Input, type InputMap, isKnown, knownPart } from "./input.js";
import { LastCheck } from "./last-check.js";
import { problem } from "./report.js";
import { sourcesOf } from "./source.js";

const lastCheck = new LastCheck();

/** Puts a template's props to the same rules that a plan would, as far as they are known. */
export function checkProps(template: IConstruct, props: InputMap): Diagnostic[] {
  const settings = new Map([...props].filter(([name]) => name !== "versions"));
  const [acl, versions] = [props.get("acl"), props.get("versions")];
  const outline = {
    ...(knownPart(settings) as object),
    acl:
      acl instanceof Map
        ? { users: grantsOf(acl.get("users")), groups: grantsOf(acl.get("groups")) }
        : undefined,
    versions: Array.isArray(versions) ? versions.map(outlineOf) : undefined,
  };
  const diagnostics = lastCheck.answer(template, outline, () => checkTemplate(outline));
  if (isSet(props, "name")) return diagnostics;
  return [
    problem("invalid-prop", "name", "name is missing", "Give the template's name in Coder."),
    ...diagnostics,
  ];
}

function grantsOf(list: Input | undefined): object[] {
  const grants = Array.isArray(list) ? list.filter((grant) => grant instanceof Map) : [];
  return grants.map((grant) => ({
    role: isSet(grant, "role") ? undefined : "",
    ...(knownPart(grant) as object),
    unknown: !isKnown(grant.get("id")) || !isKnown(grant.get("name")),
  }));
}

function outlineOf(version: Input) {
  // An entry that is one token keeps its place, so that the others are reported by their own.
  if (!(version instanceof Map)) return { sources: ["directory"] };
  const outline = new Map(
    [...version].filter(([name]) =>
      ["name", "message", "whenBuilt", "active", "test"].includes(name as string),
    ),
  );
  return { ...(knownPart(outline) as object), sources: sourcesOf(version) };
}
