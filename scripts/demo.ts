// `make demo`: deploys examples/docker to a stand-in for Coder with the real cdktf command line, and
// rolls a change out to its workspaces.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { styleText } from "node:util";
import { startSandbox } from "../ts/sandbox/index.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const CDKTF = join(ROOT, "scripts/cdk-clis/node_modules/.bin/cdktf");
// cdktf-cli has a native module that was last built for Node 22.
const NODE = parseInt(process.versions.node) <= 22 ? process.execPath : "node22";

const sandbox = await startSandbox();
// Inside the repository, where `cdktf-coder` resolves to this build.
const project = mkdtempSync(join(ROOT, ".demo-"));
process.on("exit", () => rmSync(project, { recursive: true, force: true }));
process.on("SIGINT", () => process.exit(130));
cpSync(join(ROOT, "examples/docker"), project, { recursive: true });
writeFileSync(join(project, "terraformrc"), "");

// The user's own Coder login and Terraform settings stay out of it.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(CODER|TF)_/.test(name))),
  PATH: [join(ROOT, "node_modules/.bin"), process.env.PATH].join(delimiter),
  CODER_URL: sandbox.url,
  CODER_SESSION_TOKEN: sandbox.token,
  NO_PROXY: "127.0.0.1",
  TF_CLI_CONFIG_FILE: join(project, "terraformrc"),
  CDKTF_HOME: join(project, ".cdktf"),
  // Without a terminal, the command line would print each frame of its spinner.
  ...(!process.stdout.isTTY && { CI: "1" }),
  CDKTF_CODER_OFFLINE: "1",
  CHECKPOINT_DISABLE: "1",
  DISABLE_VERSION_CHECK: "true",
};

function say(text: string): void {
  console.log(`\n${styleText("bold", `==> ${text}`)}\n`);
}

async function run(node: string, script: string, args: string[]): Promise<void> {
  const child = spawn(node, [script, ...args], { cwd: project, env, stdio: "inherit" });
  const [code] = (await once(child, "exit")) as [number | null];
  if (code !== 0) process.exit(code ?? 1);
}

function cdktf(purpose: string, ...args: string[]): Promise<void> {
  say(`${purpose}: cdktf ${args.join(" ")}`);
  return run(NODE, CDKTF, args);
}

function command(purpose: string, line: string): Promise<void> {
  say(`${purpose}: cdktf-coder ${line}`);
  return run(process.execPath, join(ROOT, "dist/cli/main.cjs"), line.split(" "));
}

say(`A stand-in for Coder is at ${sandbox.url}, and the project is a copy of examples/docker`);
await cdktf("Create the template", "deploy", "--auto-approve");

say("Add a line to template/prepare.sh");
appendFileSync(join(project, "template/prepare.sh"), '\nmkdir -p "$HOME/scratch"\n');
await cdktf("See what that changes", "diff");
await cdktf("Publish it", "deploy", "--auto-approve");

say("The stand-in now has these versions");
const active = [...sandbox.state.templates.values()].map(({ activeVersionId }) => activeVersionId);
for (const { id, name } of sandbox.state.versions.values()) {
  console.log(`  ${name}${active.includes(id) ? " (active)" : ""}`);
}

say("Four developers make workspaces, of which one is running");
for (const [name, owner, shell, isStopped] of [
  ["api", "alice", "bash", true],
  ["web", "alice", "bash", true],
  ["dev", "bob", "sh", true],
  ["ops", "owner", "bash", false],
] as const)
  sandbox.addWorkspace(active[0]!, { name, owner, isStopped, values: { repository: "", shell } });

say("In template/main.tf, remove the option `sh` and let the shell be changed");
const source = join(project, "template/main.tf");
writeFileSync(
  source,
  readFileSync(source, "utf8").replace(/ +option \{[^}]+"sh"\s+\}\n/, "  mutable = true\n"),
);
await command("See whom that would hurt", "impact docker-dev -d template --names --silence variable-kept");
await cdktf("Publish it", "deploy", "--auto-approve");
await command("See how the fleet stands", "status");

// A template admin may not build other people's workspaces.
env.CODER_SESSION_TOKEN = sandbox.tokens.owner;
await command("Move those that are stopped", "rollout docker-dev --answer shell=bash --yes");
await sandbox.close();
console.log("\nexamples/README.md says how to deploy an example to your own Coder.");
