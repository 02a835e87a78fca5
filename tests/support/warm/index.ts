// Runs the built command and provider in processes that are kept, which spares most of the cost of a launch.
// A test of the process itself, such as of signals, input or a terminal, launches one instead.
import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { inject } from "vitest";
import { PROVIDER_SOURCE } from "../../../ts/installation/packages.js";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const END_OF_JOB = "<end of the job, with the exit code>";
const ENDING = new RegExp(`${END_OF_JOB}(\\d+)\\n$`);

/** Each job evaluates the bundle anew, so V8 would keep optimizing and collecting what is about to be dropped. */
const V8_FLAGS = ["--max-opt=1", "--min-semi-space-size=32", "--initial-old-space-size=400"];

/** They serve every test file of this process, and end with it. */
const idle = (globalThis.idleWarmHosts ??= []);

/** What a job writes to one stream, and its exit code, which is null if the host has died of it. */
function outputOf(stream): Promise<{ bytes: Buffer; code: number | null }> {
  let text = "";
  return new Promise((resolve) => {
    const finish = (code: number | null) => {
      stream.off("data", read).off("end", die);
      resolve({ bytes: Buffer.from(text.replace(ENDING, ""), "latin1"), code });
    };
    const die = () => finish(null);
    const read = (chunk: Buffer) => {
      text += chunk.toString("latin1");
      const ending = ENDING.exec(text.slice(-100));
      if (ending) finish(Number(ending[1]));
    };
    stream.on("data", read).on("end", die);
  });
}

function begin(job) {
  const host =
    idle.pop() ?? fork(inject("warmHost"), [ROOT, END_OF_JOB], { env: {}, execArgv: V8_FLAGS, silent: true });
  host.send(job);
  const done = Promise.all([host.stdout, host.stderr].map(outputOf)).then(([out, { bytes: stderr }]) => {
    if (out.code === null) throw new Error(`The process ended by itself: ${stderr}`);
    idle.push(host);
    const output = `${out.bytes}${stderr}`;
    return { code: out.code, bytes: out.bytes, stdout: `${out.bytes}`, stderr: `${stderr}`, output };
  });
  return { host, done };
}

export function runWarmCommand(cwd: string, args: string[], env) {
  return begin({ cwd, env, args }).done;
}

/** Gives `runTerraform` an environment in which Terraform attaches to the provider instead of launching it. */
export async function withWarmProvider<T>(cwd: string, env, runTerraform: (env) => Promise<T>): Promise<T> {
  const socketPath = join(dirname(inject("warmHost")), randomUUID().slice(0, 8));
  const { host, done } = begin({ cwd, env, socketPath });
  await Promise.race([once(host, "message"), done]);
  const attachment = {
    Protocol: "grpc",
    ProtocolVersion: 6,
    Pid: host.pid,
    Test: true,
    Addr: { Network: "unix", String: socketPath },
  };
  const TF_REATTACH_PROVIDERS = JSON.stringify({ [PROVIDER_SOURCE]: attachment });
  const running = runTerraform({ ...env, TF_REATTACH_PROVIDERS }).finally(() => host.send("stop"));
  const [result] = await Promise.all([running, done]);
  return result;
}
