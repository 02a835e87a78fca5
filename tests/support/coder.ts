// The Coder that a test talks to: a real one if CODER_TEST_URL and CODER_TEST_TOKEN are set, else a stand-in.
import { randomBytes } from "node:crypto";
import type { TestContext } from "vitest";
import { CoderClient, resolveConnection, type Connection } from "../../ts/client/index.js";
import { startSandbox, type Sandbox, type SandboxOptions } from "../../ts/sandbox/index.js";

const { CODER_TEST_URL, CODER_TEST_TOKEN } = process.env;

if (!CODER_TEST_URL !== !CODER_TEST_TOKEN)
  throw new Error("Set both CODER_TEST_URL and CODER_TEST_TOKEN, or neither");

/** Whether `startCoder()` gives a real server. */
export const isRealCoder = !!CODER_TEST_URL;

export interface TestCoder {
  url: string;
  token: string;
  /** `CODER_URL` and `CODER_SESSION_TOKEN`, for a child process. */
  env: Record<string, string>;
  /** For making further clients. */
  connection: Connection;
  client: CoderClient;
  /** Absent on a real server. */
  sandbox?: Sandbox;
  /** The licence features that are enabled. */
  features: Set<string>;
  /** The default organization. */
  organizationId: string;
  /** A template name that nothing else on the server has. */
  uniqueName(prefix?: string): string;
  /** On a real server, also deletes the templates whose names came from `uniqueName`. */
  close(): Promise<void>;
}

/** For a test that holds on any Coder. The options apply only if it gets a stand-in. */
export function startCoder(options?: SandboxOptions): Promise<TestCoder> {
  return CODER_TEST_URL && CODER_TEST_TOKEN
    ? connect(CODER_TEST_URL, CODER_TEST_TOKEN)
    : startStandIn(options);
}

/** For a test that injects faults, counts requests or picks a release or licence: always a stand-in. */
export async function startStandIn(options?: SandboxOptions): Promise<TestCoder & { sandbox: Sandbox }> {
  const sandbox = await startSandbox({ rateLimits: false, buildMs: 0, ...options });
  const coder = await connect(sandbox.url, sandbox.token, sandbox);
  sandbox.requests.length = 0;
  return { ...coder, sandbox };
}

/** Skips the test unless the server's licence has these features. */
export function needFeatures(context: TestContext, coder: TestCoder, ...features: string[]): void {
  const missing = features.filter((feature) => !coder.features.has(feature));
  context.skip(missing.length > 0, `needs a licence with ${missing.join(", ")}`);
}

async function connect(url: string, token: string, sandbox?: Sandbox): Promise<TestCoder> {
  // A real server may need the environment's proxy, headers or CA. The stand-in gets none of them.
  const connection = await resolveConnection({ url, token }, sandbox ? {} : process.env);
  const client = new CoderClient(connection);
  const [features, organization] = await Promise.all([client.features(), client.organization("default")]);
  if (!organization) throw new Error("The token's user cannot see the default organization");
  const mark = randomBytes(4).toString("hex");
  let names = 0;
  return {
    url: client.url,
    token,
    env: { CODER_URL: client.url, CODER_SESSION_TOKEN: token },
    connection,
    client,
    sandbox,
    features,
    organizationId: organization.id,
    uniqueName: (prefix = "test") => `${prefix.slice(0, 16)}-${mark}-${++names}`,
    async close() {
      const leftovers = sandbox
        ? []
        : (await client.templates()).filter(({ name }) => name.includes(`-${mark}-`));
      for (const { id } of leftovers) await client.deleteTemplate(id);
      await client.close();
      await sandbox?.close();
    },
  };
}
