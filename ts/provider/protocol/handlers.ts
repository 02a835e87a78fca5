// One function per call of the protocol: decode, ask the provider, encode.
import { type Diagnostic, failure } from "../../core/diagnostics.js";
import type { Field, MessageFns, ProviderDefinition, SavedState, StateReply } from "./plugin.generated.js";
import { diagnosticsOf, toProblems } from "./problems.js";
import type { Provider, Schema, Stored, Values } from "./types.js";
import { pack, unpack } from "./values.js";

type Methods = (typeof ProviderDefinition)["methods"];
type Message<Codec> = Codec extends MessageFns<infer Decoded> ? Decoded : never;
type Handlers = {
  [Name in keyof Methods]: (
    request: Message<Methods[Name]["requestType"]>,
  ) => Message<Methods[Name]["responseType"]> | Promise<Message<Methods[Name]["responseType"]>>;
};

const NESTING = { single: 1, list: 2, set: 3 };
const NOTHING: Stored = { state: null, private: "" };

/** @param applied Told of each result of an apply, just before Terraform is. */
export function handlersFor(provider: Provider, applied: (stored: Stored) => void): Handlers {
  return {
    getProviderSchema: () => ({
      provider: blockOf(provider.schema),
      resources: Object.entries(provider.resources).map(([name, { schema, schemaVersion }]) => ({
        name,
        schema: blockOf(schema, schemaVersion),
      })),
      dataSources: Object.entries(provider.dataSources).map(([name, { schema }]) => ({
        name,
        schema: blockOf(schema),
      })),
      capabilities: { plansDestroy: true, schemaMayBeCached: true, movesState: true },
    }),

    validateProviderConfig: () => ({}),

    configureProvider: ({ config }) =>
      check(provider.schema, async () => {
        await provider.configure(unpack(config, provider.schema) ?? {});
        return [];
      }),

    stopProvider() {
      provider.stop();
      return {};
    },

    validateResourceConfig({ type, config, client }) {
      const resource = named(provider.resources, type);
      const writeOnlyAllowed = client?.writeOnlyAllowed ?? false;
      return check(resource.schema, () =>
        resource.validate(unpack(config, resource.schema) ?? {}, { writeOnlyAllowed }),
      );
    },

    upgradeResourceState({ type, version, state }) {
      const resource = named(provider.resources, type);
      return store(resource.schema, NOTHING, () => ({
        ...NOTHING,
        state: resource.upgrade(version, parse(state)),
      }));
    },

    moveResourceState({ type, sourceType, state }) {
      const resource = named(provider.resources, type);
      return store(resource.schema, NOTHING, () => resource.move({ sourceType, state: parse(state) }));
    },

    async importResourceState({ type, id }) {
      const resource = named(provider.resources, type);
      const { problems, ...imported } = await store(resource.schema, NOTHING, () => resource.import(id));
      return { problems, resources: [{ type, ...imported }] };
    },

    readResource(request) {
      const resource = named(provider.resources, request.type);
      const prior = { state: unpack(request.state, resource.schema) ?? {}, private: request.private };
      return store(resource.schema, prior, () => resource.read(prior));
    },

    planResourceChange(request) {
      const resource = named(provider.resources, request.type);
      const prior = unpack(request.prior, resource.schema);
      return store(resource.schema, { state: prior, private: request.private }, async () => {
        const config = unpack(request.config, resource.schema);
        if (config) return resource.plan({ prior, config, private: request.private });
        return {
          state: null,
          private: request.private,
          diagnostics: await resource.planDestroy?.(prior ?? {}),
        };
      });
    },

    applyResourceChange(request) {
      const resource = named(provider.resources, request.type);
      const prior = unpack(request.prior, resource.schema);
      return store(resource.schema, { state: prior, private: request.private }, async () => {
        const stored = await resource.apply({
          prior,
          planned: unpack(request.planned, resource.schema),
          config: unpack(request.config, resource.schema),
          private: request.private,
        });
        applied(stored);
        return stored;
      });
    },

    validateDataResourceConfig({ type, config }) {
      const source = named(provider.dataSources, type);
      return check(source.schema, () => source.validate(unpack(config, source.schema) ?? {}));
    },

    readDataSource({ type, config }) {
      const source = named(provider.dataSources, type);
      return store(source.schema, NOTHING, async () => ({
        ...NOTHING,
        ...(await source.read(unpack(config, source.schema) ?? {})),
      }));
    },
  };
}

function named<T>(types: Record<string, T>, name: string): T {
  const found = types[name];
  if (!found) throw failure("wrong-resource-type", `the provider has no type named ${name}`);
  return found;
}

function parse(state: SavedState | undefined): Values {
  return JSON.parse(state?.json.toString() ?? "{}") as Values;
}

async function check(schema: Schema, work: () => Diagnostic[] | Promise<Diagnostic[]>) {
  try {
    return { problems: toProblems(await work(), schema) };
  } catch (thrown) {
    return { problems: toProblems(diagnosticsOf(thrown), schema) };
  }
}

/** The reply for what `work` returns or, when it throws, for `prior` with the errors. */
async function store(
  schema: Schema,
  prior: Stored,
  work: () => Stored | Promise<Stored>,
): Promise<StateReply> {
  const reply = (stored: Stored, diagnostics: readonly Diagnostic[]) => ({
    state: pack(stored.state, schema),
    private: stored.private,
    problems: toProblems(diagnostics, schema),
  });
  try {
    const stored = await work();
    return reply(stored, stored.diagnostics ?? []);
  } catch (thrown) {
    return reply(prior, diagnosticsOf(thrown));
  }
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
