import { isError, type Diagnostic } from "../../../core/diagnostics.js";
import { Icon } from "./icon.js";
import { Message } from "./message.js";
import { Paged } from "./paged.js";
import { Place } from "./place.js";

interface ProblemsProps {
  diagnostics: readonly Diagnostic[];
  /** Those that can be linked into. */
  files?: ReadonlyMap<string, unknown>;
}

export function Problems({ diagnostics, files }: ProblemsProps) {
  if (diagnostics.length === 0) return null;
  return (
    <Paged items={diagnostics.toSorted((a, b) => Number(isError(b)) - Number(isError(a)))} noun="problem">
      {(shown) => (
        <ul class="problems">
          {shown.map(({ severity, summary, detail, location }) => (
            <li class={severity}>
              <Icon name={severity} />
              <div>
                <strong>
                  <span class="for-readers">{severity}: </span>
                  <Message text={summary} />
                </strong>
                {detail && (
                  <p>
                    <Message text={detail} />
                  </p>
                )}
                {location && <Place location={location} isLinked={!!files?.has(location.file)} />}
              </div>
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}
