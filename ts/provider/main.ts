// The Terraform provider's entry point.
import "../engine/tuning.js";
import { showProgress } from "./progress.js";
import { serve } from "./protocol/index.js";
import { Context } from "./resources/context.js";
import { templateDataSource } from "./resources/data-source.js";
import { rolloutResource } from "./resources/rollout.js";
import { providerSchema } from "./resources/schema.js";
import { templateResource } from "./resources/template.js";

const interrupt = new AbortController();
const context = new Context();

void serve({
  schema: providerSchema,
  configure: (config) => context.configure(config, { report: showProgress, signal: interrupt.signal }),
  stop: () => interrupt.abort(),
  resources: { codercdk_template: templateResource(context), codercdk_rollout: rolloutResource(context) },
  dataSources: { codercdk_template: templateDataSource(context) },
});
