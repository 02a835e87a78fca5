import { useEffect, useState } from "preact/hooks";
import { Icon } from "../parts/icon.js";

export function Hash({ hash }: { hash: string }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <div class="hash">
      <dt>Content hash</dt>
      <dd>
        <code>
          <strong>{hash.slice(0, 12)}</strong>
          {hash.slice(12)}
        </code>
        {isSecureContext && (
          <button
            class="plain"
            aria-label={copied ? "Copied" : "Copy the content hash"}
            onClick={() => void navigator.clipboard.writeText(hash).then(() => setCopied(true))}
          >
            <Icon name={copied ? "check" : "copy"} />
          </button>
        )}
      </dd>
    </div>
  );
}
