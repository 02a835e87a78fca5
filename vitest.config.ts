import { defineConfig } from "vitest/config";

const PATIENT = { testTimeout: 300_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", include: ["ts/**/*.test.ts"], testTimeout: 60_000, hookTimeout: 60_000 } },
      {
        test: {
          name: "e2e",
          include: ["tests/**/*.test.ts"],
          exclude: ["tests/wine", "tests/catalogue"],
          ...PATIENT,
        },
      },
      { test: { name: "catalogue", include: ["tests/catalogue/*.test.ts"], ...PATIENT } },
      { test: { name: "wine", include: ["tests/wine/*.test.ts"], ...PATIENT } },
    ],
    // Most of a test's time goes to waiting for other processes.
    maxWorkers: 3,
  },
});
