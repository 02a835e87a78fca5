import { useMemo, useState } from "preact/hooks";
import type { DiffLine, FileChange } from "../../../core/api.js";
import { linesOf, textOf } from "../../file-kinds.js";
import type { ShownFile } from "../../model.js";
import { baseName, counted } from "../format.js";
import { CodeLine, useColours } from "../parts/code.js";
import { Icon } from "../parts/icon.js";
import { Paged } from "../parts/paged.js";
import { sideBySide, withFolds, type Fold, type Pair } from "./rows.js";

const ELEMENTS = { added: "ins", removed: "del", context: "span" } as const;

interface LinesProps {
  change: FileChange;
  before?: ShownFile;
  after?: ShownFile;
  split: boolean;
}

function useText(file?: ShownFile): string {
  return useMemo(() => (file ? textOf(file.bytes) : ""), [file]);
}

export function Lines({ change: { hunks, path }, before, after, split }: LinesProps) {
  const [unfolded, setUnfolded] = useState(new Set<number>());
  const afterText = useText(after);
  const beforeColours = useColours(useText(before), baseName(path));
  const afterColours = useColours(afterText, baseName(path));
  const rows = useMemo((): (DiffLine | Pair | Fold)[] => {
    const unified = withFolds(hunks, linesOf(afterText), unfolded);
    return split ? sideBySide(unified) : unified;
  }, [hunks, afterText, unfolded, split]);
  // Carriage returns are spelled out only where they may be what changed.
  const allCrlf = useMemo(
    () => hunks.every(({ lines }) => lines.every(({ text, noNewline }) => noNewline || text.endsWith("\r"))),
    [hunks],
  );

  const number = (line: DiffLine | undefined, side: "before" | "after") => (
    <span class={`number ${line?.kind ?? "blank"}`} data-line={line?.[side]} />
  );
  const code = (line?: DiffLine) => {
    if (!line) return <span class="code blank" />;
    const Element = ELEMENTS[line.kind];
    const spans = line.after ? afterColours?.[line.after - 1] : beforeColours?.[(line.before ?? 0) - 1];
    return (
      <Element class={`code ${line.kind}`}>
        <CodeLine text={allCrlf ? line.text.replace(/\r$/, "") : line.text} spans={spans} />
        {line.noNewline && <span class="unseen">no newline at the end</span>}
      </Element>
    );
  };
  const draw = (row: DiffLine | Pair | Fold) => {
    if (row.kind === "fold") {
      return (
        <button class="fold" onClick={() => setUnfolded(new Set(unfolded).add(row.after))}>
          <Icon name="unfold" /> Show {counted(row.count, "unchanged line")}
        </button>
      );
    }
    if (row.kind === "pair") {
      return [number(row.left, "before"), code(row.left), number(row.right, "after"), code(row.right)];
    }
    return [number(row, "before"), number(row, "after"), code(row)];
  };

  return (
    <Paged items={rows} noun="line" pageSize={150}>
      {(shown) => <div class={split ? "diff split" : "diff"}>{shown.map(draw)}</div>}
    </Paged>
  );
}
