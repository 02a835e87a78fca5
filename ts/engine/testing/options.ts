// What a caller may choose about a test.
export interface TestOptions {
  parameters?: Readonly<Record<string, string>>;
  /** With several, both rehearsals run for each. */
  preset?: string | readonly string[];
  /**
   * `"in-use"` adds the fewest workspaces that take in every option in use, and an update from the oldest
   * version in use. `"presets"` takes each preset.
   */
  cover?: "in-use" | "presets";
  /** For a fresh workspace and an update together. Waiting for a turn does not count. @default - 15 minutes */
  timeoutMs?: number;
  /** @default true */
  upgrade?: boolean;
  /** A workspace that failed is left to look at. */
  keepFailed?: boolean;
  /** A failing script's log is shown even if it may repeat a secret that only Coder has. */
  showLog?: boolean;
}
