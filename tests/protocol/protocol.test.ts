import { build } from "esbuild";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { connect } from "node:http2";
import { join } from "node:path";
import { connect as connectTls } from "node:tls";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { NODE_BUNDLE } from "../../scripts/bundle.js";
import { PROVIDER_BUNDLE, STACK_HOME } from "../../ts/installation/packages.js";
import { createCertificate } from "../../ts/provider/protocol/certificate.js";
import { OLD_TERRAFORM, scratch, Stack, start } from "../support/terraform.js";

const BUNDLE = `${STACK_HOME}/${PROVIDER_BUNDLE}`;
const entryPoints = [join(import.meta.dirname, "echo-provider.ts")];
const bundle = (await build({ ...NODE_BUNDLE, entryPoints, write: false })).outputFiles[0].contents;

const config = (it, more = {}) => ({
  provider: { codercdk: { greeting: "hello" } },
  ...more,
  resource: { codercdk_echo: { it }, ...more.resource },
});

async function stackWith(configuration, options = {}) {
  const stack = new Stack(options).writeFiles({ [BUNDLE]: bundle }).write(configuration);
  await stack.init("-lockfile=readonly");
  return stack;
}

describe.each(["terraform", "tofu"])("%s", (binary) => {
  test("values, unknowns, write-only attributes, private data and data sources", async () => {
    const marked = `\uFEFF${"x".repeat(600)}`;
    const it = {
      text: "id-${terraform_data.later.id}",
      amount: 0.1,
      items: [
        {
          secret: "marker",
          tf_vars: '${{ "__proto__" = "p", "\\uFEFFkey" = "\\uFEFF' + marked.slice(1) + '" }}',
        },
      ],
    };
    const more = {
      resource: { terraform_data: { later: {} } },
      data: { codercdk_echo: { found: { amount: 2 ** 40 } } },
    };
    const stack = await stackWith(config(it, more), { binary });
    await stack.apply();
    expect(stack.attributes("it")).toMatchObject({
      text: `id-${stack.attributes("later").id}`,
      amount: 0.1,
      seen: "hello||6",
    });
    expect(Object.entries(stack.attributes("it").items[0].tf_vars)).toEqual([
      ["__proto__", "p"],
      ["\uFEFFkey", marked],
    ]);
    expect(JSON.stringify(stack.state())).not.toContain("marker");
    expect(stack.attributes("found")).toMatchObject({ amount: 2 ** 40, seen: "hello" });
    expect((await stack.plan()).code).toBe(0);

    const failed = await stack.write(config({ ...it, action: "refuse" }, more)).tryApply();
    expect(failed.output).toMatch(/Error: not today .* Try tomorrow\./);
    expect(stack.attributes("it").action).toBeNull();
    await stack.write(config({ ...it, action: "again" }, more)).apply();
    expect(stack.attributes("it").seen).toBe("hello|kept é|6");

    await stack.apply("-destroy");
    expect(stack.state().resources).toEqual([]);
  });

  test("import, a move from another type, and an older schema version", async () => {
    const stack = await stackWith({ resource: { terraform_data: { old: {} } } }, { binary });
    await stack.apply();
    const { id } = stack.attributes("old");
    const resource = { codercdk_echo: { it: { text: "terraform_data" }, found: { text: "imported" } } };
    const moved = [{ from: "terraform_data.old", to: "codercdk_echo.it" }];
    const applied = await stack
      .write({ resource, moved, import: [{ to: "codercdk_echo.found", id: "x" }] })
      .apply();
    expect(applied.output).toContain("1 imported, 0 added, 0 changed, 0 destroyed");
    expect(stack.attributes("it").id).toBe(id);

    const state = stack.state();
    const [instance] = state.resources.find(({ name }) => name === "it").instances;
    Object.assign(instance, { schema_version: 0, attributes: { id, old_text: "terraform_data" } });
    expect((await stack.writeFiles({ "terraform.tfstate": JSON.stringify(state) }).plan()).code).toBe(0);
  });
});

