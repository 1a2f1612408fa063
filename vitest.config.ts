import { defineConfig } from "vitest/config";

const SECONDS = 1000;
const patient = { testTimeout: 900 * SECONDS, hookTimeout: 900 * SECONDS };

export default defineConfig({
  test: {
    maxWorkers: "100%",
    projects: [
      { test: { name: "labs", include: ["labs/*/*.test.ts"] } },
      {
        test: { name: "kit", include: ["tests/**/*.test.ts"], exclude: ["tests/slow"], ...patient },
      },
      { test: { name: "slow", include: ["tests/slow/**/*.test.ts"], ...patient } },
    ],
  },
});
