import { expect, test } from "vitest";
import { fakeClock } from "../grader/rig/harness/fake-clock.ts";
import { Peer } from "../solutions/03-client/peer.ts";
import { SubprocessTransport } from "../solutions/04-stdio/stdio-client.ts";

// These cover the given parts of lab 04's client, which no check grades.

const SAY_READY = `console.log('{"jsonrpc":"2.0","method":"ready"}')`;

/** Runs the script as a server, until it has sent a notification. */
async function launch(script, clock) {
  const command = { command: process.execPath, args: ["-e", script] };
  const peer = new Peer(new SubprocessTransport(command, clock));
  await new Promise((resolve) => peer.watch(resolve));
  return peer;
}

test("a call to a dying server fails with its status, not with the broken pipe", async () => {
  const script = `require("fs").closeSync(0); ${SAY_READY}; setTimeout(() => process.exit(3), 50)`;
  const peer = await launch(script, fakeClock().clock);
  await expect(peer.request("ping")).rejects.toThrow("status 3");
});

test("a process that holds a dead server's stdout does not keep a call waiting", async () => {
  // It lives until a write fails, which is when the client lets go of the pipe.
  const helper = `${SAY_READY}; setInterval(() => process.stdout.write("\\n"), 10)`;
  const script = `
    require("child_process").spawn(process.execPath, ["-e", ${JSON.stringify(helper)}], {
      stdio: ["ignore", "inherit", "ignore"],
    });
    process.stdin.on("data", () => process.exit(3));`;
  const impatient = {
    now: () => 0,
    after(_ms, action) {
      const immediate = setImmediate(action);
      return () => clearImmediate(immediate);
    },
  };
  const peer = await launch(script, impatient);
  await expect(peer.request("ping")).rejects.toThrow("status 3");
  await peer.close();
});
