// Our schema and protocol with nothing behind them: no wasm, no files and no requests. Its plan is the
// least that any provider in Node with this schema costs.
import { type Resource, serve } from "../ts/provider/protocol/index.js";
import { providerSchema, templateSchema } from "../ts/provider/resources/schema.js";
import { SCHEMA_VERSION } from "../ts/provider/resources/upgrade.js";

const unsupported = () => Promise.reject(new Error("This provider only plans no change."));

const template: Resource = {
  schemaVersion: SCHEMA_VERSION,
  schema: templateSchema,
  validate: () => [],
  upgrade: (_, state) => state,
  read: (stored) => Promise.resolve(stored),
  plan: (request) => Promise.resolve({ state: request.prior, private: request.private }),
  apply: unsupported,
  import: unsupported,
  move: unsupported,
};

void serve({
  schema: providerSchema,
  configure: () => Promise.resolve(),
  stop: () => {},
  resources: { codercdk_template: template },
  dataSources: {},
});
