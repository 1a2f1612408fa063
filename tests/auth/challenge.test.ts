import fc from "fast-check";
import { expect, test } from "vitest";
import { formatChallenge, parseChallenge } from "../../solutions/17-auth/challenge.ts";
import { requireSecure } from "../../solutions/17-auth/oauth.ts";

test("a challenge survives the header, whatever its values hold and whatever stands beside it", () => {
  const value = fc.string({ minLength: 1 });
  const challenges = fc.record({ error: value, scope: value, resource_metadata: value });
  fc.assert(
    fc.property(challenges, (challenge) => {
      const header = `Basic realm="a, Bearer scope=b", ${formatChallenge(challenge)}, DPoP scope="c"`;
      expect(parseChallenge(header)).toEqual(challenge);
    }),
    { seed: 17 },
  );
});

test.each([
  [null, {}],
  ["Bearer", {}],
  ['bearer Error=invalid_token,scope = "a b"', { error: "invalid_token", scope: "a b" }],
  ['Negotiate YWJj==, Bearer scope="a"', { scope: "a" }],
])("reads %s", (header, challenge) => {
  expect(parseChallenge(header)).toEqual(challenge);
});

test.each([
  ["https://issuer.test/", "https://notes.test/mcp", true],
  ["http://localhost:9000/", "http://127.0.0.1:3000/mcp", true],
  ["http://issuer.test/", "https://notes.test/mcp", false],
  ["http://issuer.test/", "http://127.0.0.1:3000/mcp", false],
  ["https://localhost:9000/", "https://notes.test/mcp", false],
  ["javascript://localhost/%0Avoid(0)", "http://127.0.0.1:3000/mcp", false],
])("%s may be used to sign in to %s: %s", (url, server, allowed) => {
  const use = () => requireSecure(url, server);
  if (allowed) expect(use).not.toThrow();
  else expect(use).toThrow("Refusing");
});
