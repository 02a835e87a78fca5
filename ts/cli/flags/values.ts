// Readers of flag values.
import { InvalidArgumentError } from "commander";
import { splitCsv } from "../../client/csv.js";
import { failure } from "../../core/index.js";

export const TEMPLATE_HELP = "a template, as name or organization/name";
export const JSON_HELP = "print the result as JSON";

export function append(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** The spellings that Coder's CLI takes. */
export function truthValue(text: string): boolean {
  if (/^(true|t|1)$/i.test(text)) return true;
  if (/^(false|f|0)$/i.test(text)) return false;
  throw new InvalidArgumentError("Give true or false, after an equals sign.");
}

/** A flag that is wrongly written. Unlike commander's own errors, it never repeats the value. */
export class UsageError extends Error {}

const PAIR = /^\s*([^\s=]+)=(.*)$/s;

/**
 * Reads the `name=value` texts of a repeatable flag. The last value of a name wins.
 *
 * Coder's CLI reads each text as a line of CSV, so `a=1,b=2` is two pairs. What it would refuse, such as
 * `zones=["a","b"]`, is one pair here.
 *
 * @param isName Whether what follows a comma can start a pair. If not, the comma could mean either.
 */
export function readPairs(
  flag: string,
  texts: readonly string[] = [],
  isName: (name: string) => boolean = () => true,
): Record<string, string> {
  const pairs = texts.filter(Boolean).flatMap((text) => {
    const fields = splitCsv(text) ?? [];
    const isList = fields.every((field) => PAIR.test(field)) && (fields.length > 1 || text.startsWith('"'));
    return (isList && fields.length > 0 ? fields : [text]).map((field, index) => {
      const [, name, value = ""] = PAIR.exec(field) ?? [];
      if (name === undefined) throw new UsageError(`${flag} takes name=value`);
      if (index === 0 || isName(name)) return [name, value] as const;
      throw failure(
        "invalid-option",
        `a comma in ${flag} ${PAIR.exec(fields[0] ?? "")?.[1]}=… is followed by an undeclared name and "="`,
        `For several values, repeat ${flag}. For one that holds a comma, write ${flag} '"name=a,b=c"'.`,
      );
    });
  });
  return Object.fromEntries(pairs);
}

/** Each text is one value, commas and all. A parameter's name may hold spaces. */
export function readParameters(texts: readonly string[] = []): Record<string, string> {
  const pairs = texts.map((text) => {
    const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (name === undefined) throw new UsageError("--parameter takes name=value");
    return [name, value] as const;
  });
  return Object.fromEntries(pairs);
}
