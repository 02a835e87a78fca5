import { expect, onTestFinished, test } from "vitest";
import { type FaultRule, startSandbox } from "../sandbox/index.js";
import { CoderClient, type ClientOptions } from "./client.js";

const ID = "11111111-2222-4333-8444-555555555555";

async function connect(rule: FaultRule, options: ClientOptions = {}) {
  const sandbox = await startSandbox();
  const waits: string[] = [];
  const connection = { url: sandbox.url, token: sandbox.token, headers: { key: "Bearer gateway-secret" } };
  const client = new CoderClient(connection, { onWait: (text) => waits.push(text), ...options });
  onTestFinished(() => client.close().then(() => sandbox.close()));
  return { sandbox, client, waits, fault: sandbox.inject(rule) };
}

const reply = (status: number, body?: unknown, headers?: Record<string, string>): FaultRule => ({
  kind: "reply",
  status,
  body,
  headers,
});

test.for<[string, FaultRule, string]>([
  ["a proxy's 404 page", { kind: "proxy-page", status: 404 }, "not-coder"],
  ["a sign-in page", { kind: "proxy-page", status: 200 }, "not-coder"],
  ["an empty object", reply(200, {}), "not-coder"],
  ["a gateway's JSON 404", reply(404, { message: "Not Found" }), "coder-refused"],
  ["an unknown route", reply(404, { message: "Route not found." }), "coder-refused"],
  ["a 401", reply(401, { message: "You are signed out" }), "coder-unauthorized"],
])("does not take %s for a template that is gone, or for one deleted", async ([, rule, code]) => {
  const { client } = await connect({ ...rule, times: 2 });
  await expect(client.template(ID)).rejects.toMatchObject({ code });
  await expect(client.deleteTemplate(ID)).rejects.toMatchObject({ code });
  expect(await client.template(ID)).toBeNull();
});

test.for([301, 302, 307, 308])("follows no %i, and does not show where it leads", async (status) => {
  const elsewhere = await startSandbox();
  onTestFinished(() => elsewhere.close());
  const { client } = await connect(reply(status, "", { location: `${elsewhere.url}/?ticket=s3cret` }));
  const error = await client.me().catch((error) => error);
  expect(error.code).toBe("not-coder");
  expect(error.message).toContain("redirects to");
  expect(JSON.stringify(error.diagnostics)).not.toContain("s3cret");
  expect(elsewhere.requests).toEqual([]);
});

test.for(["500", "reset", "lost-reply"] as const)("repeats a read after a %s, but no write", async (kind) => {
  const { client, sandbox } = await connect({ kind, times: 2 });
  await expect(client.activate(ID, ID)).rejects.toMatchObject({ mayHaveActed: true });
  expect((await client.me()).username).toBe("deployer");
  expect(sandbox.requests.map(({ method }) => method)).toEqual(["PATCH", "GET", "GET"]);
});

test("repeats a write after a 429, no sooner than Retry-After, and says why it waits", async () => {
  const { client, sandbox, waits } = await connect({ kind: "429", headers: { "retry-after": "2" } });
  await client.deleteTemplate(ID);
  const [refused, repeated] = sandbox.requests;
  expect(repeated.time - refused.time).toBeGreaterThan(1900);
  expect(waits).toEqual(["Waiting 2 s to delete the template: Coder's rate limit was reached"]);
});

test("gives up on a Retry-After of hours", async () => {
  const { client } = await connect({ kind: "429", headers: { "retry-after": "7200" } });
  await expect(client.me()).rejects.toMatchObject({ code: "coder-rate-limited" });
});

test("hides the credentials that a gateway echoes", async () => {
  const { client, sandbox, fault } = await connect(reply(403));
  fault.rule.body = { message: `Refused ${sandbox.token}`, detail: "No such key: gateway-secret" };
  await expect(client.me()).rejects.toMatchObject({
    coderMessage: "Refused (hidden)",
    coderDetail: "No such key: (hidden)",
  });
});

test("an interrupt ends a read, and sees a write through", async () => {
  const interrupt = new AbortController();
  const { client, fault } = await connect({ kind: "hold", method: "DELETE" }, { signal: interrupt.signal });
  const write = client.deleteTemplate(ID);
  await fault.reached;
  const read = client.me();
  interrupt.abort();
  await expect(read).rejects.toMatchObject({ code: "interrupted" });
  fault.release();
  await expect(write).resolves.toBeUndefined();
});

test("says that a write may have been carried out when its reply never comes", async () => {
  const { client } = await connect({ kind: "hold" }, { timeoutMs: 50 });
  await expect(client.deleteTemplate(ID)).rejects.toMatchObject({
    code: "coder-no-reply",
    mayHaveActed: true,
  });
});

test("uploads equal bytes once", async () => {
  const { client, sandbox } = await connect({ kind: "500", path: "/nowhere" });
  const ids = await Promise.all(["a", "b", "a"].map((text) => client.upload(Buffer.from(text))));
  expect(ids[2]).toBe(ids[0]);
  expect(sandbox.writes).toHaveLength(2);
});
