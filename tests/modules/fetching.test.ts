// Fetching with real Terraform and OpenTofu, from a registry and repositories on loopback.
import { readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readFiles } from "../../ts/core/index.js";
import {
  type FetchOptions,
  listModules,
  moduleWarnings,
  RemoteModules,
} from "../../ts/engine/modules/index.js";
import { cleanEnvironment, ROOT, scratch, writeFiles } from "../support/terraform.js";
import { call, Registry } from "./registry.js";

const release = (version: string) => ({ "main.tf": `# ${version}\nvariable "size" {}\n` });
const textOf = (module) =>
  Buffer.from(module.files.find((it) => it.path.endsWith("main.tf")).bytes).toString();

async function open() {
  const registry = await new Registry().listen();
  onTestFinished(() => registry.close());
  const home = scratch();
  /** One run. All share a cache. */
  const run = ({ env, ...options }: FetchOptions = {}) => {
    const modules = new RemoteModules({
      ...options,
      env: { ...cleanEnvironment(home), ...registry.env(), ...env },
    });
    return (main: string, built?, files = {}) =>
      modules.attach({ contents: readFiles({ "main.tf": main, ...files }) }, built);
  };
  const disk = registry.publish("acme/disk/any", "1.0.0", release("1.0.0"));
  return { registry, home, run, disk };
}

test.for(["terraform", "tofu"])("%s brings registry, Git, archive and nested modules", async (program) => {
  const { registry, run, disk } = await open();
  const outer = registry.publish("acme/outer/any", "2.0.0", {
    "main.tf": call("inner", "./inner"),
    "inner/main.tf": call("disk", disk, "~> 1.0", "size = 1"),
  });
  const git = registry.commit("all", { "a/main.tf": "# a\n", "b/main.tf": "# b\n" }, { tag: "v1.2.3" });
  const archive = registry.archive("/tools.zip", release("zip"));
  const steps: string[] = [];
  const attach = run({ env: { TERRAFORM_BINARY_NAME: program }, report: ({ text }) => steps.push(text) });
  const main = call("outer", outer, ">= 1") + call("git", `${git}//a?ref=v1.2.3`) + call("own", "./own");
  const snapshot = await attach(main, undefined, { "own/main.tf": call("zip", archive, "", "size = 1") });

  expect(listModules(snapshot)).toEqual([
    { key: "git", source: `${git}//a?ref=v1.2.3`, version: "v1.2.3", read: true },
    { key: "outer", source: outer, version: "2.0.0", read: true },
    { key: "outer.inner.disk", source: disk, version: "1.0.0", read: true },
    { key: "own.zip", source: archive, version: null, read: true },
  ]);
  expect(snapshot.modules[0]).toMatchObject({ folder: "a", files: [{ path: "a/main.tf" }] });
  expect(textOf(snapshot.modules[2])).toBe(release("1.0.0")["main.tf"]);
  expect(registry.downloads).toHaveLength(3);
  expect(steps).toContain(`Fetching the module ${outer} >= 1`);
});

test("equal modules of many templates are fetched once, and later runs read the cache", async () => {
  const { registry, run, disk } = await open();
  const attach = run();
  await Promise.all(
    Array.from({ length: 60 }, (_, at) => attach(call(`m${at}`, disk, at % 2 ? "1.0.0" : "= 1.0.0"))),
  );
  expect(registry.downloads).toHaveLength(1);

  registry.requests.length = 0;
  for (const later of [run(), run({ offline: true })]) {
    expect(textOf((await later(call("disk", disk, "1.0.0"))).modules[0])).toContain("# 1.0.0");
  }
  expect(registry.requests).toEqual([]);
});

