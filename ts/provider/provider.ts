// What stands behind the schemas. It is a bundle of its own, and has the handlers since they share its errors.
import "../engine/tuning.js";
import { showProgress } from "./progress.js";
import type { Provider } from "./protocol/index.js";
import { Context } from "./resources/context.js";
import { templateDataSource } from "./resources/data-source.js";
import { rolloutResource } from "./resources/rollout.js";
import { templateResource } from "./resources/template.js";

export { handlersFor } from "./protocol/index.js";

const context = new Context();

export const provider: Provider = {
  configure: (config, signal) => context.configure(config, { report: showProgress, signal }),
  resources: { codercdk_template: templateResource(context), codercdk_rollout: rolloutResource(context) },
  dataSources: { codercdk_template: templateDataSource(context) },
};
