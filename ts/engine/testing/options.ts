// What a caller may choose about a test.
export interface TestOptions {
  parameters?: Readonly<Record<string, string>>;
  preset?: string;
  /** For both rehearsals together, without the deletes. @default - 15 minutes */
  timeoutMs?: number;
  /** @default true */
  upgrade?: boolean;
  /** A workspace that failed is left to look at. */
  keepFailed?: boolean;
}
