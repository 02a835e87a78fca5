#!/usr/bin/env node
import { run } from "./program.js";

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

// Setting the code instead of exiting lets output to a pipe drain.
void run(process.argv.slice(2)).then((code) => (process.exitCode ||= code));
