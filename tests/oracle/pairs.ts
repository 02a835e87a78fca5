// Seeded pairs: a template, and the same after a few edits.
import { block, moved } from "../support/hcl.js";
import { addressOf, type Call, type Expression, filesOf, type Module, type Repetition } from "./model.js";
import { type Resource, SPELLINGS, type Template } from "./model.js";
import { CONDITIONS, Dice, expression, REGIONS, repetition, resource, type Scope } from "./templates.js";
import { template, useAlias, WORDS } from "./templates.js";

export interface Side {
  files: Record<string, string>;
  values: Record<string, string>;
}

export interface Pair {
  seed: number;
  edits: string[];
  old: Side;
  new: Side;
}

interface Place {
  dice: Dice;
  root: Template;
  /** The root, or one of its modules. */
  module: Module;
  resource: Resource;
  /** What the resource may use. */
  scope: Scope;
}

/** False if it does not apply there. */
type Edit = (place: Place) => unknown;

function modulesOf(module: Module): Module[] {
  return [module, ...module.calls.flatMap((it) => modulesOf(it.module))];
}

function partsOf(it: Expression | undefined): Expression[] {
  if (!it) return [];
  if (it.kind === "joined") return [it, ...it.parts.flatMap(partsOf)];
  if (it.kind === "choice") return [it, ...partsOf(it.then), ...partsOf(it.otherwise)];
  return it.kind === "applied" ? [it, ...partsOf(it.argument)] : [it];
}

function expressionsOf({ locals, resources, calls, output }: Module): Expression[] {
  const own = [...resources.flatMap((it) => [it.trigger, it.input]), ...calls.map((it) => it.argument)];
  return [...locals, ...own, output].flatMap(partsOf);
}

function isUsed(module: Module, target: Resource | Call): boolean {
  return (
    expressionsOf(module).some((it) => it.kind === "attribute" && it.of === target) ||
    module.resources.some((it) => it.triggeredBy === target)
  );
}

/** A second move of one thing would make a template that Coder refuses to import. */
function isMoved(module: Module, target: Resource | Call): boolean {
  return module.blocks.some((it) => it.includes(addressOf(target)));
}

function firstKey(repetition: Repetition): string {
  if (!repetition) return "";
  return "count" in repetition ? "[0]" : `["${repetition.keys[0]}"]`;
}

/** Renames a block, changes how it repeats, or both, and most often says so with `moved`. */
function relocate(
  { dice, module, scope }: Place,
  target: Resource | Call | undefined,
  how: "name" | "keys" | "both",
) {
  if (!target || isMoved(module, target)) return false;
  const hasKeys = how === "keys" || (how === "both" && dice.oneIn(2));
  const address = () => addressOf(target) + (hasKeys ? firstKey(target.repetition) : "");
  const from = address();
  if (how !== "keys") target.name += "_new";
  if (how !== "name") target.repetition = dice.oneIn(4) ? undefined : repetition(dice, scope.isRoot);
  if (from !== address() && !dice.oneIn(4)) module.blocks.push(moved(from, address()));
}

function remove({ dice, module }: Place, target: Resource | Call | undefined) {
  if (!target || isUsed(module, target) || isMoved(module, target)) return false;
  module.resources = module.resources.filter((it) => it !== target);
  module.calls = module.calls.filter((it) => it !== target);
  if (dice.oneIn(3)) return;
  const lifecycle = block("lifecycle", `destroy = ${dice.oneIn(4)}`);
  module.blocks.push(block("removed", `from = ${addressOf(target)}`, lifecycle));
}