test.each([
  ["allowed", "terraform"],
  ["refused", OLD_TERRAFORM],
])("a diagnostic names its attribute, and tells that write-only values are %s", async (verdict, binary) => {
  const stack = await stackWith({}, { binary });
  const lines = [
    'resource "codercdk_echo" "it" {',
    'action = "warn"',
    'items = [{ tf_vars = { "a.b" = 1 } }]',
    "}",
  ];
  const { stdout } = await stack.writeFiles({ "it.tf": lines.join("\n") }).run("validate", "-json");
  expect(JSON.parse(stdout).diagnostics).toMatchObject([
    { summary: `write-only ${verdict}`, detail: 'At items[0].tf_vars["a.b"], main.tf:3.\nWhy.\n[x]' },
    { summary: "plain", detail: "[x]", range: { start: { line: 2 } } },
  ]);
});

test("a bug in a resource is reported as one, and creates nothing", async () => {
  const stack = await stackWith(config({ action: "crash" }));
  expect((await stack.tryApply()).output).toMatch(/failed unexpectedly .* TypeError: a bug/);
  expect(stack.attributes("it")).toBeUndefined();
});

test("a value larger than gRPC's default limit arrives", async () => {
  const stack = await stackWith(config({ text: '${file("large")}' }));
  await stack.writeFiles({ large: "x".repeat(5 << 20) }).run("apply", "-auto-approve", "-json");
  expect(stack.attributes("it").text).toHaveLength(5 << 20);
});

test.each([
  ["without TLS", () => ({ TF_DISABLE_PLUGIN_TLS: "1" })],
  ["with a temporary folder too deep for a socket", () => ({ TMPDIR: join(scratch(), "x".repeat(120)) })],
])("works %s, and leaves nothing behind", async (_, variables) => {
  const env = { TMPDIR: scratch(), ...variables() };
  mkdirSync(env.TMPDIR, { recursive: true });
  const stack = await stackWith(config({}), { env });
  await stack.apply();
  expect(stack.attributes("it").id).toBe("one");
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

describe("interruptions", () => {
  async function waiting() {
    const stack = await stackWith(config({ action: "wait" }));
    const running = stack.spawn("apply", "-auto-approve");
    const file = join(stack.directory, "waiting");
    const pid = await vi.waitUntil(() => existsSync(file) && Number(readFileSync(file, "utf8")), 60_000);
    return { stack, running, pid };
  }

  test.each(["SIGINT", "SIGTERM"])("%s keeps what was created", async (signal) => {
    const { stack, running } = await waiting();
    running.signal(signal);
    expect((await running.done).output).toContain("cut short");
    expect(stack.attributes("it").id).toBe("one");
  });

  test("the provider winds down when Terraform is killed", async () => {
    const { stack, running } = await waiting();
    running.child.kill("SIGKILL");
    await vi.waitUntil(() => existsSync(join(stack.directory, "stopped")), 60_000);
  });
});

test("only the holder of Terraform's certificate is served", async () => {
  const { directory } = new Stack().writeFiles({ [BUNDLE]: bundle });
  const identity = () => {
    const { certificate, key } = createCertificate();
    return { cert: certificate.toString(), key };
  };
  const terraform = identity();
  const env = { TF_PLUGIN_MAGIC_COOKIE: "set", PLUGIN_CLIENT_CERT: terraform.cert, TMPDIR: scratch() };
  const provider = start(process.execPath, [BUNDLE], directory, env);
  onTestFinished(() => void provider.child.kill("SIGKILL"));
  const path = await vi.waitUntil(() => provider.output().split("|")[3], 60_000);

  const call = (client, method) =>
    new Promise((resolve) => {
      const createConnection = () =>
        connectTls({ path, ALPNProtocols: ["h2"], rejectUnauthorized: false, ...client });
      const session = connect("https://localhost", { createConnection }).on("error", () => {});
      session
        .request({ ":method": "POST", ":path": method, "content-type": "application/grpc" })
        .on("response", () => resolve("served"))
        .on("error", () => {})
        .on("close", () => (resolve("closed"), session.close()))
        .end(Buffer.alloc(5))
        .resume();
    });
  const schema = "/tfplugin6.Provider/GetProviderSchema";
  expect(await call({}, schema)).toBe("closed");
  expect(await call(identity(), schema)).toBe("closed");
  expect(await call(terraform, schema)).toBe("served");

  await call(terraform, "/plugin.GRPCController/Shutdown");
  expect((await provider.done).code).toBe(0);
});
