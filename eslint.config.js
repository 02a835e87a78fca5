import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(
  globalIgnores([
    "pkg",
    "dist",
    "target",
    ".tools",
    ".demo-*",
    "**/cdktf.out",
    "**/*.generated.ts",
    "tests/fixtures",
  ]),
  js.configs.recommended,
  ts.configs.recommended,
  {
    files: ["ts/**/*.{ts,tsx}"],
    ignores: ["**/*.test.ts"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { project: true } },
  },
  {
    files: ["ts/{cli,constructs,preview,provider/resources}/**", "ts/provider/*.ts"],
    ignores: ["**/*.test.ts"],
    rules: {
      "no-restricted-properties": [
        "error",
        { property: "client", message: "Front ends reach Coder through the engine." },
      ],
    },
  },
);
