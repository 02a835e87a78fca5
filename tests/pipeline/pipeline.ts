// A checkout, the command, and the Coder that it talks to. Run `npm run build -- cli` first.
import { rmSync } from "node:fs";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { afterAll, expect, onTestFinished } from "vitest";
import { pack, readFiles } from "../../ts/core/index.js";
import type { FaultRule, SandboxOptions } from "../../ts/sandbox/index.js";
import { CLI, runCli } from "../support/cli.js";
import { startCoder, startStandIn, type TestCoder } from "../support/coder.js";
import { Relay } from "../support/relay.js";
import { cleanEnvironment, type Environment, scratch, writeFiles } from "../support/terraform.js";

export { BROKEN, source, variable } from "../lifecycle/project.js";

const opened: TestCoder[] = [];
afterAll(() => Promise.all(opened.splice(0).map((coder) => coder.close())));

interface RunOptions {
  env?: Environment;
  input?: Uint8Array;
  /** Runs it on a pseudo-terminal, where both streams arrive as stdout. */
  terminal?: boolean;
}

/** Launches the command as a process of its own. Standard input stays open. */
export function startCli(cwd: string, args: string[], { env, input, terminal }: RunOptions = {}) {
  const command = [process.execPath, CLI, ...args];
  const line = command.map((word) => `'${word}'`).join(" ");
  const onTerminal =
    process.platform === "darwin" ? ["-q", "/dev/null", ...command] : ["-qec", `exec ${line}`, "/dev/null"];
  const [program, ...words] = terminal ? ["script", ...onTerminal] : command;
  const child = spawn(program, words, { cwd, env: { ...cleanEnvironment(cwd), ...env } });
  if (input) child.stdin.end(input);
  const seen = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"])
    child[name].setEncoding("utf8").on("data", (text) => (seen[name] += text));
  const done = once(child, "close").then(([code]) => ({ code, ...seen, output: seen.stdout + seen.stderr }));
  const says = (text: string) =>
    expect.poll(() => seen.stdout + seen.stderr, { timeout: 60_000 }).toContain(text);
  return { child, done, says };
}

/** With options it is always a stand-in. Without, it is a real Coder if the tests were given one. */
export async function open(standIn?: SandboxOptions) {
  const coder = await (standIn ? startStandIn(standIn) : startCoder());
  opened.push(coder);
  const { client } = coder;
  const root = scratch();
  const name = coder.uniqueName();

  const it = {
    coder,
    client,
    sandbox: coder.sandbox!,
    root,
    name,

    /** Replaces the folder `t`. */
    checkout(files: Record<string, string | Uint8Array>) {
      rmSync(`${root}/t`, { recursive: true, force: true });
      writeFiles(`${root}/t`, files);
    },

    start: (args: string[], options: RunOptions = {}) =>
      startCli(root, args, { ...options, env: { ...coder.env, ...options.env } }),
    runWith: (env: Environment, ...args: string[]) => runCli(root, args, { ...coder.env, ...env }),
    run: (...args: string[]) => it.runWith({}, ...args),

    /** Expects success, and gives the parsed result beside `stderr`. */
    async json(...args: string[]) {
      const { code, stdout, stderr } = await it.run(...args, "--json");
      expect(code, stderr).toBe(0);
      return { ...JSON.parse(stdout), stderr };
    },
    push: (...args: string[]) => it.json("push", name, "-d", "t", ...args),

    /** Starts a push of `files` whose requests can be disturbed apart from everyone else's, on a real Coder too. */
    async pushThrough(rule: FaultRule, files: Record<string, string>, ...args: string[]) {
      const relay = await new Relay(coder.connection).listen();
      onTestFinished(() => relay.close());
      const [fault, folder] = [relay.inject(rule), scratch()];
      writeFiles(folder, files);
      const { done, ...running } = it.start(["push", name, "-d", folder, "--json", ...args], {
        env: { CODER_URL: relay.url },
      });
      await fault.reached;
      const finish = async () => (fault.release(), { ...(await done), ...JSON.parse((await done).stdout) });
      return { ...running, done, finish };
    },

    template: async () => (await client.templateByName(coder.organizationId, name))!,
    versions: async () => client.versions((await it.template()).id),
    active: async () => (await client.version((await it.template()).active_version_id))!,

    async values() {
      const variables = await client.variables((await it.active()).id);
      return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
    },

    /** Fails if `work` writes. A real Coder shows only the writes that leave a trace. */
    async withoutWrites<T>(work: () => Promise<T>): Promise<T> {
      const trace = async () =>
        coder.sandbox?.writes.map(({ method, path }) => `${method} ${path}`) ?? [
          (await it.template())?.updated_at,
          ...((await it.template()) ? await it.versions() : []).map(({ updated_at }) => updated_at),
        ];
      const before = await trace();
      const result = await work();
      expect(await trace()).toEqual(before);
      return result;
    },

    /** Publishes through the API alone, and gives the template's id. */
    async seed(
      files: Record<string, string> | Uint8Array,
      request = {},
      settings = {},
      organizationId = coder.organizationId,
    ) {
      const named = { name, ...settings };
      const templateId = (await client.templateByName(organizationId, named.name))?.id;
      const fileId = await client.upload(files instanceof Uint8Array ? files : pack(readFiles(files)));
      const { id } = await client.createVersion(organizationId, { fileId, templateId, ...request });
      const job = async () => (await client.version(id))!.job;
      await expect
        .poll(async () => (await job()).completed_at, { timeout: 120_000, interval: 20 })
        .toBeTruthy();
      if (!templateId) return (await client.createTemplate(organizationId, id, named)).id;
      if ((await job()).status === "succeeded") await client.activate(templateId, id);
      return templateId;
    },
  };
  return it;
}
