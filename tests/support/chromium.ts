// Drives Chromium. It does not import vitest, so that the benchmark can use it too.
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type Page, chromium } from "playwright-core";

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Starts `$CHROMIUM`, or the one on PATH. It can reach only 127.0.0.1. */
export function launchChromium(): Promise<Browser> {
  // The headless shell opens a page for less than half of the processor time that the whole browser takes.
  const onPath = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"].flatMap(
    (name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM || onPath.find(isProgram);
  if (!executablePath) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its path.");
  return chromium.launch({
    executablePath,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}

/** Drags files or folders from the disk onto the page, as the desktop does. */
export async function drop(page: Page, files: string[], at = { x: 200, y: 400 }): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  const send = (type: "dragEnter" | "dragOver" | "drop") =>
    session.send("Input.dispatchDragEvent", { type, ...at, data });
  await page.locator("main").waitFor();
  await send("dragEnter");
  await send("dragOver");
  await page.locator(".drop-overlay").waitFor();
  await send("dragOver");
  await send("drop");
}
