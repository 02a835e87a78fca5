import { Copy } from "../parts/copy.js";

export function Hash({ hash }: { hash: string }) {
  return (
    <div class="hash">
      <dt>Content hash</dt>
      <dd>
        <code>
          <strong>{hash.slice(0, 12)}</strong>
          {hash.slice(12)}
        </code>
        <Copy text={hash} what="content hash" />
      </dd>
    </div>
  );
}
