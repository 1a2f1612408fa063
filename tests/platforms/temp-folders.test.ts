import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadLab } from "../../grader/engine/course/catalogue.ts";
import { withTempFolder } from "../../grader/engine/course/temp-folder.ts";
import { referenceCode } from "../../grader/engine/pick/sources.ts";
import { typeErrors } from "../../grader/learn/type-errors.ts";

function failOnce(name: "symlinkSync" | "rmSync", code: string, syscall: string) {
  const spy = vi.spyOn(fs, name).mockImplementationOnce(() => {
    throw Object.assign(new Error(code), { code, syscall });
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  return spy;
}

test("where the packages cannot be linked, type errors are left out", async () => {
  const [lab, link] = [await loadLab("1"), failOnce("symlinkSync", "ENOTSUP", "symlink")];
  expect(await typeErrors(lab, referenceCode())).toEqual([]);
  expect(link).toHaveBeenCalled();
});

test("a temporary folder that is still in use does not cost the result", async () => {
  failOnce("rmSync", "EBUSY", "rmdir");
  const folder = await withTempFolder((it) => it);
  expect(fs.existsSync(folder)).toBe(true);
  fs.rmSync(folder, { recursive: true });
});

test("what students run copies folders with a filter, since Node 22 on Windows needs one", () => {
  const copies = ["grader", "labs"]
    .flatMap((top) => fs.readdirSync(top, { recursive: true }).map((name) => `${top}/${name}`))
    .filter((path) => path.endsWith(".ts"))
    .flatMap((path) => fs.readFileSync(path, "utf8").match(/cpSync\([^;]*/g) ?? []);
  expect(copies).not.toEqual([]);
  expect(copies.filter((call) => !call.includes("filter"))).toEqual([]);
});
