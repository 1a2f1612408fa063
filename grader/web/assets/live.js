// Keeps the page's `data-live` regions as the server would send them now.

import { followVerdict } from "./lab.js";

/** What the server last sent for each region, so that one that has not changed is left alone. */
const sent = new Map(regionsOf(document).map(({ id, innerHTML }) => [id, innerHTML]));
/** @type {Map<string, boolean>} What the reader opened or closed, which outlasts a new verdict. */
const toggled = new Map();
/** @type {EventSource | undefined} */
let events;
let requests = 0;
let shown = 0;

/** @param {string} html */
function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

/** @param {Document} page */
function regionsOf(page) {
  return [...page.querySelectorAll("[data-live]")];
}

/** Names an element by its place under the nearest id. @param {Element} element */
function keyOf(element) {
  const anchor = element.closest("[id]") ?? document.body;
  return `${anchor.id} ${element.tagName} ${[...anchor.querySelectorAll(element.tagName)].indexOf(element)}`;
}

/** @param {Element} region @param {Element} fresh */
function replace(region, fresh) {
  const { activeElement } = document;
  const focused = activeElement && region.contains(activeElement) && keyOf(activeElement);
  const reveal = region.id === "lab-verdict" ? followVerdict(region) : undefined;
  sent.set(region.id, fresh.innerHTML);
  region.replaceChildren(...fresh.childNodes);
  for (const details of region.querySelectorAll("details")) {
    details.open = toggled.get(keyOf(details)) ?? details.open;
  }
  reveal?.();
  if (!focused) return;
  const same = [...region.querySelectorAll(activeElement.tagName)].find(
    (it) => keyOf(it) === focused,
  );
  const next = same ?? region.closest("[tabindex]");
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
}

/** @param {Promise<Response>} request */
async function show(request) {
  const turn = ++requests;
  const response = await request;
  const page = parse(await response.text());
  // A slow answer must not undo a later one.
  if (turn < shown) return;
  shown = turn;
  document.body.classList.remove("offline");
  // What kept this lab's page from loading has gone.
  if (page.getElementById("lab-checks") && document.getElementById("page-problem"))
    return location.reload();
  const problem = page.querySelector("#page-problem p");
  const isNewProblem = problem && !document.getElementById("page-problem");
  alertWith(isNewProblem ? problem.textContent : "");
  if (isNewProblem) return;
  if (!problem && document.getElementById("lab-checks")) document.title = page.title;
  replaceChanged(page);
}

/** One region, which comes ahead of the rest of its page. @param {MessageEvent<string>} event */
function showRegion({ data }) {
  const { page, html } = JSON.parse(data);
  if (page !== location.pathname) return;
  shown = ++requests;
  replaceChanged(parse(html));
}

/** @param {Document} page */
function replaceChanged(page) {
  for (const fresh of regionsOf(page)) {
    const region = document.getElementById(fresh.id);
    if (region && fresh.innerHTML !== sent.get(fresh.id)) replace(region, fresh);
  }
}

/** @param {string | null} text */
function alertWith(text) {
  const banner = document.getElementById("page-alert");
  if (banner && banner.textContent !== text) banner.textContent = text;
}

function showOffline() {
  document.body.classList.add("offline");
  alertWith("Not connected, so this page may be out of date. Start node mcplab web again.");
}

/** Only a visible page listens, since a browser allows six connections to one server. */
function listen() {
  events?.close();
  if (document.hidden) return;
  events = new EventSource("/events");
  events.onmessage = () => show(fetch(location.href)).catch(showOffline);
  events.addEventListener("region", showRegion);
  events.onerror = showOffline;
}

document.addEventListener("visibilitychange", listen);
// Leaving the page breaks the connection, which is no cause for alarm.
window.addEventListener("pagehide", () => events?.close());
window.addEventListener("pageshow", listen);

document.addEventListener("click", ({ target }) => {
  const details = target instanceof Element && target.closest("summary")?.parentElement;
  if (details instanceof HTMLDetailsElement) toggled.set(keyOf(details), !details.open);
});

// By the second click of a double click, another button may have moved under the pointer.
document.addEventListener("click", (event) => {
  const isOnTool = event.target instanceof Element && event.target.closest(".tools button");
  if (isOnTool && event.detail > 1) event.preventDefault();
});

// These forms change the page in place, so that the reader keeps their place in the brief.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.dataset.thenFocus) return;
  event.preventDefault();
  const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  const body = new URLSearchParams(fields);
  await show(fetch(form.action, { method: "POST", body })).catch(showOffline);
  document.getElementById(form.dataset.thenFocus)?.focus();
});
