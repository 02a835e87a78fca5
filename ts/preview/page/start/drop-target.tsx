import { useEffect, useState } from "preact/hooks";
import { droppedInputs, type Input } from "../inputs.js";
import { Icon } from "../parts/icon.js";
import { Visible } from "../parts/visible.js";

interface DropTargetProps {
  /** The open source that a drop could be compared with. */
  comparedWith?: string;
  onOpen: (inputs: Input[]) => void;
  onCompare: (inputs: Input[]) => void;
}

type Zone = "open" | "compare";

function zoneOf({ target }: DragEvent): Zone {
  return target instanceof Element && target.closest("[data-zone=compare]") ? "compare" : "open";
}

/** Takes files dropped anywhere on the page. */
export function DropTarget({ comparedWith, onOpen, onCompare }: DropTargetProps) {
  const [zone, setZone] = useState<Zone>();

  useEffect(() => {
    const listeners = new AbortController();
    const on = (
      name: "dragover" | "dragleave" | "drop",
      handle: (event: DragEvent, data: DataTransfer) => void,
    ) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        handle(event, event.dataTransfer);
      };
      addEventListener(name, listener, { signal: listeners.signal });
    };
    on("dragover", (event) => setZone(zoneOf(event)));
    on("dragleave", (event) => event.relatedTarget ?? setZone(undefined));
    on("drop", (event, data) => {
      setZone(undefined);
      (zoneOf(event) === "compare" ? onCompare : onOpen)(droppedInputs(data));
    });
    return () => listeners.abort();
  }, [onOpen, onCompare]);

  if (!zone) return null;
  return (
    <div class="drop-overlay">
      <div data-zone="open" class={zone === "open" ? "over" : undefined}>
        <Icon name="archive" /> Drop to open
      </div>
      {comparedWith !== undefined && (
        <div data-zone="compare" class={zone === "compare" ? "over" : undefined}>
          <Icon name="compare" />
          <span>
            Drop to compare with <Visible text={comparedWith} />
          </span>
        </div>
      )}
    </div>
  );
}
