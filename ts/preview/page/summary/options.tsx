import type { ContentsOptions } from "../../../core/api.js";
import { Dialog } from "../parts/dialog.js";

const PATTERN_FIELDS = [
  { name: "executable", hint: "Files to mark executable.", example: "scripts/*.sh" },
  { name: "exclude", hint: "Paths to leave out.", example: "docs" },
  { name: "include", hint: "Hidden paths to keep.", example: ".config" },
] as const;

interface OptionsProps {
  options: ContentsOptions;
  onApply: (options: ContentsOptions) => void;
  onClose: () => void;
}

function optionsOf(form: HTMLFormElement): ContentsOptions {
  const data = new FormData(form);
  const text = (name: string) => (data.get(name) as string).trim();
  const patterns = (name: string) => text(name).split("\n").filter(Boolean);
  return {
    subdirectory: text("subdirectory") || undefined,
    executable: patterns("executable"),
    exclude: patterns("exclude"),
    include: patterns("include"),
    maxArchiveBytes: text("maxArchiveBytes") ? Number(text("maxArchiveBytes")) : undefined,
  };
}

export function Options({ options, onApply, onClose }: OptionsProps) {
  return (
    <Dialog title="Options" onClose={onClose}>
      {(close) => (
        <form
          onSubmit={(event) => {
            event.preventDefault();
            close();
            onApply(optionsOf(event.currentTarget));
          }}
        >
          <p class="quiet">Give the same options as the template's version has, to get the same hash.</p>
          <label>
            <code>subdirectory</code> Where the template is, in a whole repository.
            <input name="subdirectory" defaultValue={options.subdirectory} placeholder="templates/docker" />
          </label>
          {PATTERN_FIELDS.map(({ name, hint, example }) => (
            <label>
              <code>{name}</code> {hint} One pattern a line.
              <textarea name={name} rows={2} defaultValue={options[name]?.join("\n")} placeholder={example} />
            </label>
          ))}
          <label>
            <code>maxArchiveBytes</code> The limit on the packed size.
            <input
              name="maxArchiveBytes"
              type="number"
              min={1}
              defaultValue={options.maxArchiveBytes?.toString()}
            />
          </label>
          <button class="primary">Apply</button>
        </form>
      )}
    </Dialog>
  );
}
