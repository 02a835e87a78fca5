import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Diagnostic } from "../../../core/api.js";
import { linesOf } from "../../file-kinds.js";
import { baseName } from "../format.js";
import { CodeLine, useColours } from "../parts/code.js";
import { useRows } from "../parts/rows.js";
import { fileHref, lineRange, useRoute } from "../route.js";

const ROW_PX = 21;

interface SourceTextProps {
  path: string;
  text: string;
  /** The problems in this file. */
  diagnostics: Diagnostic[];
}

export function SourceText({ path, text, diagnostics }: SourceTextProps) {
  const route = useRoute();
  const lines = useMemo(() => linesOf(text), [text]);
  const colours = useColours(text, baseName(path));
  const drawAllUpTo = text.length < 60_000 ? 1500 : 0;
  const { scroller, first, end, style, onScroll, reveal } = useRows(lines.length, ROW_PX, drawAllUpTo);
  const [from, to] = lineRange(route) ?? [0, 0];
  const problems = new Map(diagnostics.toReversed().map((problem) => [problem.location?.line, problem]));

  useLayoutEffect(() => {
    if (!from) return;
    reveal(from - 1, 4);
    // On a small screen the file itself starts below the fold.
    scroller.current?.scrollIntoView({ block: "nearest" });
  }, [from]);

  const extendSelection = (event: MouseEvent, line: number) => {
    if (!event.shiftKey || !from) return;
    event.preventDefault();
    location.hash = fileHref(route, path, `${Math.min(from, line)}-${Math.max(from, line)}`);
  };

  // The numbers are one stop of the Tab key, and the arrows move among them.
  const tabStop = Math.min(Math.max(from, first + 1), end);
  const step = (event: KeyboardEvent, line: number) => {
    const next = { ArrowUp: line - 1, ArrowDown: line + 1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    scroller.current?.querySelector<HTMLElement>(`[data-line="${next}"]`)?.focus();
  };

  return (
    <div
      class="source"
      role="region"
      aria-label="File contents"
      tabIndex={0}
      ref={scroller}
      onScroll={onScroll}
    >
      <div class="lines" style={{ ...style, "--digits": String(lines.length).length }}>
        {lines.slice(first, end).map((content, offset) => {
          const line = first + offset + 1;
          const problem = problems.get(line);
          return (
            <div key={line} class={`line ${line >= from && line <= to ? "selected" : ""}`}>
              <a
                href={fileHref(route, path, line)}
                tabIndex={line === tabStop ? 0 : -1}
                aria-label={`Line ${line}`}
                data-line={line}
                onClick={(event) => extendSelection(event, line)}
                onKeyDown={(event) => step(event, line)}
              />
              <code>
                <CodeLine text={content} spans={colours?.[line - 1]} />
              </code>
              {problem && <span class={`line-problem ${problem.severity}`}>{problem.summary}</span>}
            </div>
          );
        })}
      </div>
    </div>
  );
}
