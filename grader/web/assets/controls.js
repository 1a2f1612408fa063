// The theme switch, single keys, and the buttons that put steps in order.

import { showChecks } from "./lab.js";

const YEAR_S = 365 * 24 * 60 * 60;

document.getElementById("page-theme")?.addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (dataset.theme || systemTheme) === "dark" ? "light" : "dark";
  // Coming back to the system's theme means following the system again.
  dataset.theme = theme === systemTheme ? "" : theme;
  // biome-ignore lint/suspicious/noDocumentCookie: not every browser has cookieStore over http
  document.cookie = `mcplab-theme=${dataset.theme}; path=/; max-age=${YEAR_S}; samesite=lax`;
});

document.addEventListener("keydown", (event) => {
  const isTyping =
    event.target instanceof HTMLSelectElement ||
    event.target instanceof HTMLTextAreaElement ||
    (event.target instanceof HTMLInputElement &&
      !["radio", "checkbox"].includes(event.target.type));
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "h" && document.getElementById("lab-hints")) showChecks();
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (!(control instanceof HTMLElement) || !control.checkVisibility()) return;
  event.preventDefault();
  control.focus();
  control.click();
});

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.dataset.move) return;
  const step = target.closest("li");
  // The neighbour moves, so the pressed button keeps the focus.
  if (target.dataset.move === "up") step?.after(step.previousElementSibling ?? "");
  else step?.before(step.nextElementSibling ?? "");
});

// Unlike autofocus, this leaves the top of a long explanation in view.
const onward = document.querySelector("[data-focus]");
if (onward instanceof HTMLElement) onward.focus({ preventScroll: true });

const [menu, here] = ["#page-menu", "#page-menu [aria-current=page]"].map((it) =>
  document.querySelector(it),
);
if (menu && here instanceof HTMLElement) menu.scrollTop = here.offsetTop - menu.clientHeight / 2;
