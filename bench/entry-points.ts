// Why the provider speaks gRPC and HTTP through Node's own modules: what it would cost merely to load the
// usual libraries by their public entry points, in the launches that would use them.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { BuildOptions } from "esbuild";
import { startSandbox } from "../ts/sandbox/index.js";
import { type Figure, race, ratio } from "./measure.js";
import { loginTo, Project, ROOT } from "./project.js";

const MAIN = join(ROOT, "ts/provider/main.ts");

/** The provider, with `statement` put before the text `anchor` in one of its files. */
function loading(statement: string, file: RegExp, anchor: string): BuildOptions {
  const edited = async ({ path }: { path: string }) => {
    const source = await readFile(path, "utf8");
    if (!source.includes(anchor)) throw new Error(`${path} no longer holds "${anchor}".`);
    return { contents: source.replace(anchor, statement + anchor), loader: "ts" as const };
  };
  return {
    entryPoints: [MAIN],
    plugins: [{ name: "loading", setup: (bundler) => bundler.onLoad({ filter: file }, edited) }],
  };
}

export async function* entryPoints(scratch: string): AsyncIterable<Figure> {
  const sandbox = await startSandbox({ rateLimits: false, buildMs: 0 });
  try {
    const deployed = await (await new Project(scratch, "t", 1, loginTo(sandbox)).synth()).deploy();
    // As one bundle, like the others.
    const ours = await deployed.withProvider("ours", { entryPoints: [MAIN] });
    const grpc = await deployed.withProvider(
      "grpc",
      loading('import "@grpc/grpc-js";', /protocol.grpc\.ts$/, "export function grpcServer"),
    );
    const undici = await deployed.withProvider(
      "undici",
      loading('await import("undici");', /client.wire\.ts$/, "const pooling"),
    );
    const times = await race(15, {
      ours: () => ours.plan(),
      grpc: () => grpc.plan(),
      undici: () => undici.plan(),
    });
    yield ratio("Plan of 1 template, if it also loaded grpc-js", times.grpc, times.ours, "ours");
    yield ratio("Plan of 1 template, if it also loaded undici", times.undici, times.ours, "ours");
  } finally {
    await sandbox.close();
  }
}
