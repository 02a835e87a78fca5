// The main paths in Firefox. Playwright drives only its own builds of it, so here a page of ours holds the
// previewer in a frame, takes the steps, and posts what it saw.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { scratch, writeFiles } from "../support/terraform.js";
import { ARCHIVES, PAGE } from "./fixtures.js";

/** It can reach only an address that needs no name. */
const SETTINGS = {
  "network.dns.disabled": true,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "toolkit.telemetry.enabled": false,
  "app.update.enabled": false,
};

/** Runs in the browser. */
async function steps() {
  const page = frames[0];
  const find = async (selector: string) => {
    for (const deadline = Date.now() + 30_000; Date.now() < deadline;) {
      const found = [...page.document.querySelectorAll<HTMLInputElement>(selector)];
      if (found.length > 0) return found;
      await new Promise(requestAnimationFrame);
    }
    throw new Error(`nothing matches ${selector}`);
  };
  const texts = async (selector: string) => (await find(selector)).map((it) => it.textContent.trim());

  const [[input], chosen] = [await find("input[multiple]"), new DataTransfer()];
  chosen.items.add(new File([await (await fetch("archive")).blob()], "gnu.tar.gz"));
  input.files = chosen.files;
  input.dispatchEvent(new Event("change"));
  const archive = await texts(".title .quiet");

  page.location.hash = "example=change";
  const [verdict, risks] = [await texts(".verdict p"), await texts(".diff .risk .chip")];

  page.location.hash = "example=change&tab=parameters";
  const byDefault = await texts(".own-outcome h3 .chip");
  const [memory] = await find("select");
  memory.value = "8192";
  memory.dispatchEvent(new Event("change"));
  return { archive, verdict, risks, byDefault, answered: await texts(".own-outcome h3 .outcome-fine") };
}

test("it opens an archive, compares, and evaluates the form", async ({ onTestFinished }) => {
  const report = `(${steps})().catch(String).then((it) => fetch("seen", { method: "POST", body: JSON.stringify(it) }))`;
  const files = {
    "/": `<iframe src="page" width="1280" height="800"></iframe><script>onload = () => ${report}</script>`,
    "/page": readFileSync(new URL(PAGE)),
    "/archive": readFileSync(join(ARCHIVES, "gnu.tar.gz")),
  };
  const server = createServer(async (request, response) => {
    if (request.url === "/seen") server.emit("seen", await json(request));
    response.setHeader("content-type", "text/html").end(files[request.url]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());

  const profile = scratch();
  const lines = Object.entries(SETTINGS).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFiles(profile, { "user.js": lines.join("") });
  const program = execFileSync("sh", ["-c", "command -v firefox-esr || command -v firefox"], {
    encoding: "utf8",
  }).trim();
  const url = `http://127.0.0.1:${server.address().port}/`;
  const firefox = spawn(program, ["--headless", "--no-remote", "--profile", profile, url], {
    stdio: "ignore",
  });
  const ended = once(firefox, "exit");
  onTestFinished(async () => void (firefox.kill(), await ended));

  const [seen] = await Promise.race([once(server, "seen"), ended]);
  expect(seen).toEqual({
    archive: ["8 files"],
    verdict: ["This would publish a new version."],
    risks: ["asks"],
    byDefault: ["asks"],
    answered: ["fine"],
  });
});
