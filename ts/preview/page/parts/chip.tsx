import { visible } from "../../../report/words.js";

/** @param tone The class that gives it its colour. */
export function Chip({ text, tone = "" }: { text: string; tone?: string }) {
  return <span class={`chip ${tone}`}>{visible(text)}</span>;
}
