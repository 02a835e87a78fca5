// One function for each call that asks the provider something: decode, ask, encode.
import { type Diagnostic, failure } from "../../core/diagnostics.js";
import type { Lifetime } from "./lifetime.js";
import type { MessageFns, ProviderDefinition, SavedState, StateReply } from "./plugin.generated.js";
import { diagnosticsOf, toProblems } from "./problems.js";
import type { Provider, Schema, Schemas, Stored, Values } from "./types.js";
import { pack, unpack } from "./values.js";

type Methods = Omit<(typeof ProviderDefinition)["methods"], "getProviderSchema">;
type Message<Codec> = Codec extends MessageFns<infer Decoded> ? Decoded : never;
export type Handlers = {
  [Name in keyof Methods]: (
    request: Message<Methods[Name]["requestType"]>,
  ) => Message<Methods[Name]["responseType"]> | Promise<Message<Methods[Name]["responseType"]>>;
};

const NOTHING: Stored = { state: null, private: "" };

export function handlersFor(provider: Provider, schemas: Schemas, lifetime: Lifetime): Handlers {
  const resourceOf = (type: string) => ({
    ...named(schemas.resources, type),
    resource: named(provider.resources, type),
  });
  const sourceOf = (type: string) => ({
    ...named(schemas.dataSources, type),
    source: named(provider.dataSources, type),
  });
  return {
    validateProviderConfig: () => ({}),

    configureProvider: ({ config }) =>
      check(schemas.provider, async () => {
        await provider.configure(unpack(config, schemas.provider) ?? {}, lifetime.interrupt);
        return [];
      }),

    stopProvider() {
      lifetime.stop();
      return {};
    },

    validateResourceConfig({ type, config, client }) {
      const { resource, schema } = resourceOf(type);
      const writeOnlyAllowed = client?.writeOnlyAllowed ?? false;
      return check(schema, () => resource.validate(unpack(config, schema) ?? {}, { writeOnlyAllowed }));
    },

    upgradeResourceState({ type, version, state }) {
      const { resource, schema } = resourceOf(type);
      return store(schema, NOTHING, () => ({
        ...NOTHING,
        state: resource.upgrade(version, parse(state)),
      }));
    },

    moveResourceState({ type, sourceType, state }) {
      const { resource, schema } = resourceOf(type);
      return store(schema, NOTHING, () => resource.move({ sourceType, state: parse(state) }));
    },

    async importResourceState({ type, id }) {
      const { resource, schema } = resourceOf(type);
      const { problems, ...imported } = await store(schema, NOTHING, () => resource.import(id));
      return { problems, resources: [{ type, ...imported }] };
    },

    readResource(request) {
      const { resource, schema } = resourceOf(request.type);
      const prior = { state: unpack(request.state, schema) ?? {}, private: request.private };
      return store(schema, prior, () => resource.read(prior));
    },

    planResourceChange(request) {
      const { resource, schema } = resourceOf(request.type);
      const prior = unpack(request.prior, schema);
      return store(schema, { state: prior, private: request.private }, async () => {
        const config = unpack(request.config, schema);
        if (config) return resource.plan({ prior, config, private: request.private });
        return {
          state: null,
          private: request.private,
          diagnostics: await resource.planDestroy?.(prior ?? {}),
        };
      });
    },

    applyResourceChange(request) {
      const { resource, schema } = resourceOf(request.type);
      const prior = unpack(request.prior, schema);
      return store(schema, { state: prior, private: request.private }, async () => {
        const stored = await resource.apply({
          prior,
          planned: unpack(request.planned, schema),
          config: unpack(request.config, schema),
          private: request.private,
        });
        lifetime.applied(stored);
        return stored;
      });
    },

    validateDataResourceConfig({ type, config }) {
      const { source, schema } = sourceOf(type);
      return check(schema, () => source.validate(unpack(config, schema) ?? {}));
    },

    readDataSource({ type, config }) {
      const { source, schema } = sourceOf(type);
      return store(schema, NOTHING, async () => ({
        ...NOTHING,
        ...(await source.read(unpack(config, schema) ?? {})),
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
