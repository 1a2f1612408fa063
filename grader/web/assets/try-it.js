// Sends the forms of the "Try it" panel, and shows each answer in place.

import { tearDownView } from "./view-frame.js";

const panel = document.querySelector(".try-it");
let requests = 0;

/** @param {string} text */
function showProblem(text) {
  document.getElementById("try-problem")?.replaceChildren(text);
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} button */
async function send(form, button) {
  const turn = ++requests;
  const fields = [...new FormData(form, button)].map(([name, value]) => [name, String(value)]);
  // `form.action` would be the button of that name.
  const address = form.getAttribute("action") ?? "";
  await tearDownView();
  const response = await fetch(address, { method: "POST", body: new URLSearchParams(fields) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (turn < requests) return;
  const [body, fresh] = [document, page].map((it) => it.getElementById("try-body"));
  showProblem(
    fresh ? "" : ((page.querySelector("#page-problem p") ?? page.body).textContent ?? ""),
  );
  if (!fresh) return;
  body?.replaceChildren(...fresh.childNodes);
  (document.getElementById("try-result") ?? body)?.focus();
}

panel?.addEventListener("submit", async (event) => {
  if (!(event instanceof SubmitEvent && event.target instanceof HTMLFormElement)) return;
  event.preventDefault();
  panel.ariaBusy = "true";
  await send(event.target, event.submitter).catch(() => showProblem("mcplab web did not answer."));
  panel.ariaBusy = null;
});