test("runs side by side share the cache, and a damaged one is fetched again", async () => {
  const { registry, home, run, disk } = await open();
  const read = async () => textOf((await run()(call("disk", disk, "1.0.0"))).modules[0]);
  expect(new Set(await Promise.all([read(), read(), read()]))).toEqual(
    new Set([release("1.0.0")["main.tf"]]),
  );

  const packages = join(home, ".cache/cdktf-coder/modules/packages");
  const [only, ...others] = readdirSync(packages);
  expect(others).toEqual([]);
  writeFileSync(join(packages, only), JSON.stringify([["main.tf", "", false]]));
  registry.requests.length = 0;
  expect([await read(), await read()]).toEqual(Array(2).fill(release("1.0.0")["main.tf"]));
  expect(registry.downloads).toHaveLength(1);
});

test("a range and a branch are resolved again by each run, even a branch with a release's name", async () => {
  const { registry, run, disk } = await open();
  const git = registry.commit("disk", release("first"), { branch: "1.2.3" });
  const main = call("a", disk, "~> 1.0") + call("b", `${git}?ref=1.2.3`);
  await run()(main);
  registry.publish("acme/disk/any", "1.1.0", release("1.1.0"));
  registry.commit("disk", release("second"), { branch: "1.2.3" });
  expect((await run()(main)).modules.map(textOf)).toEqual(
    ["1.1.0", "second"].map((it) => release(it)["main.tf"]),
  );
});

test("a private registry takes Terraform's credentials", async () => {
  const { registry, run, disk } = await open();
  registry.token = "letmein";
  const main = call("disk", disk, "1.0.0");
  expect((await run()(main)).modules[0].unread).toContain("401");
  expect(listModules(await run({ env: registry.env("letmein") })(main))[0].read).toBe(true);
});

test("a module that cannot be fetched says why at its call, and the others are read", async () => {
  const { registry, run, disk } = await open();
  const outer = registry.publish("acme/outer/any", "1.0.0", { "main.tf": call("disk", disk, "9.0.0") });
  const snapshot = await run()(call("good", disk, "1.0.0") + call("outer", outer, "1.0.0"));
  expect(listModules(snapshot).map((it) => it.read)).toEqual([true, false]);
  expect(moduleWarnings(snapshot)).toMatchObject([
    {
      code: "module-unread",
      summary: expect.stringMatching(/^the module outer is not read: Unresolvable module version/),
      location: { file: "main.tf", line: 5 },
    },
  ]);
});

test("offline and without a program, nothing is asked", async () => {
  const { registry, run, disk } = await open();
  const why = async (options) => (await run(options)(call("disk", disk, "1.0.0"))).modules[0].unread;
  expect(await why({ offline: true })).toBe("this run is offline");
  expect(await why({ env: { CDKTF_CODER_OFFLINE: "1" } })).toBe("this run is offline");
  expect(await why({ env: { PATH: scratch() } })).toContain("there is no terraform or tofu");
  expect(registry.requests).toEqual([]);

  const bin = scratch();
  symlinkSync(join(ROOT, ".tools/bin/tofu"), join(bin, "tofu"));
  expect(
    await why({ env: { PATH: bin, TF_DATA_DIR: scratch(), TF_CLI_ARGS: "-lock=false" } }),
  ).toBeUndefined();
});

test("a fetch ends at its limits, or when the run is interrupted", async () => {
  const { registry, run } = await open();
  const hangs = registry.route("/hangs.zip", () => {});
  const endless = registry.route("/endless.zip", (response) => response.write(Buffer.alloc(2 << 20)));
  const large = registry.archive("/large.zip", { ...release("1"), big: Buffer.alloc(17 << 20) });
  const why = async (source, options) => (await run(options)(call("m", source))).modules[0].unread;
  expect(await why(hangs, { timeoutMs: 500 })).toBe("fetching it took more than 0.5 s");
  expect(await why(endless, { downloadBytes: 1 << 20 })).toBe("its download is larger than 1 MiB");
  expect(await why(large, {})).toBe("its files take more than 16 MiB");

  const stop = new AbortController();
  const closed = new Promise((resolve) =>
    registry.route(
      "/stops.zip",
      (response) => (response.on("close", resolve), stop.abort(new Error("Ctrl-C"))),
    ),
  );
  await expect(why(`${registry.url}/stops.zip`, { signal: stop.signal })).rejects.toThrow("Ctrl-C");
  await closed;
});

