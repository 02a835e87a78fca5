import type { Diagnostic } from "../../core/diagnostics.js";

/** A value that Terraform will know only during apply. It can stand at any depth. */
export const UNKNOWN: unique symbol = Symbol("unknown");

export type Value = null | boolean | number | string | typeof UNKNOWN | Value[] | { [key: string]: Value };

/** An object's attributes, under their snake_case names. */
export type Values = Record<string, Value>;

export type AttributeType = "string" | "number" | "bool" | ["list" | "set" | "map", AttributeType];

export type Attribute = {
  description: string;
  required?: boolean;
  optional?: boolean;
  computed?: boolean;
  sensitive?: boolean;
  /** Arrives in the configuration only. Whatever is returned for it, Terraform is sent null. */
  writeOnly?: boolean;
} & ({ type: AttributeType } | { nesting: "single" | "list" | "set"; attributes: Schema });

export type Schema = Record<string, Attribute>;

/** What Terraform keeps of a resource. Absent attributes become null and foreign ones are dropped. */
export interface Stored {
  /** Null when the object does not exist. */
  state: Values | null;
  /** Kept beside the state and never shown. Empty when there is none. */
  private: string;
  diagnostics?: Diagnostic[];
  /** For a create: takes it back, if the run was interrupted and Terraform may have died before storing it. */
  undo?: () => Promise<unknown>;
}

/** A managed resource. When a method throws, Terraform keeps the prior state and private data. */
export interface Resource {
  validate(config: Values, client: { writeOnlyAllowed: boolean }): Diagnostic[];
  /** Called for every stored state, also one of the current version. */
  upgrade(version: number, json: Values): Values;
  read(request: { state: Values; private: string }): Promise<Stored>;
  /** A replacement is planned twice: with its prior state, and then with none but the first answer's private data. */
  plan(request: { prior: Values | null; config: Values; private: string }): Promise<Stored>;
  /** Not called for a replacement. */
  planDestroy?(prior: Values): Promise<Diagnostic[] | undefined>;
  apply(request: {
    prior: Values | null;
    planned: Values | null;
    config: Values | null;
    private: string;
  }): Promise<Stored>;
  import(id: string): Promise<Stored>;
  /** Takes over the state of another resource type, for a `moved` block. */
  move(request: { sourceType: string; state: Values }): Promise<Stored>;
}

export interface DataSource {
  validate(config: Values): Diagnostic[];
  read(config: Values): Promise<{ state: Values; diagnostics?: Diagnostic[] }>;
}

/** All that Terraform asks of its first launch of a provider. */
export interface Schemas {
  provider: Schema;
  resources: Record<string, { schema: Schema; version: number }>;
  dataSources: Record<string, { schema: Schema }>;
}

/** What stands behind the schemas, under the same names. */
export interface Provider {
  /** @param interrupt Once it is aborted, calls in flight should return what they have. */
  configure(config: Values, interrupt: AbortSignal): Promise<void>;
  resources: Record<string, Resource>;
  dataSources: Record<string, DataSource>;
}
