import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build, createServer, preview } from "vite";
import { expect, onTestFinished, test } from "vitest";
import * as core from "../../ts/core/index.js";
import { ROOT } from "../support/terraform.js";
import { texts, useBrowser } from "./browser.js";
import { ARCHIVES, folderOf } from "./fixtures.js";

const open = useBrowser();
const archive = readFileSync(join(ARCHIVES, "gnu.tar.gz")).toString("base64");

/** The same code, run here on Node's entry point and in the app on the browser's. */
const REPORT = `(core) => {
  const contents = core.readArchiveBase64(${JSON.stringify(archive)});
  let refusal;
  try {
    core.readArchive(new Uint8Array(9).fill(1));
  } catch (error) {
    refusal = error instanceof core.DiagnosticError && error.diagnostics[0].code;
  }
  const { publishes } = core.diff(contents, core.readArchive(core.pack(contents)));
  return JSON.stringify([Object.keys(core).sort(), contents.contentHash, publishes, refusal]);
}`;

function appWithPackage() {
  const root = folderOf({
    "package.json": '{ "type": "module" }',
    "index.html": '<p id="page"></p><p id="worker"></p><script type="module" src="/main.js"></script>',
    "report.js": `import * as core from "cdktf-coder/core";\nexport const report = (${REPORT})(core);`,
    "worker.js": 'import { report } from "./report.js";\npostMessage(report);',
    "main.js": `import { report } from "./report.js";
      document.getElementById("page").textContent = report;
      const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      worker.onmessage = ({ data }) => (document.getElementById("worker").textContent = data);`,
  });
  // A copy, as npm makes: Vite treats a linked package as the app's own source.
  for (const path of ["package.json", "dist/core"]) {
    cpSync(join(ROOT, path), join(root, "node_modules/cdktf-coder", path), { recursive: true });
  }
  const address = { host: "127.0.0.1", port: 0 };
  return { root, configFile: false, logLevel: "error", server: address, preview: address };
}

test.each([
  ["dev server", async (config) => (await createServer(config)).listen()],
  ["build", async (config) => (await build(config), preview(config))],
])("cdktf-coder/core works as in Node under Vite's %s, with no plugin", async (_name, start) => {
  const server = await start(appWithPackage());
  onTestFinished(() => server.close());
  const inNode = new Function(`return ${REPORT}`)()(core);
  expect(inNode).toContain("8e60bf630e57");

  const { page } = await open(server.resolvedUrls.local[0]);
  await texts(page, "p").toEqual([inNode, inNode]);
});
