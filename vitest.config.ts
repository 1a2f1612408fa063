import { defineConfig } from "vitest/config";

const SECONDS = 1000;
const patient = { testTimeout: 300 * SECONDS, hookTimeout: 300 * SECONDS };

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
