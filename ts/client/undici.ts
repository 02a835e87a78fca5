// undici's proxy-aware agent alone. Its index also loads fetch, caches and mocks, which doubles the
// provider's bundle and triples the time to the first request.
import api from "undici/lib/api/index.js";
import Dispatcher from "undici/lib/dispatcher/dispatcher.js";

// As the index does.
Object.assign(Dispatcher.prototype, api);

export { default as EnvHttpProxyAgent } from "undici/lib/dispatcher/env-http-proxy-agent.js";
