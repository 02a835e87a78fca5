import type { Job, LogEntry, Version } from "../state.js";
import { declaredVariables, loadModule } from "./module.js";
import { plan, TerraformError } from "./plan.js";
import { unpack } from "./unpack.js";

/** A job travels to its provisioner in one message, with the whole archive inside. */
const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;
const MESSAGE_OVERHEAD_BYTES = 200;

export interface Worker {
  /** Without output, the entry opens a stage. */
  log(stage: string, output?: string, level?: LogEntry["log_level"]): void;
  /** Takes the time that Terraform would. Resolves to false if the job was cancelled meanwhile. */
  work(): Promise<boolean>;
  /** Resolves when the job is cancelled. */
  hang(): Promise<void>;
}

/** Builds a version, filling in its readme and variables. Gives the job's error, if any. */
export async function importVersion(
  version: Version,
  values: Job["values"],
  worker: Worker,
): Promise<Pick<Job, "error" | "errorCode">> {
  const { bytes } = version.job.file;
  const size = bytes.length + Buffer.byteLength(JSON.stringify(values)) + MESSAGE_OVERHEAD_BYTES;
  if (size > MAX_MESSAGE_BYTES) return { error: `payload was too big: ${size} > ${MAX_MESSAGE_BYTES}` };

  worker.log("Setting up");
  let stage = "Parsing template parameters";
  try {
    worker.log(stage);
    const files = unpack(bytes);
    const root = await loadModule(files, ".").catch((error: Error) => {
      throw new Error(`load module: ${error.message}`);
    });
    version.readme = files.get("README.md")?.toString() ?? "";
    version.variables = (await declaredVariables(root)).map((variable) => ({
      ...variable,
      value: values.find(({ name }) => name === variable.name)?.value ?? variable.value,
    }));
    const missing = version.variables.filter(({ required, value }) => required && value === "");
    if (missing.length > 0) {
      const error = `update job: required template variables need values: ${missing.map((it) => it.name).join(", ")}`;
      return { error, errorCode: "REQUIRED_TEMPLATE_VARIABLES" };
    }

    worker.log((stage = "Detecting persistent resources"));
    worker.log(stage, "Initializing the backend...", "debug");
    worker.log(stage, "Terraform is not run here: this is a stand-in for Coder.");
    if (!(await worker.work())) return {};
    await plan(files, root, version.variables);
    worker.log("Detecting ephemeral resources");
    return {};
  } catch (error) {
    if (!(error instanceof TerraformError)) return { error: `run parse: ${(error as Error).message}` };
    for (const line of error.message.split("\n")) worker.log(stage, line, "error");
    return { error: `template import provision for start: ${error.step}: exit status 1` };
  } finally {
    worker.log("Cleaning Up");
  }
}
