#!/usr/bin/env node
import "../engine/tuning.js";
import { run } from "./program.js";
import { watchOutput } from "./render/terminal.js";

watchOutput();

// Setting the code instead of exiting lets output to a pipe drain.
void run(process.argv.slice(2)).then((code) => (process.exitCode ||= code));
