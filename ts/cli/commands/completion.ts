import withCompletions from "@bomb.sh/tab/commander";
import type { Command } from "commander";
import { withExamples } from "../flags/help.js";

/** Register it last, since it reads the other commands. */
export function registerCompletion(program: Command): void {
  withCompletions(program, { completionCommandName: "completion" });
  const completion = program.commands.find((command) => command.name() === "completion")!;
  withExamples(completion.description("print a script of completions for a shell"), [
    "completion bash > ~/.local/share/bash-completion/completions/cdktf-coder",
    "completion fish | source",
  ]);
}
