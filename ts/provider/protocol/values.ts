// Values on the wire: msgpack, read and written along a schema.
import { Decoder, Encoder, ExtData } from "@msgpack/msgpack";
import type { Packed } from "./plugin.generated.js";
import {
  type Attribute,
  type AttributeType,
  type Schema,
  UNKNOWN,
  type Value,
  type Values,
} from "./types.js";

/** An attribute's type, with a nested object standing as its schema. */
export type Shape = AttributeType | { object: Schema } | ["list" | "set", { object: Schema }];

export function shapeOf(attribute: Attribute): Shape {
  if ("type" in attribute) return attribute.type;
  const shape = { object: attribute.attributes };
  return attribute.nesting === "single" ? shape : [attribute.nesting, shape];
}

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

// Left to itself the library drops a leading BOM and refuses the key `__proto__`. So strings are
// decoded here, and keys carry a prefix until they are out of its hands.
const KEY_PREFIX = ":";
const decoder = new Decoder({
  rawStrings: true,
  keyDecoder: {
    canBeCached: () => true,
    decode: (bytes, offset, length) => KEY_PREFIX + utf8.decode(bytes.subarray(offset, offset + length)),
  },
});
const encoder = new Encoder();
const UNKNOWN_ON_WIRE = new ExtData(0, new Uint8Array(1));

export function unpack(packed: Packed | undefined, schema: Schema): Values | null {
  if (!packed?.msgpack.length) return null;
  return fromWire(decoder.decode(packed.msgpack), { object: schema }) as Values | null;
}

export function pack(values: Values | null, schema: Schema): Packed {
  return { msgpack: Buffer.from(encoder.encodeSharedRef(toWire(values, { object: schema }))) };
}

function fromWire(wire: unknown, shape: Shape): Value {
  if (wire === null || wire === undefined) return null;
  // Every extension is an unknown: type 0 is a bare one, type 12 one with a known prefix or bounds.
  if (wire instanceof ExtData) return UNKNOWN;
  if (typeof shape === "string") {
    if (!(wire instanceof Uint8Array)) return wire as number | boolean;
    // A number that a float cannot hold exactly, such as 0.1, travels as text.
    return shape === "number" ? Number(utf8.decode(wire)) : utf8.decode(wire);
  }
  const fields = wire as Record<string, unknown>;
  if ("object" in shape) {
    return mapEntries(shape.object, (name, field) => [
      name,
      fromWire(fields[KEY_PREFIX + name], shapeOf(field)),
    ]);
  }
  const [collection, element] = shape;
  return collection === "map"
    ? mapEntries(fields, (key, item) => [key.slice(KEY_PREFIX.length), fromWire(item, element)])
    : (wire as unknown[]).map((item) => fromWire(item, element));
}

function toWire(value: Value | undefined, shape: Shape): unknown {
  if (value === UNKNOWN) return UNKNOWN_ON_WIRE;
  if (value === null || value === undefined) return null;
  if (typeof shape === "string") return value;
  const fields = value as Values;
  if ("object" in shape) {
    return mapEntries(shape.object, (name, field) => [
      name,
      field.writeOnly ? null : toWire(fields[name], shapeOf(field)),
    ]);
  }
  const [collection, element] = shape;
  return collection === "map"
    ? mapEntries(fields, (key, item) => [key, toWire(item, element)])
    : (value as Value[]).map((item) => toWire(item, element));
}

function mapEntries<From, To>(from: Record<string, From>, map: (key: string, value: From) => [string, To]) {
  return Object.fromEntries(Object.entries(from).map(([key, value]) => map(key, value)));
}
