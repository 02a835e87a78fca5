// Waits for a build's agents. Coder's `health` is true too early and too often to go by.
import type { Agent, Timings, WorkspaceBuild } from "../../client/index.js";
import type { Deployment } from "../deployment.js";
import { poll } from "./waiting.js";

/** How long a script's result may lag behind its agent's state. */
const LAG_MS = 3000;
const UNDER_WAY = ["created", "starting"];
const ENDINGS: Record<string, string> = {
  timed_out: "ran past its timeout",
  pipes_left_open:
    "left a background process holding its output. Redirect that, as in `command >/dev/null 2>&1 &`",
};

/** Why a build's agents did not all start. */
export interface AgentFault {
  /** It may yet have, given more time. */
  isPending: boolean;
  summary: string;
  advice?: string;
  /** The output of the scripts at fault, as it is. */
  readLog?: () => Promise<string>;
}

interface Seen {
  agents: Agent[];
  scripts: NonNullable<Timings["agent_script_timings"]>;
  /** Someone has begun a later build. */
  isSuperseded?: boolean;
}

/** An external agent is started by hand, and a parent's state covers the agents that it starts. */
export function agentsOf({ resources }: WorkspaceBuild): Agent[] {
  const hosts = resources?.filter(({ type }) => type !== "coder_external_agent") ?? [];
  return hosts.flatMap(({ agents }) => agents ?? []).filter(({ parent_id }) => !parent_id);
}

export const isReady = (agent: Agent) => agent.status === "connected" && agent.lifecycle_state === "ready";
const isLate = (agent: Agent) => agent.status === "timeout";
const hasFailed = (agent: Agent) => ![...UNDER_WAY, "ready"].includes(agent.lifecycle_state);
const isFailure = ({ stage, status }: Seen["scripts"][number]) => stage === "start" && status !== "ok";
const failedScript = ({ scripts }: Seen) => scripts.find(isFailure);

/** The quoted names of the start scripts that have failed. Coder keeps them after the agent is gone. */
export async function failedScripts({ client }: Deployment, build: WorkspaceBuild): Promise<string[]> {
  const scripts = (await client.workspaces.timings(build.id)).agent_script_timings ?? [];
  return scripts.filter(isFailure).map((it) => `"${it.display_name}" of agent ${it.workspace_agent_name}`);
}

/**
 * @param patience An agent may yet connect after its own connection timeout. It is given up once the wait
 * has lasted so many times as long.
 */
export async function awaitAgents(
  deployment: Deployment,
  build: WorkspaceBuild,
  deadlineMs: number,
  patience: number,
): Promise<AgentFault | undefined> {
  const { workspaces } = deployment.client;
  const told = new Set<string>();
  const startedMs = Date.now();
  let lateAfterMs: number | undefined;
  const read = async (): Promise<Seen> => {
    const latest = (await workspaces.get(build.workspace_id))?.latest_build;
    if (latest?.id !== build.id) return { agents: [], scripts: [], isSuperseded: true };
    const agents = agentsOf(latest);
    if (agents.some(isLate)) lateAfterMs ??= Math.max(Date.now() - startedMs, 1);
    for (const { name, status, lifecycle_state: state } of agents) {
      const text = `Agent ${name}: ${status === "connected" ? state : status === "timeout" ? "late to connect" : status}`;
      if (!told.has(text) && told.add(text)) deployment.report({ kind: "wait", text });
    }
    // One script may fail while another keeps its agent starting for good.
    const hasScripts = agents.some((it) => it.lifecycle_state !== "created" && !isReady(it));
    return {
      agents,
      scripts: (hasScripts && (await workspaces.timings(build.id)).agent_script_timings) || [],
    };
  };
  const isOverdue = () => Date.now() - startedMs >= patience * (lateAfterMs ?? Infinity);
  const isLost = (agent: Agent) => hasFailed(agent) || (isLate(agent) && isOverdue());
  const isFinal = (it: Seen) => it.agents.every(isReady) || it.agents.some(isLost) || !!failedScript(it);

  let seen = await poll(deployment, deadlineMs, { agents: agentsOf(build), scripts: [] }, read, isFinal);
  if (seen.agents.some(hasFailed))
    seen = await poll(
      deployment,
      Date.now() + LAG_MS,
      seen,
      read,
      (it) => it.isSuperseded || !!failedScript(it),
    );
  if (seen.isSuperseded) return { isPending: false, summary: "someone else has built the workspace" };
  return seen.agents.every(isReady) ? undefined : explain(deployment, seen);
}

function explain(deployment: Deployment, seen: Seen): AgentFault {
  const { client, screen = (text: string) => text } = deployment;
  const failed = failedScript(seen);
  const agent =
    seen.agents.find(({ id }) => id === failed?.workspace_agent_id) ??
    seen.agents.find(hasFailed) ??
    seen.agents.find((it) => !isReady(it))!;
  const isPending = !failed && !hasFailed(agent);
  if (isPending && agent.status !== "connected") {
    const advice =
      "Check that its resource runs the agent's init_script with its token, and can reach Coder's access URL.";
    return {
      isPending,
      summary: `agent ${agent.name} has ${agent.status === "disconnected" ? "lost its connection" : "not connected"}`,
      advice,
    };
  }

  const hasEnded = (name: string) =>
    seen.scripts.some((it) => it.workspace_agent_id === agent.id && it.display_name === name);
  const scripts = (agent.scripts ?? []).filter(
    ({ display_name: name, run_on_start }) =>
      run_on_start && (failed ? name === failed.display_name : !hasEnded(name)),
  );
  const read = async () =>
    (await client.workspaces.agentLogs(agent.id)).filter((it) =>
      scripts.some(({ log_source_id }) => log_source_id === it.source_id),
    );
  const readLog = async () => {
    // The log is sent apart from the result, in batches.
    const deadlineMs = Date.now() + (isPending ? 0 : LAG_MS / 2);
    const log = await poll(deployment, deadlineMs, await read(), read, (it) => it.length > 0);
    return log.map(({ output }) => output).join("\n");
  };

  const names = scripts.map((it) => `"${it.display_name}"`).join(", ");
  const summary = failed
    ? `the script "${failed.display_name}" of agent ${agent.name} ${ENDINGS[failed.status] ?? `ended with exit code ${failed.exit_code}`}`
    : `agent ${agent.name} ${isPending ? `is still running ${names || "its start"}` : `is in the state ${agent.lifecycle_state}`}`;
  return { isPending, summary: screen(summary), readLog };
}
