import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../support/cli.js";
import { scratch, start } from "../support/terraform.js";

test("a command goes through HTTP_PROXY, and debug logs show neither the token nor the proxy's password", async () => {
  const proxy = createServer((_, response) => response.writeHead(403).end("<title>Blocked</title>"));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const { output } = await start(process.execPath, [CLI, "versions", "docker"], scratch(), {
    CODER_URL: "http://coder.invalid",
    CODER_SESSION_TOKEN: "s3cret-token",
    HTTP_PROXY: `http://me:s3cret-password@127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    DEBUG: "*",
    NODE_DEBUG: "http,https,net,tls",
  }).done;
  expect(output).toContain('The page is titled "Blocked"');
  expect(output).not.toContain("s3cret");
});
