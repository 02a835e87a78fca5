import type { Span } from "../../workers/highlight.js";
import { counted } from "../format.js";
import { useTextJob } from "./text-job.js";
import { Visible } from "./visible.js";

const MAX_COLOURED_CHARACTERS = 300_000;
const MAX_LINE_CHARACTERS = 2000;

/** The colours of each line. They arrive after the text is on screen, and never for a very long file. */
export function useColours(text: string, name: string): Span[][] | undefined {
  const coloured = text.length <= MAX_COLOURED_CHARACTERS ? text : "";
  return useTextJob(coloured, (worker) => worker.highlight(coloured, name)) ?? undefined;
}

export function Spans({ spans }: { spans: Span[] }) {
  return (
    <>
      {spans.map(({ text, kind }) => (
        <span class={kind ? `token-${kind}` : undefined}>
          <Visible text={text} />
        </span>
      ))}
    </>
  );
}

/** One line, in colour when `spans` spell the same text. */
export function CodeLine({ text, spans }: { text: string; spans?: Span[] }) {
  const rest = text.length - MAX_LINE_CHARACTERS;
  if (rest <= 0 && spans?.map((span) => span.text).join("") === text) return <Spans spans={spans} />;
  return (
    <>
      <Visible text={text.slice(0, MAX_LINE_CHARACTERS)} />
      {rest > 0 && <span class="unseen">{counted(rest, "more character")}</span>}
    </>
  );
}
