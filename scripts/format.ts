// Formats generated text as `make format` would.
import { format } from "oxfmt";
import settings from "../.oxfmtrc.json" with { type: "json" };

export async function formatted(path: string, text: string): Promise<string> {
  const { code, errors } = await format(path, text, settings);
  if (errors.length > 0) throw new Error(`${path}: ${errors.map(({ message }) => message).join("\n")}`);
  return code;
}
