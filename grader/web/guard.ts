// Any site that the learner visits can make their browser call 127.0.0.1.

import type { MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";

/** With any port, since an editor or ssh may forward this one under another number. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

export const ownPagesOnly: MiddlewareHandler = async (c, next) => {
  const { host = "", origin, "sec-fetch-site": site = "none" } = c.req.header();
  if (!OWN_HOST.test(host.toLowerCase())) {
    return c.text("Refused: the Host must be 127.0.0.1 or localhost.", 403);
  }
  // A foreign page's images and scripts come with no Origin. Its plain links may lead here.
  const isLink = c.req.method === "GET" && c.req.header("sec-fetch-dest") === "document";
  const isForeign = origin
    ? origin !== `http://${host}`
    : !isLink && site !== "none" && site !== "same-origin";
  if (isForeign) return c.text("Refused: this request comes from another Origin.", 403);
  c.header("Cache-Control", "no-store");
  await next();
};

export const strictHeaders: MiddlewareHandler = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    connectSrc: ["'self'"],
    // This also keeps a view from taking its frame to another site.
    frameSrc: ["'self'"],
    formAction: ["'self'"],
    baseUri: ["'none'"],
    frameAncestors: ["'none'"],
  },
  // Under "no-referrer", browsers post our own forms with the Origin "null".
  referrerPolicy: "same-origin",
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
});
