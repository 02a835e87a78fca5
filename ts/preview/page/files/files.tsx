import { useMemo, useState } from "preact/hooks";
import type { Template } from "../../model.js";
import { Icon } from "../parts/icon.js";
import { State } from "../parts/state.js";
import { Visible } from "../parts/visible.js";
import { useRoute } from "../route.js";
import { FileView } from "./file-view.js";
import { buildTree, filesByPath } from "./tree-model.js";
import { Tree } from "./tree.js";

const EXPANDED_UP_TO_FILES = 40;
const LANDING_FILES = [/^main\.tf$/, /^[^/]*\.tf$/, /^/];

export function Files({ template }: { template: Template }) {
  const route = useRoute();
  const [drawerOpen, setDrawerOpen] = useState(false);
  const { files, root, valueFiles, landing } = useMemo(() => {
    const files = filesByPath(template);
    const all = [...files.values()];
    return {
      files,
      root: buildTree(all),
      valueFiles: new Set(template.valueFiles.map(({ path }) => path)),
      landing: LANDING_FILES.map((pattern) => all.find(({ path }) => pattern.test(path))).find(Boolean),
    };
  }, [template]);
  const path = route.file ?? landing?.path ?? "";
  const file = files.get(path);

  const drawerButton = (
    <button class="drawer-button" aria-expanded={drawerOpen} onClick={() => setDrawerOpen(!drawerOpen)}>
      <Icon name="menu" /> Browse
    </button>
  );
  return (
    <div
      class={drawerOpen ? "files drawer-open" : "files"}
      onKeyDown={({ key }) => key === "Escape" && setDrawerOpen(false)}
    >
      <Tree
        root={root}
        selected={path}
        expanded={files.size <= EXPANDED_UP_TO_FILES}
        valueFiles={valueFiles}
        onChoose={() => setDrawerOpen(false)}
      />
      <div class="backdrop" onClick={() => setDrawerOpen(false)} />
      {file ? (
        <FileView
          file={file}
          files={files}
          isValueFile={valueFiles.has(path)}
          diagnostics={template.problems}
        >
          {drawerButton}
        </FileView>
      ) : (
        <div class="file-view">
          <State icon="file" title="This file is not in the template">
            <p>
              <code>
                <Visible text={path} />
              </code>{" "}
              {template.excluded.find((left) => `${path}/`.startsWith(`${left.path}/`))?.reason}
            </p>
            {drawerButton}
          </State>
        </div>
      )}
    </div>
  );
}
