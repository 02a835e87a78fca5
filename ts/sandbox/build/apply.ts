// Stands in for `terraform apply` in a workspace, and for its agents. Of a script or a provisioner's
// command it understands the lines `echo …`, `exit N` and `sleep infinity`.
import { randomUUID } from "node:crypto";
import type { Agent, Progress, ScriptRun, State, Workspace } from "../state.js";
import { configure, type Instance, reference } from "./configuration.js";
import { blocks, type Body, strings } from "./hcl.js";
import type { Worker } from "./import.js";

/** In place of a trigger, for a resource whose provisioner failed. The next build replaces it. */
const TAINTED = "\0tainted";

function run(script: string): Pick<ScriptRun, "output" | "exitCode"> {
  const output = [];
  for (const line of script.split(/\s*[\n;]\s*/)) {
    const [, command, rest = ""] = /^\s*(\w+) (.*)$/.exec(line) ?? [];
    if (command === "echo") output.push(rest.replace(/^(["'])(.*)\1$/, "$2"));
    if (command === "exit") return { output, exitCode: Number(rest) };
    if (command === "sleep" && rest === "infinity") return { output };
  }
  return { output, exitCode: 0 };
}

async function triggerOf({ body, text }: Instance): Promise<string> {
  return (await Promise.all([body.triggers_replace].flat().map(text))).join("\0");
}

function isIgnored(body: Body): boolean {
  return /triggers_replace|\ball\b/.test(
    strings(blocks(body, "lifecycle")[0]?.body.ignore_changes ?? null).join(),
  );
}

async function breaksPrecondition({ body, text }: Instance): Promise<boolean> {
  const rules = blocks(body, "lifecycle").flatMap((it) => blocks(it.body, "precondition"));
  return (await Promise.all(rules.map((it) => text(it.body.condition)))).includes("false");
}

function isOverQuota({ workspaces, quota }: State, { owner }: Workspace): boolean {
  if (quota === Infinity) return false;
  return (
    [...workspaces].filter((it) => it.owner === owner && it.builds[0].transition === "start").length > quota
  );
}

/** An agent exists if a resource names it, and connects if that resource also runs something. */
async function agentsOf(resources: Instance[]): Promise<Agent[]> {
  const agents = [];
  for (const { name, body, text } of resources.filter(({ type }) => type === "coder_agent")) {
    const names = (it: Instance) => strings(it.body).some((text) => text.includes(`coder_agent.${name}.`));
    const host = resources.find(
      (it) => (!it.type.startsWith("coder_") || it.type === "coder_external_agent") && names(it),
    );
    if (!host) continue;
    const extra = resources.filter(
      (it) =>
        it.type === "coder_script" &&
        it.body.run_on_start &&
        reference(it.body.agent_id) === `coder_agent.${name}.id`,
    );
    const sources = [
      { display_name: "Startup Script", script: body.startup_script },
      ...extra.map((it) => it.body),
    ];
    const scripts = sources
      .filter(({ script }) => script)
      .map(async ({ display_name, script }) => ({
        id: randomUUID(),
        name: (await text(display_name)) ?? "",
        ...run((await text(script)) ?? ""),
      }));
    agents.push({
      id: randomUUID(),
      name,
      host: host.address,
      connects: "provisioner" in host.body || strings(host.body).join().includes(".init_script"),
      timeoutMs: Number(body.connection_timeout ?? 120) * 1000,
      scripts: await Promise.all(scripts),
    });
  }
  return agents;
}

/** Carries out the workspace's latest build. Gives the job's error, if any. */
export async function applyBuild(
  state: State,
  workspace: Workspace,
  worker: Worker,
): Promise<Pick<Progress, "error">> {
  const [build] = workspace.builds;
  const stage = `${{ start: "Starting", stop: "Stopping", delete: "Destroying" }[build.transition]} workspace`;
  const fail = (step: string, cause: string) => {
    worker.log(stage, `Error: ${cause}`, "error");
    return { error: `${step}: exit status 1` };
  };
  worker.log(stage);
  const { resources, guarded, moves } = await configure(build.version, build.values, build.transition);
  if (!(await worker.work())) return {};
  if (build.transition === "start" && isOverQuota(state, workspace)) return { error: "insufficient quota" };

  const wanted = new Map(build.transition === "delete" ? [] : resources.map((it) => [it.address, it]));
  for (const instance of wanted.values())
    if (await breaksPrecondition(instance)) return fail("terraform plan", "Resource precondition failed");
  const existing = new Map<string, string>();
  for (const [old, trigger] of workspace.resources) {
    const address = moves.get(old) ?? old;
    // Terraform moves a resource by itself when its block gains or loses `count`.
    const other = address.endsWith("[0]") ? address.slice(0, -3) : `${address}[0]`;
    existing.set(!wanted.has(address) && wanted.has(other) ? other : address, trigger);
  }
  const doomed = [];
  for (const [address, trigger] of existing) {
    const instance = wanted.get(address);
    const isKept = instance && (isIgnored(instance.body) || (await triggerOf(instance)) === trigger);
    if (!isKept || trigger === TAINTED) doomed.push(address);
  }
  if (doomed.some((address) => guarded.includes(address.replace(/\[\d+\]$/, ""))))
    return fail("terraform plan", "Instance cannot be destroyed");

  workspace.resources = existing;
  for (const address of doomed) {
    existing.delete(address);
    build.changes.push({ action: "delete", address });
  }
  for (const instance of [...wanted.values()].filter(({ address }) => !existing.has(address))) {
    existing.set(instance.address, await triggerOf(instance));
    build.changes.push({ action: "create", address: instance.address });
    for (const { body } of blocks(instance.body, "provisioner", 1).filter(({ body }) => !body.when)) {
      const { output, exitCode } = run((await instance.text(body.command)) ?? "");
      if (exitCode === 0) continue;
      existing.set(instance.address, TAINTED);
      // An apply that is cancelled ends as a failure.
      if (exitCode === undefined) await worker.hang();
      return fail("terraform apply", `local-exec provisioner error: ${output.join(" ")}`);
    }
  }
  build.resources = [...existing.keys()];
  if (build.transition === "start") build.agents = await agentsOf(resources);
  for (const { id } of build.agents) state.workspaceOf.set(id, workspace);
  if (build.transition === "delete" && state.workspaces.delete(workspace))
    state.deletedWorkspaces.add(workspace);
  return {};
}
