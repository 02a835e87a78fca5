// Seeded templates that Terraform can apply.
import { block } from "../support/hcl.js";
import { seeded } from "../support/trees.js";
import { type Call, type Expression, type Module, type Repetition, type Resource } from "./model.js";
import { SPELLINGS, type Template, TYPES } from "./model.js";

export class Dice {
  readonly below: (bound: number) => number;

  constructor(seed: number) {
    this.below = seeded(seed);
  }

  oneIn(odds: number): boolean {
    return this.below(odds) === 0;
  }

  /** Undefined for an empty list. */
  among<T>(items: readonly T[]): T {
    return items[this.below(items.length || 1)]!;
  }
}

export const WORDS = ["home", "Home", "cache", "data", "eu", "10"];
export const REGIONS = ["eu", "us", "EU"];

const FORMS = [
  "lower(@)",
  "upper(@)",
  "trimspace(@)",
  "md5(@)",
  "sha256(@)",
  "base64encode(@)",
  "substr(@, 0, 2)",
  'replace(@, "o", "0")',
  "tostring(length(@))",
  "jsonencode({ name = @ })",
  'element(split("-", @), 0)',
  'coalesce(@, "none")',
  'try(tostring(@), "none")',
];

const FILE_READS = [
  'file("${path.module}/files/a.txt")',
  'filesha1("${path.module}/files/b.txt")',
  'sha1(join("", [for name in fileset(path.module, "files/*.txt") : filemd5("${path.module}/${name}")]))',
  'tostring(length(fileset("${path.module}/files", "*")))',
  'yamldecode(file("${path.module}/settings.yaml")).disk',
  'templatefile("${path.module}/name.tftpl", { who = "me" })',
];

const ROOT_READS = [
  "var.region",
  "var.region",
  "tostring(var.size)",
  'format("%03d", var.size * 2)',
  "tostring(max(var.size, 20))",
  'cidrsubnet("10.0.0.0/16", 8, var.size)',
  "var.tiers[lower(var.region)]",
  'lookup(var.tiers, var.region, "basic")',
  "var.zones[1]",
  "element(var.zones, var.size)",
  'join("+", sort(var.zones))',
  'join("+", setunion(var.zones, ["a"]))',
  'file("${path.module}/files/${var.big ? "a" : "b"}.txt")',
];

export const CONDITIONS = ["var.big", "var.size > 15", 'var.region == "eu"', 'contains(var.zones, "b")'];

/** What an expression may use. Only earlier things, so that there is no circle. */
export interface Scope {
  isRoot: boolean;
  locals: number;
  upstream: (Resource | Call)[];
}

function attribute(dice: Dice, of: Resource | Call): Expression {
  if (of.type === "module") return { kind: "attribute", of, name: "result" };
  return {
    kind: "attribute",
    of,
    name: dice.among(of.type === "terraform_data" && !of.input ? ["id"] : TYPES[of.type].attributes),
  };
}

export function expression(dice: Dice, scope: Scope, depth = 2): Expression {
  const inner = () => expression(dice, scope, depth - 1);
  const roll = dice.below(depth > 0 ? 14 : 9);
  if (roll < 3 && scope.upstream.length > 0) return attribute(dice, dice.among(scope.upstream));
  if (roll < 5) return { kind: "source", text: scope.isRoot ? dice.among(ROOT_READS) : "var.label" };
  if (roll < 7 && scope.locals > 0) return { kind: "source", text: `local.l${dice.below(scope.locals)}` };
  if (roll === 7) return { kind: "source", text: dice.among(FILE_READS) };
  if (roll < 9) return { kind: "literal", value: dice.among(WORDS) };
  if (roll < 11) return { kind: "joined", parts: [inner(), inner()], spelling: dice.below(SPELLINGS.length) };
  if (roll < 13 || !scope.isRoot) return { kind: "applied", form: dice.among(FORMS), argument: inner() };
  return { kind: "choice", condition: dice.among(CONDITIONS), then: inner(), otherwise: inner() };
}

