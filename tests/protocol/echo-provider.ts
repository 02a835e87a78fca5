// A provider that stores what it is given, to test the protocol apart from Coder.
import { writeFileSync } from "node:fs";
import { failure } from "../../ts/core/diagnostics.js";
import {
  handlersFor,
  type Provider,
  type Resource,
  type Schema,
  type Schemas,
  UNKNOWN,
} from "../../ts/provider/protocol/index.js";
import { serve } from "../../ts/provider/protocol/server.js";

const optional = { description: "", optional: true };
const computed = { description: "", computed: true };
const schema: Schema = {
  id: { ...computed, type: "string" },
  text: { ...optional, type: "string" },
  amount: { ...optional, type: "number" },
  action: { ...optional, type: "string" },
  items: {
    ...optional,
    nesting: "list",
    attributes: {
      tf_vars: { ...optional, type: ["map", "string"] },
      secret: { ...optional, writeOnly: true, type: "string" },
    },
  },
  seen: { ...computed, type: "string" },
};

let greeting = "";
let stopped: AbortSignal;

const echo: Resource = {
  validate(config, { writeOnlyAllowed }) {
    if (config.action !== "warn") return [];
    const summary = `write-only ${writeOnlyAllowed ? "allowed" : "refused"}`;
    const location = { file: "main.tf", line: 3 };
    return [
      { severity: "warning", code: "x", summary, detail: "Why.", attribute: "items.0.tfVars.a.b", location },
      { severity: "warning", code: "x", summary: "plain", detail: "", attribute: "action" },
    ];
  },
  upgrade: (version, json) => (version === 0 ? { id: json.id, text: json.old_text, foreign: 1 } : json),
  read: async (stored) => stored,
  plan: async ({ prior, config, private: kept }) => ({
    state: {
      ...config,
      id: prior?.id ?? UNKNOWN,
      seen: prior && prior.action === config.action ? prior.seen : UNKNOWN,
    },
    private: kept,
  }),
  async apply({ planned, config, private: kept }) {
    if (!planned) return { state: null, private: "" };
    if (planned.action === "refuse") throw failure("refused", "not today", "Try tomorrow.");
    if (planned.action === "crash") throw new TypeError("a bug");
    const seen =
      planned.seen === UNKNOWN ? `${greeting}|${kept}|${config.items?.[0]?.secret?.length}` : planned.seen;
    const stored = { state: { ...planned, id: "one", seen }, private: "kept é" };
    if (planned.action !== "wait") return stored;
    writeFileSync("waiting", String(process.pid));
    await new Promise((resolve) => stopped.addEventListener("abort", resolve));
    writeFileSync("stopped", "");
    return { ...stored, diagnostics: [{ severity: "warning", code: "x", summary: "cut short", detail: "" }] };
  },
  import: async (id) => ({ state: { id, text: "imported" }, private: "" }),
  move: async ({ sourceType, state }) => ({ state: { id: state.id, text: sourceType }, private: "" }),
};

const schemas: Schemas = {
  provider: { greeting: { ...optional, type: "string" } },
  resources: { codercdk_echo: { schema, version: 1 } },
  dataSources: { codercdk_echo: { schema } },
};

const provider: Provider = {
  async configure(config, interrupt) {
    greeting = String(config.greeting);
    stopped = interrupt;
  },
  resources: { codercdk_echo: echo },
  dataSources: {
    codercdk_echo: { validate: () => [], read: async (config) => ({ state: { ...config, seen: greeting } }) },
  },
};

void serve(schemas, async (lifetime) => handlersFor(provider, schemas, lifetime));
