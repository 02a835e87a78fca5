// Connections through a proxy. It is a bundle of its own, which most runs never load.
import type { Agent, AgentOptions } from "node:http";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { SocksProxyAgent } from "socks-proxy-agent";

/** `options` are those of the connections to the proxy. */
export function proxyAgent(
  proxy: string,
  isSecure: boolean,
  options: AgentOptions & { ca?: string; signal: AbortSignal },
): Agent {
  // With the `h`, the proxy looks the host up, as it does for Coder's CLI.
  if (proxy.startsWith("socks5:")) return new SocksProxyAgent(proxy.replace(":", "h:"), { keepAlive: true });
  // Many proxies allow CONNECT to port 443 only, so plain HTTP is forwarded instead.
  return isSecure ? new HttpsProxyAgent(proxy, options) : new HttpProxyAgent(proxy, options);
}
