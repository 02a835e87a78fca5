// The schemas on the wire.
import type { Field, Schemas as SchemasReply } from "./plugin.generated.js";
import type { Schema, Schemas } from "./types.js";

const NESTING = { single: 1, list: 2, set: 3 };

export function describe({ provider, resources, dataSources }: Schemas): SchemasReply {
  return {
    provider: blockOf(provider),
    resources: Object.entries(resources).map(([name, { schema, version }]) => ({
      name,
      schema: blockOf(schema, version),
    })),
    dataSources: Object.entries(dataSources).map(([name, { schema }]) => ({ name, schema: blockOf(schema) })),
    capabilities: { plansDestroy: true, schemaMayBeCached: true, movesState: true },
  };
}

function blockOf(schema: Schema, version = 0) {
  return { version, block: { fields: fieldsOf(schema) } };
}

function fieldsOf(schema: Schema): Field[] {
  return Object.entries(schema).map(([name, attribute]) => ({
    name,
    description: attribute.description,
    required: attribute.required ?? false,
    optional: attribute.optional ?? false,
    computed: attribute.computed ?? false,
    sensitive: attribute.sensitive ?? false,
    writeOnly: attribute.writeOnly ?? false,
    ...("type" in attribute
      ? { type: JSON.stringify(attribute.type) }
      : {
          type: "",
          nested: { fields: fieldsOf(attribute.attributes), nesting: NESTING[attribute.nesting] },
        }),
  }));
}
