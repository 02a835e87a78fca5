import type { Schemas } from "./protocol/types.js";
import { ROLLOUT_SCHEMA_VERSION, rolloutSchema } from "./resources/rollout-schema.js";
import { lookupSchema, providerSchema, SCHEMA_VERSION, templateSchema } from "./resources/schema.js";

export const schemas: Schemas = {
  provider: providerSchema,
  resources: {
    codercdk_template: { schema: templateSchema, version: SCHEMA_VERSION },
    codercdk_rollout: { schema: rolloutSchema, version: ROLLOUT_SCHEMA_VERSION },
  },
  dataSources: { codercdk_template: { schema: lookupSchema } },
};
