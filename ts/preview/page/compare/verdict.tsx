import type { Level, Verdict as Said } from "../../../report/result.js";
import { Icon, type IconName } from "../parts/icon.js";
import { Visible } from "../parts/visible.js";

const ICONS: Record<Level, IconName> = {
  blocked: "error",
  loss: "warning",
  caution: "warning",
  unchecked: "info",
  safe: "check",
  unchanged: "check",
};

/** A command's own sentence. */
export function Verdict({ verdict, level, notes = [] }: Said & { notes?: string[] }) {
  return (
    <div class={`verdict level-${level}`} role="status">
      <Icon name={ICONS[level]} />
      <div>
        <strong>
          <Visible text={verdict} />
        </strong>
        {notes.map((note) => (
          <p>
            <Visible text={note} />
          </p>
        ))}
      </div>
    </div>
  );
}