const EDITS: Record<string, Edit> = {
  "a default": ({ dice, root: { defaults } }) =>
    void dice.among([
      () => (defaults.region = dice.among([...REGIONS, "asia"])),
      () => (defaults.size = dice.among([10, 12, 20, 300])),
      () => (defaults.big = !defaults.big),
    ])(),
  "a collection": ({ dice, root: { defaults } }) =>
    void dice.among([
      () => (defaults.zones = dice.among([["b", "a"], ["a"], ["a", "b", "c"]])),
      () =>
        (defaults.tiers = dice.among([{ eu: "gold" }, { eu: "iron", us: "silver" }] as Record<
          string,
          string
        >[])),
    ])(),
  "a given value": ({ dice, root }) =>
    Object.assign(
      root.given,
      dice.oneIn(2) ? { region: dice.among(REGIONS) } : { size: dice.among(["10", "20"]) },
    ),
  "a validation": ({ dice, root }) => (root.validation = dice.among(["var.size >= 5", "var.size >= 15"])),
  "a local": ({ dice, module, scope }) =>
    (module.locals[0] = expression(dice, { ...scope, locals: 0, upstream: [] }, 1)),
  "a literal": ({ dice, module }) => {
    const literal = dice.among(expressionsOf(module).filter((it) => it.kind === "literal"));
    return !!literal && (literal.value = dice.among(WORDS));
  },
  "a spelling": ({ module }) => {
    const joined = expressionsOf(module).filter((it) => it.kind === "joined");
    for (const it of joined) it.spelling = (it.spelling + 1) % SPELLINGS.length;
    return joined.length > 0;
  },
  "the locals' syntax": ({ module }) => void (module.hasJsonLocals = !module.hasJsonLocals),
  "a file": ({ dice, module }) => {
    const [path, text] = dice.among([
      ["files/a.txt", "edited\n"],
      ["files/b.txt", "edited\n"],
      ["files/c.txt", "third\n"],
      ["files/c.md", "third\n"],
      ["settings.yaml", "note: two\ndisk: 'ssd'\n"],
      ["settings.yaml", "disk: hdd\nnote: one\n"],
      ["settings.yaml", "drive: ssd\n"],
      ["name.tftpl", 'disk of ${"${who}"}'],
      ["name.tftpl", "${who}'s disk"],
    ] as const);
    module.files[path] = text;
  },
  "a trigger": ({ dice, resource, scope }) =>
    void (resource.trigger = dice.oneIn(6) ? undefined : expression(dice, scope)),
  "an input": ({ dice, resource, scope }) =>
    resource.type === "terraform_data" && (resource.input = expression(dice, scope, 1)),
  "a module's argument": ({ dice, module, scope }) =>
    module.calls.length > 0 &&
    (dice.among(module.calls).argument = expression(dice, { ...scope, upstream: [] }, 1)),
  "a new resource": ({ dice, module, scope }) =>
    module.resources.push(resource(dice, scope, `added${dice.below(1e6)}`)),
  "a resource's name": (place) => relocate(place, place.resource, "name"),
  "a resource's keys": (place) => relocate(place, place.resource, "keys"),
  "a resource's name and keys": (place) => relocate(place, place.resource, "both"),
  "a module's name": (place) => relocate(place, place.module.calls[0], "name"),
  "a module's keys": (place) =>
    relocate(place, place.module.calls[0], place.dice.among(["keys", "both"] as const)),
  "a resource is removed": (place) => remove(place, place.resource),
  "a module is removed": (place) => remove(place, place.module.calls[0]),
  "a resource moves into a module": ({ dice, module, resource }) => {
    const call = module.calls.find((it) => !it.repetition && !isMoved(module, it));
    if (!call || resource.alias || isUsed(module, resource) || isMoved(module, resource)) return false;
    const name = `taken_${resource.name}`;
    if (call.module.resources.some((it) => it.name === name)) return false;
    module.resources = module.resources.filter((it) => it !== resource);
    // It keeps its trigger only if that can be passed in without a circle.
    const canPass = partsOf(resource.trigger).every((it) => it.kind !== "attribute");
    if (resource.trigger && canPass) call.argument = resource.trigger;
    const trigger: Expression | undefined = resource.trigger && { kind: "source", text: "var.label" };
    const repeats =
      resource.repetition && "count" in resource.repetition ? { count: "2" } : resource.repetition;
    const taken = {
      ...resource,
      name,
      trigger,
      repetition: repeats,
      input: undefined,
      triggeredBy: undefined,
    };
    taken.lifecycle = taken.lifecycle.filter((it) => !it.includes("precondition"));
    call.module.resources.push(taken);
    if (!dice.oneIn(4))
      module.blocks.push(moved(addressOf(resource), `${addressOf(call)}.${addressOf(taken)}`));
  },
  ignore_changes: ({ dice, resource }) =>
    void (resource.ignores = resource.ignores ? undefined : dice.among(["trigger", "all"] as const)),
  prevent_destroy: ({ resource }) =>
    void (resource.lifecycle = resource.lifecycle.length > 0 ? [] : ["prevent_destroy = true"]),
  replace_triggered_by: ({ dice, resource, scope }) =>
    (resource.triggeredBy = dice.among(scope.upstream.filter((it) => it.type !== "module"))) ?? false,
  "a precondition": ({ dice, resource, scope }) => {
    const condition = dice.among(scope.isRoot ? [...CONDITIONS, "var.size > 0"] : ["length(local.l0) >= 0"]);
    resource.lifecycle.push(block("precondition", `condition = ${condition}`, 'error_message = "Refused."'));
  },
  "a provider block": ({ dice, root }) => {
    if (dice.oneIn(2) || root.blocks.some((it) => /alias = "second"|provider "random" {\n\n/.test(it)))
      return false;
    if (dice.oneIn(3)) return root.blocks.push(block('provider "random"', ""));
    if (dice.oneIn(2)) root.blocks = root.blocks.filter((it) => !it.startsWith("provider"));
    for (const it of root.resources) it.alias = undefined;
    useAlias(root, "second");
  },
};

export const EDIT_NAMES = Object.keys(EDITS);

function placeIn(dice: Dice, root: Template): Place | undefined {
  const module = dice.oneIn(2) ? root : dice.among(modulesOf(root));
  const at = dice.below(module.resources.length || 1);
  const scope = {
    isRoot: module === root,
    locals: module.locals.length,
    upstream: module.resources.slice(0, at),
  };
  return module.resources[at] && { dice, root, module, resource: module.resources[at], scope };
}

export function pairOf(seed: number): Pair {
  const dice = new Dice(seed);
  const root = template(dice);
  const side = (): Side => ({ files: filesOf(root), values: { ...root.given } });
  const old = side();
  const edits: string[] = [];
  const wanted = 1 + dice.below(3);
  while (edits.length < wanted || JSON.stringify(side()) === JSON.stringify(old)) {
    const [name, place] = [dice.among(EDIT_NAMES), placeIn(dice, root)];
    if (!place) break;
    if (EDITS[name]!(place) !== false) edits.push(name);
  }
  return { seed, edits, old, new: side() };
}
