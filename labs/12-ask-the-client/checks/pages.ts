import { brief, checkGroup, ELICIT, type Json, legacy, textOf } from "../../../grader/author.ts";
import type { Action } from "../questions.ts";
import { newHost, somePage } from "./fixtures.ts";

export const pages = checkGroup({ category: "security", points: 2, about: "6" }, [
  {
    id: "url-offered",
    title: "A URL is offered to the person, and never fetched",
    rule: legacy(
      "client/elicitation#safe-url-handling",
      "A client shows the whole URL, gets consent, and does not pre-fetch it.",
    ),
    nudge: "The client learns only whether the person agreed to go there.",
    outline:
      "Throw InvalidParams unless `URL.canParse` accepts the URL, and its `protocol` is https: or http:. Then return { action: await offerUrl(request) }.",
    async run(t) {
      const offered: Json[] = [];
      const fetched: Json[] = [];
      let action: Action;
      const host = await newHost(t, {
        fetched: (url) => fetched.push(url),
        offerUrl(request) {
          offered.push(request);
          return action;
        },
      });
      const wire = await host.server();
      const page = somePage(t);
      for (action of ["accept", "decline", "cancel", "accept"] as const) {
        t.match(await wire.result(ELICIT, page), { action, content: undefined }, "The answer");
        t.match(offered.splice(0), [page], "What `offerUrl` was given");
      }
      t.atEnd(() =>
        t.assert(fetched.length === 0, `The client fetched ${textOf(fetched[0])} by itself.`),
      );
    },
  },
  {
    id: "url-scheme",
    title: "A URL that is not http or https gets -32602, and is not shown",
    rule: brief("Only `https:` and `http:` URLs are offered to the person."),
    nudge:
      "Do you list the schemes that are allowed, or those that are dangerous? Do you parse the URL?",
    outline:
      "Use `URL.canParse`, then compare `new URL(url).protocol` with the two that you allow.",
    async run(t) {
      const offered: Json[] = [];
      const host = await newHost(t, {
        offerUrl(request) {
          offered.push(request?.url);
          return "accept";
        },
      });
      const wire = await host.server();
      const name = t.random.plainName();
      const good = [
        `https://example.invalid/${name}`,
        `http://example.invalid/${name}`,
        `HTTPS://Example.invalid:443/a/../%41?next=javascript:${name}#top`,
        "http://example.invalid:8080",
      ];
      for (const url of good) await wire.result(ELICIT, somePage(t, url));
      const bad = [
        `javascript:${name}`,
        `file:///${name}`,
        `https-app://${name}`,
        ` JavaScript:${name}//https://example.invalid`,
        `data:text/html,${name}`,
        ...["ftp", "ws", "wss", "httpx", "xhttps", "blob:https", "view-source:https", "vscode"].map(
          (scheme) => `${scheme}://example.invalid/`,
        ),
        "//example.invalid/",
        "https://exa mple.invalid/",
        "https://",
        "",
        name,
      ];
      for (const url of bad) {
        await wire.error(ELICIT, somePage(t, url), -32602);
      }
      t.match(offered, good, "The list of URLs that the person saw");
    },
  },
]);