test("credentials in an address reach no listing, message or progress", async () => {
  const { registry, run } = await open();
  const address = registry.url.replace("//", "//deploy:hunter2%21@");
  const indirect = registry.publish("acme/signed/any", "1.0.0", `${address}/gone.zip?signature=opensesame`);
  const steps: string[] = [];
  const snapshot = await run({ report: ({ text }) => steps.push(text) })(
    call("git", `git::${address}/gone.git?ref=v1`) +
      call("zip", `${address}/gone.zip?token=opensesame`) +
      call("indirect", indirect, "1.0.0"),
  );
  const warnings = moduleWarnings(snapshot);
  expect(warnings).toHaveLength(3);
  expect(JSON.stringify([warnings, listModules(snapshot), steps])).not.toMatch(/hunter2|opensesame/);
});

test("nothing is read from outside the template and its modules", async () => {
  const { registry, run } = await open();
  const outside = scratch();
  writeFiles(outside, { "main.tf": "# private\n" });
  registry.commit("private", { "main.tf": "# private\n" });
  const links = {
    "a/leak.tf": join(outside, "main.tf"),
    "a/folder": outside,
    "a/config": "../.git/config",
    out: outside,
  };
  const git = registry.commit(
    "links",
    { "a/main.tf": "", "shared.txt": "shared" },
    {
      links: { ...links, "a/shared.txt": "../shared.txt", "a/loop": "." },
    },
  );
  const sources = {
    direct: [outside],
    repository: [`git::file://${registry.repository("private")}`],
    nested: [registry.archive("/nested.zip", { "main.tf": call("inner", outside) })],
    redirected: [registry.publish("acme/path/any", "1.0.0", `file://${outside}`), "1.0.0"],
    cloned: [
      registry.publish("acme/clone/any", "1.0.0", `git::file://${registry.repository("private")}`),
      "1.0.0",
    ],
    linked: [`${git}//a`],
    linkedFolder: [`${git}//out`],
  };
  const { modules } = await run()(
    Object.entries(sources)
      .map(([name, it]) => call(name, ...it))
      .join(""),
  );
  const read = modules.filter((it) => !it.unread).map((it) => [it.key, it.files.map((file) => file.path)]);
  expect(Object.fromEntries(read)).toEqual({ linked: ["a/main.tf", "a/shared.txt"], nested: ["main.tf"] });
});

test("a module that uses the rest of its repository gets it", async () => {
  const { registry, run } = await open();
  const git = registry.commit("all", { "a/main.tf": call("b", "../b"), "b/main.tf": "" });
  const [module] = (await run()(call("a", `${git}//a`))).modules;
  expect(module.files.map((it) => it.path)).toEqual(["a/main.tf", "b/main.tf"]);
});

test("a stored version gets the releases that it was built with, and a range that has moved is seen", async () => {
  const { registry, run, disk } = await open();
  const built = (coder: string, log: string[], template = {}) => ({
    version: { id: "v", template_id: "t" },
    client: {
      logs: async () => log.map((output) => ({ output })),
      buildInfo: async () => ({ version: coder }),
      template: async () => template,
    },
  });
  const log = ["Initializing modules...", `Downloading ${disk} 1.0.0 for disk...`];
  const read = async (...given: Parameters<typeof built>) => {
    const [{ version, floats }] = (await run()(call("disk", disk, "~> 1.0"), built(...given))).modules;
    return [version, floats];
  };
  expect(await read("v2.26.0", log)).toEqual(["1.0.0", undefined]);
  registry.publish("acme/disk/any", "1.1.0", release("1.1.0"));
  expect(await read("v2.26.0", log)).toEqual(["1.0.0", "range"]);
  expect(await read("v2.30.1+abc", log)).toEqual(["1.0.0", undefined]);
  expect(await read("v2.30.1", log, { disable_module_cache: true })).toEqual(["1.0.0", "range"]);
  expect(await read("v2.30.1", [])).toEqual(["1.1.0", "branch"]);
});
