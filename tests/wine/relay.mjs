// Runs a Windows program with Windows pipes, which Wine cannot make of Unix ones: relay.mjs OUTPUT PROGRAM ARGUMENT...
// It appends what the program prints to OUTPUT, and kills the program alone once OUTPUT.kill exists.
import { spawn } from "node:child_process";
import { appendFileSync, existsSync } from "node:fs";
import process from "node:process";
import { setInterval } from "node:timers";

const [output, program, ...args] = process.argv.slice(2);
const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
child.stdout.on("data", (bytes) => appendFileSync(output, bytes));
child.stderr.on("data", (bytes) => appendFileSync(`${output}.err`, bytes));
child.on("close", (code) => process.exit(code ?? 1));
setInterval(() => existsSync(`${output}.kill`) && child.kill(), 100);