export function repetition(dice: Dice, isRoot: boolean): Repetition {
  const counts = [
    "1",
    "2",
    ...(isRoot ? ["var.big ? 2 : 1", "var.size > 15 ? 1 : 0", "length(var.zones)"] : []),
  ];
  if (dice.oneIn(2)) return { count: dice.among(counts) };
  return { keys: dice.among([["a"], ["a", "b"], ["b", "0"]]), isMap: dice.oneIn(2) };
}

export function resource(dice: Dice, scope: Scope, name: string, isDisk = dice.oneIn(2)): Resource {
  const type = isDisk ? "terraform_data" : dice.among(Object.keys(TYPES) as Resource["type"][]);
  const made: Resource = {
    type,
    name,
    repetition: dice.oneIn(4) ? repetition(dice, scope.isRoot) : undefined,
    trigger: dice.oneIn(6) ? undefined : expression(dice, scope),
    input: type === "terraform_data" && dice.oneIn(2) ? expression(dice, scope, 1) : undefined,
    lifecycle: dice.oneIn(12) ? [dice.among(["prevent_destroy = true", "create_before_destroy = true"])] : [],
  };
  if (dice.oneIn(8)) made.ignores = dice.among(["trigger", "all", made.input ? "input" : "trigger"] as const);
  if (dice.oneIn(8)) {
    // Terraform fails on a trigger that has no instance.
    const resources = scope.upstream.filter((it) => it.type !== "module");
    made.triggeredBy = dice.among(resources.filter((it) => !JSON.stringify([it.repetition]).includes(": 0")));
  }
  return made;
}

function module(dice: Dice, depth: number): Module {
  const scope: Scope = { isRoot: depth === 0, locals: 0, upstream: [] };
  const made: Module = {
    locals: [],
    hasJsonLocals: dice.oneIn(8),
    resources: [],
    calls: [],
    blocks: [],
    files: {
      "files/a.txt": "first\n",
      "files/b.txt": "second\n",
      "settings.yaml": "disk: ssd\nnote: one\n",
      "name.tftpl": "disk of ${who}",
    },
  };
  for (; scope.locals < 2; scope.locals++) made.locals.push(expression(dice, scope, 1));
  for (let left = scope.isRoot ? 2 + dice.below(4) : 1 + dice.below(2); left > 0; left--) {
    if (depth < 2 && dice.oneIn(7)) {
      const name = `m${left}`;
      const call: Call = {
        type: "module",
        name,
        folder: name,
        repetition: dice.oneIn(3) ? repetition(dice, scope.isRoot) : undefined,
        argument: expression(dice, scope, 1),
        module: module(dice, depth + 1),
      };
      made.calls.push(call);
      scope.upstream.push(call);
    }
    made.resources.push(resource(dice, scope, `r${left}`, left === 1 || undefined));
    scope.upstream.push(made.resources.at(-1)!);
  }
  if (!scope.isRoot) made.output = expression(dice, scope, 1);
  return made;
}

/** Gives the root's first resource of a real provider a configuration of its own. */
export function useAlias(template: Template, alias: string): boolean {
  const user = template.resources.find((it) => it.type !== "terraform_data");
  if (!user) return false;
  const provider = user.type.split("_")[0];
  user.alias = alias;
  template.blocks.push(block(`provider "${provider}"`, `alias = "${alias}"`));
  return true;
}

export function template(dice: Dice): Template {
  const made: Template = {
    ...module(dice, 0),
    defaults: {
      region: dice.among(REGIONS),
      size: dice.among([10, 20]),
      big: dice.oneIn(2),
      tiers: { eu: "gold", us: "silver" },
      zones: ["a", "b"],
    },
    given: dice.oneIn(4) ? { region: dice.among(REGIONS) } : {},
  };
  if (dice.oneIn(40)) useAlias(made, "first");
  return made;
}
