import type { Command } from "commander";

/** Ends a command's help with examples, each given without the program's name. */
export function withExamples(command: Command, examples: string[]): Command {
  const lines = examples.map((example) => `  cdktf-coder ${example}`);
  return command.addHelpText("after", ["\nExamples:", ...lines].join("\n"));
}
