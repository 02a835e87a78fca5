// Takes the tokens out of props.
import { DefaultTokenResolver, type IResolvable, LazyBase, StringConcat, Token, Tokenization } from "cdktf";
import { Construct, type IConstruct } from "constructs";
import { isUint8Array } from "node:util/types";
import { type Input, type Interpolation, Pending, type Text, Unusable } from "./input.js";
import { CoderSecret } from "./secret.js";

/** Gives the value behind a token. */
export type Resolve = (token: IResolvable, isScalar: boolean) => Input;

// A number token is a double from a range of its own, which prints with an exponent of three digits.
const TOKEN_IN_TEXT = /(\$\{TfToken\[[\w:.-]+\]\}|-\d\.\d+e\+\d{3})/;
const COLLECTION_TOKEN = /[#&]\{TfToken\[[\w:.-]+\]\}/;

/** For a constructor, when it is too early to ask a token for its value. */
export const notYet: Resolve = (_, isScalar) => new Pending([{ terraform: "" }], isScalar);

/** Resolves tokens as the stack of `scope` does, references to other stacks included. */
export function resolverFor(scope: IConstruct): Resolve {
  const options = { scope, resolver: new DefaultTokenResolver(new StringConcat()), preparing: true };
  const resolve: Resolve = (token, isScalar) => {
    if (!(token instanceof LazyBase)) return fromTerraform(Tokenization.resolve(token, options), isScalar);
    // What a Lazy produces is the user's own text, and must not be read as a template.
    let produced: unknown;
    const catcher: Pick<IResolvable, "resolve"> = {
      resolve: (context) => void (produced = token.resolve(context)),
    };
    Tokenization.resolve(catcher, options);
    return toInput(produced, resolve);
  };
  return resolve;
}

export function toInput(value: unknown, resolve: Resolve): Input {
  if (value === undefined || value === null) return null;
  if (typeof value === "boolean" || isUint8Array(value)) return value;
  if (typeof value === "string") return toText(value, resolve);
  if (value instanceof CoderSecret) return toText(value.value, resolve);
  // `reverse` alone throws on an array of one item that is not a string.
  const [token] = Token.isUnresolved(value) ? Tokenization.reverse(value) : [];
  if (token) return resolve(token, typeof value === "number");
  if (typeof value === "number") return Number.isFinite(value) ? value : new Unusable(String(value));
  if (Array.isArray(value)) return Array.from(value, (item) => toInput(item, resolve));
  if (Construct.isConstruct(value)) return new Unusable("a construct (pass one of its attributes)");
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (kind !== "Object") return new Unusable(`of type ${kind}`);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return new Map(entries.map(([key, item]) => [asKey(toText(key, resolve)), toInput(item, resolve)]));
}

function toText(text: string, resolve: Resolve): Input {
  if (COLLECTION_TOKEN.test(text))
    return new Unusable("a list or map token inside other values (use Fn.concat, Fn.merge or Fn.join)");
  const pieces = text.split(TOKEN_IN_TEXT).flatMap((piece, index) => {
    const [token] = index % 2 ? Tokenization.reverse(piece.startsWith("$") ? piece : Number(piece)) : [];
    return token ? [resolve(token, true)] : piece ? [piece] : [];
  });
  const parts: (string | Interpolation)[] = [];
  for (const piece of pieces) {
    if (typeof piece === "object" && !(piece instanceof Pending)) {
      return pieces.length === 1
        ? piece
        : new Unusable("text with a token that is neither text nor a number");
    }
    for (const part of piece instanceof Pending ? piece.parts : [String(piece)]) {
      const last = parts.at(-1);
      // Joined, so that `$` and `{` from two pieces are seen together.
      if (typeof part === "string" && typeof last === "string") parts[parts.length - 1] = last + part;
      else parts.push(part);
    }
  }
  return parts.every((part) => typeof part === "string") ? parts.join("") : new Pending(parts, true);
}

function asKey(key: Input): Text {
  if (typeof key === "string" || key instanceof Pending) return key;
  throw new Error("A token that is used as a key must stand for text.");
}

/** Reads what the CDK made of a token, in which every string is a Terraform template. */
function fromTerraform(resolved: unknown, isScalar: boolean): Input {
  if (typeof resolved === "string") {
    return /[$%]\{/.test(resolved) ? new Pending([{ terraform: resolved }], isScalar) : resolved;
  }
  if (Array.isArray(resolved)) return resolved.map((item) => fromTerraform(item, false));
  if (typeof resolved !== "object" || !resolved) return (resolved ?? null) as null | boolean | number;
  return new Map(
    Object.entries(resolved).map(([key, item]) => [
      asKey(fromTerraform(key, true)),
      fromTerraform(item, false),
    ]),
  );
}
