import { useState } from "preact/hooks";
import { Icon } from "./icon.js";

/** @param what As in "Copy the …". */
export function Copy({ text, what }: { text: string; what: string }) {
  const [copied, setCopied] = useState(false);
  const copy = async () => {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  if (!isSecureContext) return null;
  return (
    <button class="plain" aria-label={copied ? "Copied" : `Copy the ${what}`} onClick={() => void copy()}>
      <Icon name={copied ? "check" : "copy"} />
    </button>
  );
}
