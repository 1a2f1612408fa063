import fc from "fast-check";
import { expect, test } from "vitest";
import { StateSealer } from "../../solutions/15-round-trips/request-state.ts";
import { complaints, edited, graded } from "../support/code.ts";

const seeded = { seed: 15, numRuns: 200 };
const sealer = new StateSealer({ secret: "a secret of this test" });
const refused = expect.objectContaining({ code: -32602 });

test("any JSON comes back from its seal", () => {
  const comesBack = (state, request) => {
    const opened = sealer.open(sealer.seal(state, request), request);
    expect(JSON.stringify(opened)).toBe(JSON.stringify(state));
  };
  fc.assert(fc.property(fc.jsonValue(), fc.jsonValue(), comesBack), seeded);
});

test("any edit of a sealed state is refused with -32602", () => {
  const sealed = sealer.seal({ fare: 900 }, "book");
  const isRefused = (at, cut, put) => {
    const forged = sealed.slice(0, at) + put + sealed.slice(at + cut);
    fc.pre(forged !== sealed);
    expect(() => sealer.open(forged, "book")).toThrow(refused);
  };
  const edits = [fc.nat(sealed.length), fc.nat(200), fc.string({ unit: "binary", maxLength: 3 })];
  fc.assert(fc.property(...edits, isRefused), seeded);
});

test("an argument named __proto__ is bound like any other", () => {
  const request = (to) => JSON.parse(`{ "__proto__": { "to": "${to}" } }`);
  expect(() => sealer.open(sealer.seal(1, request("a")), request("b"))).toThrow(refused);
});

test("no two servers share a secret by default, and an empty one is refused", () => {
  expect(() => new StateSealer().open(new StateSealer().seal(1, "a"), "a")).toThrow(refused);
  expect(() => new StateSealer({ secret: "" })).toThrow(/empty secret/);
});

test("a state in a format of the student's own gets full marks", async () => {
  const file = "request-state.ts";
  const seal = `seal(state, request) {
    const body = { state, until: this.clock.now() + this.ttlMs, request: digest(request) };
    return JSON.stringify({ body, mac: this.sign(JSON.stringify(body)) });
  }
  open(sealed, request) {
    try {
      const { body, mac } = JSON.parse(sealed);
      const isOurs = sameText(mac, this.sign(JSON.stringify(body)));
      if (isOurs && body.request === digest(request) && this.clock.now() <= body.until) return body.state;
    } catch {}
    throw new RpcError(-32602, "No");
  }
  unusedSeal(state`;
  const code = edited(
    "15-round-trips",
    { file, from: "  open(sealed", to: "  unusedOpen(sealed" },
    { file, from: "seal(state", to: seal },
  );
  expect(complaints(await graded("15-round-trips", code))).toEqual([]);
});
