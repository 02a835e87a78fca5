// How workspaces stand, as chips, totals and a bar. Each standing has a pattern as well as a colour.
import { type FleetWorkspace, type Standing, STANDINGS } from "../../../report/fleet.js";
import { Visible } from "../parts/visible.js";

export const WORDS: Record<Standing, string> = {
  failed: "failed",
  cannotUpdate: "cannot update",
  outdated: "outdated",
  current: "current",
};

const SCOPES: Partial<Record<Standing, string>> = {
  cannotUpdate: "of the outdated",
  failed: "on any version",
};

const BEST_FIRST = STANDINGS.toReversed();

export function StandingChip({ standing }: { standing: Standing }) {
  return (
    <span class={`chip standing-${standing}`}>
      <i class="swatch" /> {WORDS[standing]}
    </span>
  );
}

/** They are also the key to the bars. They overlap, as the counts of `status` do. */
export function Totals({ counts }: { counts: readonly Record<Standing, number>[] }) {
  return (
    <dl class="totals">
      {BEST_FIRST.map((standing) => (
        <div class={`standing-${standing}`}>
          <dt>
            <i class="swatch" /> {WORDS[standing]}
          </dt>
          <dd>
            {counts.reduce((sum, it) => sum + it[standing], 0)} <small>{SCOPES[standing]}</small>
          </dd>
        </div>
      ))}
    </dl>
  );
}

interface BarProps {
  members: readonly FleetWorkspace[];
  /** Newest first. One that is archived is not among them. */
  versions: readonly { name: string }[];
}

/** A stretch for each version, newest first. Within it, each workspace is drawn by its worst standing. */
export function FleetBar({ members, versions }: BarProps) {
  const names = new Set([...versions.map(({ name }) => name), ...members.map(({ version }) => version)]);
  const stretches = [...names].flatMap((name) => {
    const own = members.filter(({ version }) => version === name);
    const parts = BEST_FIRST.map((standing) => ({
      standing,
      count: own.filter(({ standings }) => standings[0] === standing).length,
    })).filter(({ count }) => count > 0);
    const words = `${name}: ${parts.map(({ standing, count }) => `${count} ${WORDS[standing]}`).join(", ")}`;
    return own.length > 0 ? { name, count: own.length, parts, words } : [];
  });
  if (stretches.length === 0) return <span class="quiet">No workspaces</span>;
  return (
    <div class="fleet-bar" role="img" aria-label={stretches.map(({ words }) => words).join("; ")}>
      {stretches.map(({ name, count, parts, words }) => (
        <div style={{ flexGrow: count }} title={words}>
          <div>
            {parts.map(({ standing, count }) => (
              <i class={`swatch standing-${standing}`} style={{ flexGrow: count }} />
            ))}
          </div>
          <small>
            <Visible text={name} />
          </small>
        </div>
      ))}
    </div>
  );
}
