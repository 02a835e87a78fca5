// The pool of connections to one deployment, direct or through a proxy.
import { Agent } from "node:http";
import { Agent as HttpsAgent } from "node:https";
import type { Connection } from "./connection.js";

/** Shorter than servers allow, so that no write is sent on a connection that is just being closed. */
const IDLE_MS = 4000;

/** @param closed Ends the connections that still wait for a proxy, which the agent does not know yet. */
export async function agentFor({ url, tls, proxy }: Connection, closed: AbortSignal): Promise<Agent> {
  const isSecure = url.startsWith("https:");
  const pooling = { keepAlive: true, timeout: IDLE_MS };
  if (!proxy) return isSecure ? new HttpsAgent(pooling) : new Agent(pooling);

  if (proxy.url.startsWith("socks5:")) {
    const { SocksProxyAgent } = await import("socks-proxy-agent");
    // With the `h`, the proxy looks the host up, as it does for Coder's CLI.
    return new SocksProxyAgent(proxy.url.replace("socks5:", "socks5h:"), { keepAlive: true });
  }
  const options = { ...pooling, ca: tls?.ca, signal: closed };
  if (isSecure) {
    const { HttpsProxyAgent } = await import("https-proxy-agent");
    return new HttpsProxyAgent(proxy.url, options);
  }
  // Many proxies allow CONNECT to port 443 only, so plain HTTP is forwarded instead.
  const { HttpProxyAgent } = await import("http-proxy-agent");
  return new HttpProxyAgent(proxy.url, options);
}
