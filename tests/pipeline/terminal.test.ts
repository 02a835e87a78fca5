import { expect, test } from "vitest";
import { writeFiles } from "../support/terraform.js";
import { open, source } from "./pipeline.js";

test("on a terminal, push shows the diff and writes only after a yes", async () => {
  const it = await open({});
  await it.seed({ "main.tf": source("a") });
  it.checkout({ "main.tf": source("b") });
  const answer = async (keys: string) => {
    const { child, says, done } = it.start(["push", it.name, "-d", "t"], { terminal: true });
    await says("Go ahead? [y/N]");
    child.stdin.write(keys);
    return done;
  };
  for (const keys of ["\n", "\x03", "\x04"]) {
    const { code, output } = await it.withoutWrites(() => answer(keys));
    expect([code, output]).toEqual([1, expect.stringMatching(/input = "b"[^]*Go ahead[^]*nothing written/)]);
  }
  expect((await answer("y\n")).code).toBe(0);
  expect(await it.versions()).toHaveLength(2);

  const { code, output } = await it.start(["rollback", it.name, "-y"], { terminal: true }).done;
  expect([code, output.includes("Go ahead")]).toEqual([0, false]);
});

test.for(["SIGINT", "SIGTERM"] as const)(
  "%s cancels the running build, though it arrives twice",
  async (signal) => {
    const it = await open({});
    await it.seed({ "main.tf": source("a") }, { name: "v1" });
    it.checkout({ "main.tf": source("b") });
    it.sandbox.holdBuilds();
    const cancel = it.sandbox.inject({ kind: "hold", path: "/cancel" });
    const { child, says, done } = it.start(["push", it.name, "-d", "t", "--verbose"]);
    await says("Setting up");
    child.kill(signal);
    await cancel.reached;
    child.kill(signal);
    cancel.release();
    expect(await done).toMatchObject({ code: 1, stderr: expect.stringContaining("is cancelled") });
    await expect.poll(async () => (await it.versions())[1].job.status).toMatch(/canceled|failed/);
    expect((await it.active()).name).toBe("v1");
  },
);

test("the login is the flags', else the environment's, else the stored one, which stays with its URL", async () => {
  const [it, other] = [await open({}), await open({})];
  await it.seed({ "main.tf": source("a") });
  const { url, tokens } = it.sandbox;
  writeFiles(it.root, { "login/url": `${url}\n`, "login/session": `${tokens.owner}\n` });
  const run = (flags: string[], env = {}) =>
    it.start(["versions", it.name, ...flags], {
      env: { CODER_URL: "", CODER_SESSION_TOKEN: "", CODER_CONFIG_DIR: "login", ...env },
    }).done;
  const sent = async (flags: string[], env = {}) => {
    expect((await run(flags, env)).code).toBe(0);
    return it.sandbox.requests.at(-1)!.headers;
  };
  expect(await sent([])).toMatchObject({ "coder-session-token": tokens.owner });
  const env = { CODER_SESSION_TOKEN: tokens.pipeline };
  expect(await sent([], env)).toMatchObject({ "coder-session-token": tokens.pipeline });
  expect(
    await sent(["--url", url, "--token", tokens.deployer, "--header", "X-Gate=a=b"], {
      ...env,
      CODER_URL: other.sandbox.url,
    }),
  ).toMatchObject({ "coder-session-token": tokens.deployer, "x-gate": "a=b" });

  expect(await run(["--url", other.sandbox.url])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("No session token"),
  });
  expect(other.sandbox.requests).toEqual([]);
});
