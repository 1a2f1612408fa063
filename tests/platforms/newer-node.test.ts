import { afterEach, expect, test, vi } from "vitest";
import { fakePrograms } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

/** `own` is the version on the PATH, and `fetched` that of the program which npx gives. */
async function findNode(own: string, fetched: string, npxEnd = "") {
  const { folder } = fakePrograms({ node: `echo ${fetched}` });
  const { PATH, calls } = fakePrograms({
    node: `echo ${own}`,
    npx: `echo "${folder}/node"; ${npxEnd}`,
  });
  vi.stubEnv("PATH", PATH);
  vi.resetModules();
  const { newerNodeEnv } = await import("../../grader/engine/run/newer-node.ts");
  return { env: await newerNodeEnv(), wanted: `${folder}:${PATH}`, calls: calls() };
}

test("a Node that is new enough is used as it is", async () => {
  expect(await findNode("v26.0.0", "v24.24.0")).toMatchObject({ calls: ["node --version"] });
});

test("an older one is passed over for a package that needs no install script", async () => {
  const { env, wanted, calls } = await findNode("v20.19.0", "v24.24.0");
  expect(env).toEqual({ PATH: wanted });
  expect(calls[1]).toMatch(new RegExp(`--package node-\\S*-${process.arch}@24\\.`));
});

test("if npx gives the old Node, that is said", async () => {
  await expect(findNode("v20.19.0", "v20.19.0")).rejects.toThrow(/Node 24.*npx gave v20\.19\.0/);
});

test("so is a fetch that fails", async () => {
  await expect(findNode("v20.19.0", "", "exit 1")).rejects.toThrow(/could not fetch node-/);
});
