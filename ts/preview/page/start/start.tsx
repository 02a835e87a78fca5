import { EXAMPLES } from "../../examples/index.js";
import type { Input } from "../inputs.js";
import { Icon } from "../parts/icon.js";
import { hrefOf } from "../route.js";
import { ChooseButtons } from "./choose.js";

export function Start({ onChoose }: { onChoose: (inputs: Input[]) => void }) {
  return (
    <div class="start">
      <h2>See what Coder would receive</h2>
      <p class="lead">Check a workspace template, or compare two, before anyone deploys it.</p>
      <div class="drop-zone">
        <Icon name="archive" />
        <p>
          <strong>Drop a tar, tar.gz, zip or folder here</strong>
          Drop two to compare them.
        </p>
        <ChooseButtons onChoose={onChoose} />
      </div>
      <h3>Or open an example</h3>
      <ul class="examples">
        {EXAMPLES.map(({ id, title, description }) => (
          <li>
            <a href={hrefOf({ example: id })}>
              <strong>
                {title} <Icon name="arrow" />
              </strong>
              {description}
            </a>
          </li>
        ))}
      </ul>
      <p class="quiet">
        <Icon name="lock" /> Your files stay in this tab: nothing is uploaded.
      </p>
    </div>
  );
}
