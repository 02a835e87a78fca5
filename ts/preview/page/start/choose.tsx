import { useRef } from "preact/hooks";
import { archiveInput, chosenFolder, type Input } from "../inputs.js";
import { Icon } from "../parts/icon.js";

interface ChooseProps {
  kind: "archive" | "folder";
  onChoose: (inputs: Input[]) => void;
}

/** A button that opens the browser's file dialog. */
function Choose({ kind, onChoose }: ChooseProps) {
  const input = useRef<HTMLInputElement>(null);
  const onChange = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const files = [...(currentTarget.files ?? [])];
    // Otherwise choosing the same file again would go unnoticed.
    currentTarget.value = "";
    if (kind === "folder") onChoose([chosenFolder(files)]);
    else if (files.length > 0) onChoose(files.map(archiveInput));
  };
  const mode = kind === "folder" ? { webkitdirectory: true } : { multiple: true };
  return (
    <>
      <button class={kind === "archive" ? "primary" : undefined} onClick={() => input.current?.click()}>
        <Icon name={kind} /> Choose {kind === "archive" ? "an archive" : "a folder"}
      </button>
      <input type="file" hidden ref={input} onChange={onChange} {...mode} />
    </>
  );
}

export function ChooseButtons({ onChoose }: Pick<ChooseProps, "onChoose">) {
  return (
    <div class="buttons">
      <Choose kind="archive" onChoose={onChoose} />
      <Choose kind="folder" onChoose={onChoose} />
    </div>
  );
}
