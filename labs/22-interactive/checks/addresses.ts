import { brief, type Check, modern, paramsSent } from "../../../grader/author.ts";
import { someAddresses } from "./client.ts";
import { inEras, LEGACY, MODERN } from "./mailer.ts";

const TOOL = "check_addresses";
const PROGRESS = "notifications/progress";

export const addresses: Check[] = [
  {
    id: "addresses-checked",
    title: "check_addresses gives the addresses that do not exist",
    category: "primitives",
    points: 2,
    about: "1 addAddressTool",
    rule: brief("The tool and its argument are described, and `unknown` keeps the given order."),
    nudge: "`mail.lookUp` gives true for an address that exists. Which ones do you keep?",
    outline:
      "The handler is `async ({ addresses }, ctx) => …`. Await `forEachAddress`, whose work awaits the look-up and pushes the address if it gives false. Return `toolResult({ unknown })`.",
    run: inEras(MODERN, ["1"], async (t, client, mailer) => {
      await client.mustDescribe(TOOL, { addresses: "array" });
      const addresses = someAddresses(t, 5);
      // The same addresses again, since one may have come or gone.
      for (const unknown of [addresses.filter((_, at) => at % 2 === 0), [], addresses]) {
        mailer.unknown.clear();
        for (const address of unknown) mailer.unknown.add(address);
        await client.fields(client.call(TOOL, { addresses }), { unknown });
      }
    }),
  },
  {
    id: "progress",
    title: "Progress follows the work, one address at a time",
    category: "primitives",
    points: 3,
    about: "1 forEachAddress",
    rule: brief("After each address, `progress` is the number that are done, of `total`."),
    nudge: "When is an address done: when its work starts, or when it ends?",
    outline:
      'In a `for` loop, await the work, and then `ctx.mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress, total } })`.',
    run: inEras(LEGACY, ["1"], async (t, client, mailer) => {
      const [addresses, progressToken] = [someAddresses(t, 3), t.random.name()];
      mailer.unknown.add(addresses[1]);
      mailer.hold();
      const call = client.call(TOOL, { addresses }, { _meta: { progressToken } });
      for (const [done, lookUp] of addresses.entries()) {
        const job = await mailer.nextJob(`look-up number ${done + 1}`);
        await mailer.mustRest("A look-up started while another was running. Do one at a time.");
        t.match(job.details?.lookUp, lookUp, `The address of look-up number ${done + 1}`);
        await client.mustHaveProgress(progressToken, done, 3);
        await job.finish();
      }
      await client.fields(call, {});
      await client.mustHaveProgress(progressToken, 3, 3);
    }),
  },
  {
    id: "no-token",
    title: "A call without a token gets no progress",
    category: "primitives",
    points: 1,
    about: "1 forEachAddress",
    rule: modern(
      "basic/patterns/progress#behavior-requirements",
      "Progress refers only to a token that an active request has given.",
    ),
    nudge: "What does your code send when the token is undefined?",
    outline: "Read the token anew in each call. Notify only if `progressToken !== undefined`.",
    run: inEras(LEGACY, ["1"], async (t, client) => {
      const args = { addresses: someAddresses(t, 2) };
      await client.fields(client.call(TOOL, args, { _meta: { progressToken: 7 } }), {});
      const before = (await paramsSent(t, client.wire, PROGRESS)).length;
      t.assert(before > 0, "A call with a progress token got no progress.");
      await client.fields(client.call(TOOL, args), {});
      const [extra] = (await paramsSent(t, client.wire, PROGRESS)).slice(before);
      t.assert(!extra, "This call has no progress token, yet it got progress.", extra);
    }),
  },
  {
    id: "cancel-stops-work",
    title: "Cancellation stops the look-up that is running, and starts no other",
    category: "lifecycle",
    points: 3,
    about: "1 addAddressTool",
    rule: brief(
      "After a cancellation, the running look-up stops, and no work or progress follows.",
    ),
    nudge: "The SDK only fires a signal. Who else has to hear of it?",
    outline: "Pass `ctx.mcpReq.signal` to `mail.lookUp`, and do not catch the rejection.",
    run: inEras(LEGACY, ["1"], async (t, client, mailer) => {
      for (const [done, progressToken] of [undefined, t.random.name()].entries()) {
        mailer.hold();
        const call = client.call(
          TOOL,
          { addresses: someAddresses(t, 4) },
          { _meta: { progressToken } },
        );
        if (done) await (await mailer.nextJob("the first look-up")).finish();
        const job = await mailer.nextJob("a look-up");
        client.cancel(call, progressToken && t.random.text());
        await mailer.mustRest("The client cancelled the call, and then another look-up started.");
        t.assert(job.isStopped, "The client cancelled the call, but its look-up is still running.");
        if (progressToken) await client.mustHaveProgress(progressToken, done, 4);
      }
    }),
  },
  {
    id: "calls-apart",
    title: "Calls that overlap keep their own progress, cancellation and result",
    category: "lifecycle",
    points: 1,
    about: "1 forEachAddress",
    rule: brief("Calls may overlap, and none affects another."),
    nudge: "Is any token, counter, list or flag kept outside the call?",
    outline: "Declare them all inside the handler, or inside `forEachAddress`.",
    run: inEras(MODERN, ["1"], async (t, client, mailer) => {
      mailer.hold();
      // All start with one address, so that a look-up which calls share shows.
      const common = someAddresses(t, 1);
      const begin = async (count: number) => {
        const addresses = [...common, ...someAddresses(t, count - 1)];
        const progressToken = t.random.name();
        for (const address of addresses) mailer.unknown.add(address);
        const call = client.call(TOOL, { addresses }, { _meta: { progressToken } });
        return {
          addresses,
          progressToken,
          call,
          job: await mailer.nextJob("a look-up of this call"),
        };
      };
      const [first, cancelled, last] = [await begin(2), await begin(4), await begin(3)];
      client.cancel(cancelled.call);
      await mailer.mustRest("The client cancelled one call, and then another look-up started.");
      mailer.hold(false);
      await Promise.all([first.job.finish(), last.job.finish()]);
      for (const { call, addresses, progressToken } of [first, last]) {
        await client.fields(call, { unknown: addresses });
        await client.mustHaveProgress(progressToken, addresses.length, addresses.length);
      }
      const { addresses } = cancelled;
      await client.fields(client.call(TOOL, { addresses }), { unknown: addresses });
    }),
  },
  {
    id: "look-up-fails",
    title: "A look-up that fails ends the call with a tool error",
    category: "error-codes",
    points: 1,
    about: "1 addAddressTool",
    rule: brief("If the mail service fails, the work stops there, with a tool error."),
    nudge: "A look-up that failed says nothing about the address. What does the model hear?",
    outline: "Let the rejection leave the handler. The SDK makes a tool error of it.",
    run: inEras(MODERN, ["1"], async (t, client, mailer) => {
      mailer.hold();
      const [addresses, progressToken] = [someAddresses(t, 3), t.random.name()];
      const call = client.call(TOOL, { addresses }, { _meta: { progressToken } });
      await (await mailer.nextJob("the first look-up")).finish();
      await (await mailer.nextJob("the second look-up")).fail();
      await mailer.mustRest("A look-up failed, and then another started.");
      await client.toolError(call, "The mail service failed");
      await client.mustHaveProgress(progressToken, 1, 3);
      mailer.hold(false);
      await client.fields(client.call(TOOL, { addresses }), { unknown: [] });
    }),
  },
];
