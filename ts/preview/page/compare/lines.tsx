import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { DiffLine, FileChange, Risk } from "../../../core/api.js";
import { lineOf } from "../../../report/harms.js";
import { counted } from "../../../report/words.js";
import { linesOf, textOf } from "../../file-kinds.js";
import type { ShownFile } from "../../model.js";
import { baseName } from "../format.js";
import { CodeLine, useColours } from "../parts/code.js";
import { Icon } from "../parts/icon.js";
import { Paged } from "../parts/paged.js";
import { RiskView } from "../parts/risk.js";
import { sideBySide, unfold, withFolds, type Fold, type Pair } from "./rows.js";

const ELEMENTS = { added: "ins", removed: "del", context: "span" } as const;

const UNFOLDED_AT_ONCE = 200;

interface LinesProps {
  change: FileChange;
  before?: ShownFile;
  after?: ShownFile;
  split: boolean;
  risks: Risk[];
}

function useText(file?: ShownFile): string {
  return useMemo(() => (file ? textOf(file.bytes) : ""), [file]);
}

export function Lines({ change: { hunks, path }, before, after, split, risks }: LinesProps) {
  // By each fold's first line, how much of it is open. That is no part of a page, so it pushes no change out.
  const [unfolded, setUnfolded] = useState(new Map<number, number>());
  const afterText = useText(after);
  const beforeColours = useColours(useText(before), baseName(path));
  const afterColours = useColours(afterText, baseName(path));
  const afterLines = useMemo(() => linesOf(afterText), [afterText]);
  const risksAt = (line: Pick<DiffLine, "before" | "after">) =>
    risks.filter((risk) => {
      const { location, isGone } = lineOf(risk);
      const [file, number] = isGone ? [before, line.before] : [after, line.after];
      return !!number && location?.line === number && location.file === file?.path;
    });
  const layOut = (rows: (DiffLine | Fold)[]): (DiffLine | Pair | Fold)[] => (split ? sideBySide(rows) : rows);
  const rows = useMemo(
    () => layOut(withFolds(hunks, afterLines, (line) => risksAt(line).length > 0)),
    [hunks, afterLines, split],
  );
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
  const notes = (line: Pick<DiffLine, "before" | "after">) =>
    risksAt(line).map((risk) => <RiskView risk={risk} isInline />);
  const draw = (row: DiffLine | Pair | Fold): ComponentChildren => {
    if (row.kind === "fold") {
      const open = unfolded.get(row.after) ?? 0;
      const more = Math.min(row.count - open, UNFOLDED_AT_ONCE);
      return [
        layOut(unfold(row, open, afterLines)).map(draw),
        more > 0 && (
          <button class="fold" onClick={() => setUnfolded(new Map(unfolded).set(row.after, open + more))}>
            <Icon name="unfold" /> Show {more < row.count - open && `${more} of `}
            {counted(row.count - open, "unchanged line")}
          </button>
        ),
      ];
    }
    if (row.kind !== "pair") return [number(row, "before"), number(row, "after"), code(row), notes(row)];
    const { left, right } = row;
    return [
      number(left, "before"),
      code(left),
      number(right, "after"),
      code(right),
      notes({ before: left?.before, after: right?.after }),
    ];
  };

  return (
    <Paged items={rows} noun="line" pageSize={150}>
      {(shown) => <div class={split ? "diff split" : "diff"}>{shown.map(draw)}</div>}
    </Paged>
  );
}
