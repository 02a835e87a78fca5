import { Visible } from "./visible.js";

/** @param tone The class that gives it its colour. */
export function Chip({ text, tone = "" }: { text: string; tone?: string }) {
  return (
    <span class={`chip ${tone}`}>
      <Visible text={text} />
    </span>
  );
}
