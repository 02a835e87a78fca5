// A process that runs the built command or provider again and again, one job at a time. Each run evaluates the
// bundle anew, so it shares no state with the last. Only V8's compiled code stays, which is most of a launch.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { compileFunction } from "node:vm";
import { grpcServer } from "../../../ts/provider/protocol/grpc.js";
import { methodsOf } from "../../../ts/provider/protocol/server.js";
import { schemas } from "../../../ts/provider/schemas.js";

const [root, endOfJob] = process.argv.slice(2);
const compiled = new Map();

// Each run makes an instance of its own, of the one module that is compiled once.
let wasm;
WebAssembly.Module = new Proxy(WebAssembly.Module, {
  construct: (Module, [bytes]) => (wasm ??= new Module(bytes)),
});

function evaluate(path: string) {
  if (!compiled.has(path)) {
    const code = readFileSync(path, "utf8").replace(/^#!.*/, "");
    const parameters = ["module", "exports", "require", "__filename", "__dirname"];
    compiled.set(path, compileFunction(code, parameters, { filename: path }));
  }
  const module = { exports: {} };
  compiled.get(path)(module, module.exports, createRequire(path), path, dirname(path));
  return module.exports;
}

function runCommand(args: string[]) {
  const path = join(root, "dist/cli/main.cjs");
  process.argv = [process.execPath, path, ...args];
  evaluate(path);
}

/** Terraform opens a connection where it would launch the provider, so each connection gets its own. */
async function serveProvider(socketPath: string) {
  const load = async (lifetime) => {
    const { handlersFor, provider } = evaluate(join(root, "dist/provider/provider.cjs"));
    return handlersFor(provider, schemas, lifetime);
  };
  const listener = createServer((socket) => {
    const uninterrupted = { interrupt: new AbortController().signal, outlast: (call) => call, applied() {} };
    grpcServer(methodsOf(schemas, load, uninterrupted)).emit("connection", socket);
  });
  await once(listener.listen(socketPath), "listening");
  process.send("listening");
  await once(process, "message");
  listener.close();
}

/** A job is over when a process of its own would have ended. */
async function work({ cwd, env, args, socketPath }) {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);

  if (args) runCommand(args);
  else await serveProvider(socketPath);
  await once(process, "beforeExit");

  for (const stream of [process.stdout, process.stderr])
    stream.removeAllListeners("error").write(`${endOfJob}${process.exitCode ?? 0}\n`);
  process.exitCode = undefined;
}

// Only a wait for a message keeps the channel, and with it the process, alive.
const next = () => process.once("message", (job) => work(job).then(next));
next();
