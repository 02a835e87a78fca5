// `make sandbox`: prints {"url","token"} on one line, then serves until it is stopped.
import { Command, InvalidArgumentError, Option } from "commander";
import { startSandbox, type SandboxOptions } from "./index.js";
import type { Tags } from "./state.js";

function matching<T>(pattern: RegExp, help: string, convert: (text: string) => T) {
  return (text: string): T => {
    if (pattern.test(text)) return convert(text);
    throw new InvalidArgumentError(help);
  };
}

const count = matching(/^\d+$/, "Give a whole number.", Number);
const release = matching(/^2\.\d+(\.\d+)?$/, "Give a release such as 2.26.", String);
const tags = matching(/^[^=,]+=[^=,]*(,[^=,]+=[^=,]*)*$/, "Give tags such as zone=eu,gpu=yes.", (text) =>
  Object.fromEntries(text.split(",").map((pair) => pair.split("=") as [string, string])),
);

const { provisioner = [], ...options } = new Command("sandbox")
  .description("A stand-in for Coder's template API on loopback. It keeps everything in memory.")
  .addOption(new Option("--licence <kind>").choices(["licensed", "unlicensed", "agpl"]).default("licensed"))
  .option("--release <release>", "the Coder release to behave like (default: 2.37)", release)
  .option("--no-rate-limits", "accept any number of requests")
  .option("--build-ms <ms>", "how long a build takes (default: 500)", count)
  .option("--latency-ms <ms>", "how long each request waits (default: 0)", count)
  .option(
    "--provisioner <tags>",
    "add a tagged provisioner (repeatable)",
    (text, earlier: Tags[] | undefined = []) => [...earlier, tags(text)],
  )
  .option("--port <port>", "where to listen (default: a free port)", count)
  .addHelpText("after", '\nExample:\n  make sandbox ARGS="--licence unlicensed --release 2.26"')
  .parse()
  .opts<SandboxOptions & { provisioner?: Tags[] }>();

const { url, token } = await startSandbox({ ...options, provisioners: [{}, ...provisioner] });
console.log(JSON.stringify({ url, token }));
