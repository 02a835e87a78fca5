// Remote modules, from a registry on loopback.
import { join } from "node:path";
import { call, Registry } from "../tests/modules/registry.js";
import { startSandbox } from "../ts/sandbox/index.js";
import { atMost, type Figure, race, ratio } from "./measure.js";
import { cli, loginTo, Project } from "./project.js";
import { template, write } from "./templates.js";

const [MODULES, TEMPLATES] = [5, 60];

function release(name: string, version: string): Record<string, string> {
  const parameter = `data "coder_parameter" "it" {\n  name = "${name}"\n  default = "${version}"\n}\n`;
  return { "main.tf": parameter, "run.sh": `echo ${name} ${version}\n`.repeat(500) };
}

export async function* modules(scratch: string): AsyncIterable<Figure> {
  const registry = await new Registry().listen();
  const sandbox = await startSandbox({ rateLimits: false, buildMs: 0, latencyMs: 30 });
  const env = { ...loginTo(sandbox), ...registry.env() };
  const calls = (version: string) => {
    const names = Array.from({ length: MODULES }, (_, at) => `tool${at}`);
    const sources = names.map((name) =>
      registry.publish(`acme/${name}/coder`, version, release(name, version)),
    );
    return { "modules.tf": names.map((name, at) => call(name, sources[at]!, version)).join("") };
  };
  try {
    write(join(scratch, "old"), { ...template("modules"), ...calls("1.0.0") });
    write(join(scratch, "new"), { ...template("modules"), ...calls("1.1.0") });
    const { it } = await race(7, { it: () => cli(["diff", "old", "new"], scratch, env) });
    yield atMost(`\`diff\` of a bump of ${MODULES} cached modules`, it / 1000, 0.5, "s");

    const plain = new Project(join(scratch, "plain"), "plain", TEMPLATES, env);
    const calling = new Project(join(scratch, "calling"), "calling", TEMPLATES, env);
    for (const name of calling.names) write(calling.folderOf(name), calls("2.0.0"));
    registry.requests.length = 0;
    for (const project of [plain, calling]) await (await project.synth()).deploy();
    const what = `Downloads to deploy ${TEMPLATES} templates with the same ${MODULES} modules`;
    yield atMost(what, registry.downloads.length, MODULES, "downloads");

    registry.requests.length = 0;
    const emptyCache = { CDKTF_CODER_CACHE: join(scratch, "empty") };
    const times = await race(5, { calling: () => calling.plan(emptyCache), plain: () => plain.plan() });
    yield ratio("Their plan with no changes", times.calling, times.plain, "without modules", 1.1);
    yield atMost(
      "Its requests to the registry, with an empty cache",
      registry.requests.length,
      0,
      "requests",
    );
  } finally {
    registry.close();
    await sandbox.close();
  }
}
