// Connections through a proxy. It is a bundle of its own, which most runs never load.
import type { Agent, AgentOptions } from "node:http";
import { unescape } from "node:querystring";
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

  // NODE_DEBUG=http prints the agent, so the credentials stay in a function.
  const { origin, username, password } = new URL(proxy);
  const login = Buffer.from(unescape(`${username}:${password}`)).toString("base64");
  const headers = () => (username || password ? { "Proxy-Authorization": `Basic ${login}` } : {});
  // Many proxies allow CONNECT to port 443 only, so plain HTTP is forwarded instead.
  const ProxyAgent = isSecure ? HttpsProxyAgent : HttpProxyAgent;
  return new ProxyAgent(origin, { ...options, headers });
}
