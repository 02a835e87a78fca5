import { expect, test } from "vitest";
import { proxyFor } from "./proxy.js";

test.for([
  ["http://localhost:3000", "", false],
  ["http://127.8.0.1", "", false],
  ["http://[::1]:3000", "", false],
  ["http://10.1.2.3", "", true],
  ["http://10.1.2.3", "a.example, 10.0.0.0/8", false],
  ["http://11.1.2.3", "10.0.0.0/8,10.0.0.0/99,/", true],
  ["http://10.1.2.3", "10.1.2.3:80", false],
  ["http://10.1.2.3", "10.1.2.3:81,.2.3", true],
  ["http://[fd00::1]", "fd00::/8", false],
  ["http://[fd00::1]", "[fd00::1]:80", false],
  ["http://example.com", "other.example,*", false],
  ["http://example.com", "EXAMPLE.com", false],
  ["http://example.com", ".example.com,*.example.com,ample.com,example.com:81,:80", true],
  ["http://a.b.example.com", "*.example.com", false],
  ["http://a.example.com:8080", "example.com:8080", false],
  ["http://bücher.example", "bücher.example", false],
] as const)("%s under NO_PROXY=%s", ([url, NO_PROXY, isProxied]) => {
  const proxy = proxyFor(url, { HTTP_PROXY: "proxy.example:3128", NO_PROXY });
  expect(proxy).toEqual(isProxied ? { url: "http://proxy.example:3128/" } : undefined);
});
