// Builds the previewer as one HTML file, which can be put on any host or opened from disk.
import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-3 -3 22 22"><rect x="-3" y="-3" width="22" height="22" rx="5" fill="#434fcb"/><path d="M2 5l6-3 6 3v6l-6 3-6-3zM2 5l6 3 6-3M8 8v6" fill="none" stroke="#fff" stroke-width="1.4"/></svg>`;

async function bundle(entry: string, inputs: string[]): Promise<string> {
  const { outputFiles, metafile } = await build({
    entryPoints: [fileURLToPath(new URL(entry, import.meta.url))],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    format: "iife",
    target: ["chrome123", "firefox120", "safari17.5"],
    loader: { ".wasm": "binary" },
    jsx: "automatic",
    jsxImportSource: "preact",
  });
  inputs.push(...Object.keys(metafile.inputs));
  // esbuild escapes `</script`. After `<!--`, an HTML parser can also miss the real end of the script.
  return (outputFiles[0]?.text ?? "").replaceAll("<!--", "<\\x21--");
}

function allowed(code: string): string {
  return `'sha256-${createHash("sha256").update(code).digest("base64")}'`;
}

/** Gives the source files that went into the page. */
export async function buildPreview(outDirectory: string): Promise<string[]> {
  const inputs: string[] = [];
  const [script, style, coreWorker, textWorker] = await Promise.all([
    bundle("page/main.tsx", inputs),
    bundle("styles/index.css", inputs),
    bundle("workers/core.ts", inputs),
    bundle("workers/text.ts", inputs),
  ]);
  const policy = [
    "default-src 'none'",
    "connect-src 'none'",
    `script-src ${allowed(script)} 'wasm-unsafe-eval'`,
    `style-src ${allowed(style)}`,
    "worker-src blob:",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const page = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>Template preview</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${style}</style>
</head>
<body>
<noscript>This preview needs JavaScript. It runs in your browser and sends nothing anywhere.</noscript>
<div id="app"></div>
<script id="session" type="application/json"></script>
<script id="core-worker" type="text/plain">${coreWorker}</script>
<script id="text-worker" type="text/plain">${textWorker}</script>
<script>${script}</script>
</body>
</html>
`;
  await mkdir(outDirectory, { recursive: true });
  await writeFile(join(outDirectory, "index.html"), page);
  return inputs;
}
