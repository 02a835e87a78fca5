// What the provider's imports from inside grpc-js and undici save, beside their public entry points.
import { join } from "node:path";
import { build, type Plugin } from "esbuild";
import { NODE_BUNDLE } from "../scripts/bundle.js";
import { PROVIDER_BUNDLE, STACK_HOME } from "../ts/installation/packages.js";
import { startSandbox } from "../ts/sandbox/index.js";
import { type Figure, race, ratio } from "./measure.js";
import { loginTo, Project, ROOT } from "./project.js";

/** Each package, with the imports of ours that its index replaces. */
const PRIVATE = { "@grpc/grpc-js": /^@grpc\/grpc-js\/build/, undici: /^\.\/undici\.js$/ };

async function withIndexOf(name: keyof typeof PRIVATE, project: Project): Promise<void> {
  const redirect: Plugin = {
    name,
    setup: (bundler) =>
      bundler.onResolve({ filter: PRIVATE[name] }, ({ kind }) =>
        bundler.resolve(name, { kind, resolveDir: ROOT }),
      ),
  };
  await build({
    ...NODE_BUNDLE,
    plugins: name === "undici" ? [redirect, ...NODE_BUNDLE.plugins] : [redirect],
    entryPoints: [join(ROOT, "ts/provider/main.ts")],
    outfile: join(project.directory, STACK_HOME, PROVIDER_BUNDLE),
  });
}

export async function* entryPoints(scratch: string): AsyncIterable<Figure> {
  const sandbox = await startSandbox({ rateLimits: false, buildMs: 0 });
  const project = async (name: string) =>
    (await new Project(join(scratch, name), name, 1, loginTo(sandbox)).synth()).deploy();
  try {
    const [ours, grpc, undici] = [await project("ours"), await project("grpc"), await project("undici")];
    await Promise.all([withIndexOf("@grpc/grpc-js", grpc), withIndexOf("undici", undici)]);
    const times = await race(31, {
      ours: () => ours.plan(),
      grpc: () => grpc.plan(),
      undici: () => undici.plan(),
    });
    yield ratio("Plan of 1 template, with the index of grpc-js", times.grpc, times.ours, "ours");
    yield ratio("Plan of 1 template, with the index of undici", times.undici, times.ours, "ours");
  } finally {
    await sandbox.close();
  }
}
