// Waits for a build's agents. Coder's `health` is true too early and too often to go by.
import type { Agent, Timings, WorkspaceBuild } from "../../client/index.js";
import { tailOf } from "../build.js";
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
  detail: string;
}

interface Seen {
  agents: Agent[];
  scripts: NonNullable<Timings["agent_script_timings"]>;
}

/** An external agent is started by hand, and a parent's state covers the agents that it starts. */
export function agentsOf({ resources }: WorkspaceBuild): Agent[] {
  const hosts = resources?.filter(({ type }) => type !== "coder_external_agent") ?? [];
  return hosts.flatMap(({ agents }) => agents ?? []).filter(({ parent_id }) => !parent_id);
}

const isReady = (agent: Agent) => agent.status === "connected" && agent.lifecycle_state === "ready";
const hasFailed = (agent: Agent) => ![...UNDER_WAY, "ready"].includes(agent.lifecycle_state);
const failedScript = ({ scripts }: Seen) =>
  scripts.find(({ stage, status }) => stage === "start" && status !== "ok");

/** With `isPatient`, an agent that is past its own connection timeout is still waited for. */
export async function awaitAgents(
  deployment: Deployment,
  build: WorkspaceBuild,
  deadlineMs: number,
  isPatient: boolean,
): Promise<AgentFault | undefined> {
  const { workspaces } = deployment.client;
  const told = new Set<string>();
  const read = async (): Promise<Seen> => {
    const agents = agentsOf(await workspaces.build(build.id));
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
  const isLost = (agent: Agent) => hasFailed(agent) || (!isPatient && agent.status === "timeout");
  const isFinal = (it: Seen) => it.agents.every(isReady) || it.agents.some(isLost) || !!failedScript(it);

  let seen = await poll(deployment, deadlineMs, { agents: agentsOf(build), scripts: [] }, read, isFinal);
  if (seen.agents.every(isReady)) return undefined;
  if (seen.agents.some(hasFailed))
    seen = await poll(deployment, Date.now() + LAG_MS, seen, read, (it) => !!failedScript(it));
  return explain(deployment, seen);
}

async function explain(deployment: Deployment, seen: Seen): Promise<AgentFault> {
  const { client, screen = (text: string) => text } = deployment;
  const failed = failedScript(seen);
  const agent =
    seen.agents.find(({ id }) => id === failed?.workspace_agent_id) ??
    seen.agents.find(hasFailed) ??
    seen.agents.find((it) => !isReady(it))!;
  const isPending = !failed && !hasFailed(agent);
  if (isPending && agent.status !== "connected") {
    const detail =
      "Check that its resource runs the agent's init_script with its token, and can reach Coder's access URL.";
    return {
      isPending,
      summary: `agent ${agent.name} has ${agent.status === "disconnected" ? "lost its connection" : "not connected"}`,
      detail,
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
  // The log is sent apart from the result, in batches.
  const log = await poll(
    deployment,
    Date.now() + (isPending ? 0 : LAG_MS / 2),
    await read(),
    read,
    (it) => it.length > 0,
  );

  const names = scripts.map((it) => `"${it.display_name}"`).join(", ");
  const summary = failed
    ? `the script "${failed.display_name}" of agent ${agent.name} ${ENDINGS[failed.status] ?? `ended with exit code ${failed.exit_code}`}`
    : `agent ${agent.name} ${isPending ? `is still running ${names || "its start"}` : `is in the state ${agent.lifecycle_state}`}`;
  const lines = screen(log.map(({ output }) => output).join("\n")).split("\n");
  return {
    isPending,
    summary: screen(summary),
    detail: tailOf(log.length > 0 ? lines.map((line) => `  ${line}`) : [], "Its log").trim(),
  };
}
