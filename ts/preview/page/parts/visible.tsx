// Controls (but for tab and newline), direction overrides and zero-width spaces. Drawn as they are,
// they would let a name or a line read differently from what it is.
const UNSEEN = /((?![\t\n])[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\u2060\ufeff])/u;

function nameOf(character: string): string {
  if (character === "\r") return "CR";
  return `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
}

/** Text from a template, with its invisible characters spelled out. */
export function Visible({ text }: { text: string }) {
  const parts = text.split(UNSEEN);
  return <>{parts.map((part, index) => (index % 2 ? <span class="unseen">{nameOf(part)}</span> : part))}</>;
}
