// Our schema and protocol with nothing behind them: no wasm, no files and no requests. Its plan is the
// least that any provider in Node with this schema costs.
import { handlersFor, type Resource } from "../ts/provider/protocol/index.js";
import { serve } from "../ts/provider/protocol/server.js";
import { schemas } from "../ts/provider/schemas.js";

const unsupported = () => Promise.reject(new Error("This provider only plans no change."));

const template: Resource = {
  validate: () => [],
  upgrade: (_, state) => state,
  read: (stored) => Promise.resolve(stored),
  plan: (request) => Promise.resolve({ state: request.prior, private: request.private }),
  apply: unsupported,
  import: unsupported,
  move: unsupported,
};

const idle = {
  configure: () => Promise.resolve(),
  resources: { codercdk_template: template },
  dataSources: {},
};

void serve(schemas, (lifetime) => Promise.resolve(handlersFor(idle, schemas, lifetime)));
