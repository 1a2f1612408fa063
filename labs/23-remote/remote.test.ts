import { testLab } from "../../grader/vitest.ts";

await testLab(import.meta.url);
