// The program that a host starts: your server for the user "alice", on a mail service that only
// pretends, and a web page on this machine. It sends no real mail, and keeps no password.
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { MailService } from "./mail-service.ts";
import { createMailer } from "./mailer.ts";

const STEP_MS = 500;
// A real page learns who the visitor is from its session cookie. Here you choose who you are.
const FORMS = `<form method="post">
  Signed in as <select name="visitor"><option>alice<option>bob</select>
  <input name="password" placeholder="A made-up password"> <button>Connect</button>
</form>
<form method="post"><button name="pause">Pause or resume sending</button></form>`;

const connected = new Set<string>();
const events = new EventEmitter();
let isPaused = false;

const mail: MailService = {
  now: Date.now,
  lookUp: (address, signal) => sleep(STEP_MS, address.endsWith("@example.com"), { signal }),
  async send({ from, to }) {
    await sleep(STEP_MS);
    console.error(`Pretended to send from ${from} to ${to}`);
  },
  linkFor: (ticket) => `${origin}/?${new URLSearchParams({ ticket })}`,
  savePassword: (user) => void connected.add(user),
  isConnected: (user) => connected.has(user),
  isPaused: () => isPaused,
  onPauseChange(listener) {
    events.on("pause", listener);
    return () => events.off("pause", listener);
  },
};
const mailer = createMailer(mail);

async function submit(url: URL, form: URLSearchParams): Promise<string> {
  if (form.has("pause")) {
    isPaused = !isPaused;
    events.emit("pause");
    return isPaused ? "Sending is paused." : "Sending is resumed.";
  }
  const isSaved = await mailer.submitPassword({
    ticket: url.searchParams.get("ticket") ?? "",
    visitor: form.get("visitor") ?? undefined,
    password: form.get("password") ?? "",
  });
  return isSaved ? "Connected." : "You cannot use this link.";
}

const page = createServer(async (request, response) => {
  let notice = "";
  try {
    const url = new URL(request.url ?? "/", origin);
    const isPost = request.method === "POST";
    if (isPost) notice = await submit(url, new URLSearchParams(await text(request)));
  } catch (error) {
    console.error(error);
    notice = "That failed. The server's stderr says why.";
  }
  // Nothing of the page may keep the process alive once the host has closed its input.
  response.writeHead(200, { "content-type": "text/html", connection: "close" });
  response.end(`<!doctype html><title>Mailer</title><p>${notice}</p>${FORMS}`);
});
page.on("connection", (socket) => socket.unref());
await once(page.listen(0, "127.0.0.1").unref(), "listening");
const origin = `http://127.0.0.1:${(page.address() as AddressInfo).port}`;
console.error(`The mail service's page is at ${origin}`);

serveStdio(() => mailer.createServer("alice"));
