import { Icon } from "./icon.js";
import { CodeLine } from "./code.js";

export function Value({ text }: { text: string }) {
  if (text === "") return <span class="quiet">empty</span>;
  return (
    <code class="value">
      <CodeLine text={text} />
    </code>
  );
}

export function Secret() {
  return (
    <span class="chip">
      <Icon name="lock" /> sensitive
    </span>
  );
}
