// The Terraform provider's entry point. What it imports is all that a launch for the schemas loads.
import { serve } from "./protocol/server.js";
import { schemas } from "./schemas.js";

void serve(schemas, async (lifetime) => {
  const { handlersFor, provider } = await import("./provider.js");
  return handlersFor(provider, schemas, lifetime);
});
