import { useRef } from "preact/hooks";
import type { ComponentChildren } from "preact";
import { archiveInput, chosenFolder, type Input } from "../inputs.js";
import { Icon } from "../parts/icon.js";

interface ChooseProps {
  kind: "archive" | "folder";
  primary?: boolean;
  onChoose: (inputs: Input[]) => void;
  children: ComponentChildren;
}

/** A button that opens the browser's file dialog. */
export function Choose({ kind, primary, onChoose, children }: ChooseProps) {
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
      <button class={primary ? "primary" : undefined} onClick={() => input.current?.click()}>
        <Icon name={kind} /> {children}
      </button>
      <input type="file" hidden ref={input} onChange={onChange} {...mode} />
    </>
  );
}

export function ChooseButtons({ onChoose }: Pick<ChooseProps, "onChoose">) {
  return (
    <div class="buttons">
      <Choose kind="archive" primary onChoose={onChoose}>
        Choose an archive
      </Choose>
      <Choose kind="folder" onChoose={onChoose}>
        Choose a folder
      </Choose>
    </div>
  );
}
