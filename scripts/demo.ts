// `make demo`: deploys examples/docker to a stand-in for Coder with the real cdktf command line.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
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
  CHECKPOINT_DISABLE: "1",
  DISABLE_VERSION_CHECK: "true",
};

function say(text: string): void {
  console.log(`\n${styleText("bold", `==> ${text}`)}\n`);
}

async function cdktf(purpose: string, ...args: string[]): Promise<void> {
  say(`${purpose}: cdktf ${args.join(" ")}`);
  const child = spawn(NODE, [CDKTF, ...args], { cwd: project, env, stdio: "inherit" });
  const [code] = (await once(child, "exit")) as [number | null];
  if (code !== 0) process.exit(code ?? 1);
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
await sandbox.close();

say("To deploy it to your own Coder");
console.log(`  export PATH="${ROOT}.tools/bin:$PATH"
  export CODER_URL=https://coder.example.com CODER_SESSION_TOKEN=...   # or: coder login
  cd examples/docker
  ${NODE === "node22" ? NODE : "node"} ../../scripts/cdk-clis/node_modules/.bin/cdktf deploy

examples/README.md says how to make it a project of your own.`);
