// The Terraform provider's entry point.
import "./tuning.js";
import { connect, type Deployment } from "../engine/deployment.js";
import { showProgress } from "./progress.js";
import { serve } from "./protocol/index.js";
import { hasUnknown, strings, text } from "./resources/attributes.js";
import { templateDataSource } from "./resources/data-source.js";
import { providerSchema } from "./resources/schema.js";
import { templateResource } from "./resources/template.js";

const interrupt = new AbortController();
let deployment: Deployment | undefined;

void serve({
  schema: providerSchema,
  async configure(config) {
    // Coder itself may be created in this apply. Terraform configures again once all is known.
    if (hasUnknown(config)) return;
    const login = {
      url: text(config.url),
      token: text(config.token),
      headers: strings(config.headers),
      organization: text(config.organization),
    };
    deployment = await connect(login, { report: showProgress, signal: interrupt.signal });
  },
  stop: () => interrupt.abort(),
  resources: { codercdk_template: templateResource(() => deployment) },
  dataSources: { codercdk_template: templateDataSource(() => deployment) },
});
