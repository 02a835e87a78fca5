import { Visible } from "./visible.js";

/** A sentence from the core, which puts the names of options between backticks. */
export function Message({ text }: { text: string }) {
  const parts = text.split(/`([^`\n]+)`/).map((part) => <Visible text={part} />);
  return <>{parts.map((part, index) => (index % 2 ? <code class="term">{part}</code> : part))}</>;
}
