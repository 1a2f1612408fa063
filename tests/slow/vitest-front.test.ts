import { execa } from "execa";
import { expect, test } from "vitest";

test("`npm run lab` runs a lab's checks under vitest", async () => {
  const { stdout } = await execa("npm", ["run", "lab", "--", "server", "--solution"], {
    env: { NO_COLOR: "1" },
  });
  expect(stdout).toMatch(/Tests +(\d+) passed \(\1\)/);
});
