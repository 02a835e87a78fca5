// Whether Coder is reached through a proxy. The rules are Go's (x/net/http/httpproxy), so that the token
// takes the same way as with Coder's own CLI.
import { BlockList, isIP } from "node:net";
import { domainToASCII } from "node:url";
import { failure } from "../core/diagnostics.js";

const NEVER = ["127.0.0.0/8", "::1"];

/** Each scheme has its own variable, and a bare `host:port` is an HTTP proxy. */
export function proxyFor(origin: string, env: NodeJS.ProcessEnv): { url: string } | undefined {
  const { protocol, hostname, port } = new URL(origin);
  const [variable, usualPort] = protocol === "https:" ? ["HTTPS_PROXY", "443"] : ["HTTP_PROXY", "80"];
  const address = (env[variable] || env[variable.toLowerCase()])?.trim();
  const exceptions = [...NEVER, ...(env.NO_PROXY || env.no_proxy || "").toLowerCase().split(",")];
  const isExcepted = (entry: string) => covers(entry.trim(), unbracketed(hostname), port || usualPort);
  if (!address || hostname === "localhost" || exceptions.some(isExcepted)) return undefined;

  const proxy = URL.parse(address.includes("://") ? address : `http://${address}`);
  if (proxy && /^(https?|socks5):$/.test(proxy.protocol)) return { url: proxy.href };
  const detail = "Write it as http://proxy.example.com:3128, with any user name and password URL-encoded.";
  throw failure("invalid-connection", `${variable} is not the URL of a proxy`, detail);
}

function unbracketed(host: string): string {
  return host.replace(/^\[(.*)\]$/, "$1");
}

function covers(entry: string, host: string, port: string): boolean {
  if (entry === "*") return true;
  const [, name = entry, wantedPort] = /^(\[.*\]|[^:]*):(\d*)$/.exec(entry) ?? [];
  if (!name || (wantedPort && wantedPort !== port)) return false;
  if (!isIP(host)) {
    const [, dot, domain = ""] = /^(\*?\.)?(.*)$/s.exec(name) ?? [];
    return host.endsWith(`.${domainToASCII(domain) || domain}`) || (!dot && host === domainToASCII(domain));
  }
  const [network = "", bits] = unbracketed(name).split("/");
  const most = isIP(network) === 4 ? 32 : 128;
  if (!isIP(network) || !/^\d+$/.test(bits ?? "0") || Number(bits) > most) return false;
  const family = (address: string) => (isIP(address) === 4 ? "ipv4" : "ipv6");
  const range = new BlockList();
  range.addSubnet(network, Number(bits ?? most), family(network));
  return range.check(host, family(host));
}
