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
