// A template, the people who have workspaces of it, and an owner of the deployment who rolls it out.
// On a real Coder that takes CODER_TEST_OWNER_TOKEN, with which the people are made.
import { expect, onTestFinished, type TestContext } from "vitest";
import type { SandboxOptions } from "../../ts/sandbox/index.js";
import { open } from "../pipeline/pipeline.js";
import type { TestCoder } from "../support/coder.js";
import { block, liveAgent, main, resource, WHILE_RUNNING } from "../support/hcl.js";
import { Relay } from "../support/relay.js";
import { createWorkspace, request } from "../support/workspaces.js";

export const BUILD = { method: "POST", path: /workspaces\/.*\/builds$/ };
export const DISK = resource("disk");
export const SOUND = liveAgent("dev", "echo ready");
/** It stops well, and cannot start. */
export const CANNOT_START = resource(
  "machine",
  WHILE_RUNNING,
  block('provisioner "local-exec"', 'command = "exit 1"'),
);

const withToken = (coder: TestCoder, token: string) => ({
  ...coder,
  connection: { ...coder.connection, token },
});

async function newPerson(admin: TestCoder) {
  const username = admin.uniqueName("person");
  const fields = { username, email: `${username}@example.com`, login_type: "none" };
  const { body } = await request(admin, "POST", "/users", {
    ...fields,
    organization_ids: [admin.organizationId],
  });
  onTestFinished(async () => void (await request(admin, "DELETE", `/users/${body.id}`)));
  return withToken(admin, (await request(admin, "POST", `/users/${body.id}/keys`)).body.key);
}

/** Its active version is v1. With `standIn` it is never a real Coder. */
export async function openFleet(
  context: TestContext,
  blocks: string[],
  { standIn, settings }: { standIn?: SandboxOptions; settings?: object } = {},
) {
  const it = await open(standIn);
  const token = it.sandbox?.tokens.owner ?? process.env.CODER_TEST_OWNER_TOKEN;
  context.skip(!token, "needs CODER_TEST_OWNER_TOKEN");
  const admin = withToken(it.coder, token!);
  const [alice, bob] = it.sandbox
    ? [withToken(it.coder, it.sandbox.tokens.alice), withToken(it.coder, it.sandbox.tokens.bob)]
    : [await newPerson(admin), await newPerson(admin)];
  const people = { alice, bob, admin };
  const id = await it.seed(main(...blocks), { name: "v1" }, settings);

  const start = (args: string[], options = {}) =>
    it.start(args, { ...options, env: { CODER_SESSION_TOKEN: token } });
  const runAsOwner = (...args: string[]) => it.runWith({ CODER_SESSION_TOKEN: token }, ...args);
  const json = async (...args: string[]) => {
    const { code, stdout, stderr } = await runAsOwner(...args, "--json");
    expect(stdout, stderr).not.toBe("");
    return { code, stderr, ...JSON.parse(stdout) };
  };

  return {
    ...it,
    id,
    people,
    start,
    runAsOwner,
    json,

    /** Kills a rollout once Coder has begun its nth build, on a real Coder too. */
    async killRollout(nth: number, ...flags: string[]) {
      const relay = await new Relay(admin.connection).listen();
      onTestFinished(() => relay.close());
      const fault = relay.inject({ kind: "hold-reply", ...BUILD, nth });
      const { child, done } = start(["rollout", it.name, "--url", relay.url, "--token", token!, ...flags]);
      await fault.reached;
      child.kill("SIGKILL");
      await done;
    },

    /** Activates it through the API, so that no gate stands in the way. Gives its id. */
    async publish(name: string, ...next: string[]) {
      await it.seed(main(...next, `# ${name}\n`), { name });
      return (await it.active()).id;
    },

    /** On the active version, and stopped unless it says otherwise. */
    async workspace(owner: keyof typeof people, name: string, { values = {}, isRunning = false } = {}) {
      const person = people[owner];
      const made = await createWorkspace(
        person,
        (await it.active()).id,
        values,
        it.sandbox ? name : `${name}-${id.slice(0, 8)}`,
      );
      if (!it.sandbox) onTestFinished(made.remove, 300_000);
      if (!isRunning) await made.build("stop");
      const read = async (path: string) => (await request(person, "GET", path)).body;
      const builds = async () => (await read(`/workspaces/${made.id}/builds`)).reverse();
      const latest = async () => (await builds()).at(-1);
      return {
        ...made,
        /** Such as `stopped v2`. */
        state: async () => latest().then((it) => `${it.status} ${it.template_version_name}`),
        /** Such as `start v1, stop v1`. */
        history: async () =>
          (await builds()).map((it) => `${it.transition} ${it.template_version_name}`).join(", "),
        async values() {
          const values = await read(`/workspacebuilds/${(await latest()).id}/parameters`);
          return Object.fromEntries(values.map(({ name, value }) => [name, value]));
        },
        /** How often Terraform has made its disk. */
        async disksMade() {
          const all = await Promise.all(
            (await builds()).map(({ id }) => read(`/workspacebuilds/${id}/timings`)),
          );
          return all
            .flatMap((it) => it.provisioner_timings ?? [])
            .filter((it) => it.stage === "apply" && it.action === "create" && /disk|home/.test(it.resource))
            .length;
        },
      };
    },

    /** `results` is by the names that the test gave. */
    async rollout(...flags: string[]) {
      const report = await json("rollout", it.name, ...flags);
      const byName = (field: string) =>
        Object.fromEntries(report.workspaces?.map((it) => [it.name.split("-")[0], it[field]]) ?? []);
      return { ...report, results: byName("result"), reasons: byName("reasons") };
    },
  };
}

export const statesOf = (...workspaces: { state(): Promise<string> }[]) =>
  Promise.all(workspaces.map((it) => it.state()));
