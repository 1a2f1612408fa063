// Lab 24's grader has no browser. Views that work in one must pass, however they use the DOM.

import { expect, test } from "vitest";
import { isWork } from "../../grader/class/intake/place.ts";
import { complaints, edited, graded, solved } from "../support/code.ts";

const LAB = "24-app";
const FILE = "poll-view.html";
const REFERENCE = solved(`${LAB}/${FILE}`);
const DRAW = /const element = \(tag.*?replaceChildren\(\.\.\.rows\);/s.exec(REFERENCE)[0];

const viewWith = (...pairs) =>
  edited(LAB, ...pairs.map(([from, to]) => ({ file: FILE, from, to })));
const CLASSIC = ['<script type="module">', "<script>"];
const ESCAPE = `const esc = (it) => String(it).replace(/[&<>"']/g, (c) => "&#" + c.charCodeAt(0) + ";");`;

const STYLES = {
  "a classic script with escaped innerHTML and onclick attributes": [
    CLASSIC,
    ['window.addEventListener("message", receive);', "onmessage = receive;"],
    ["      connect();", "window.onload = connect;"],
    [
      DRAW,
      `${ESCAPE}
      question.innerHTML = esc(poll.question);
      optionList.innerHTML = poll.options.map((it, at) =>
        "<li>" + (it.picture ? "<img src='" + esc(it.picture) + "'>" : "") + esc(it.label) + "<b>" + it.votes +
        "</b><button onclick='vote(state.poll, state.poll.options[" + at + "])'" +
        (poll.closed || isVoting ? " disabled" : "") + ">Vote</button></li>").join("");`,
    ],
  ],
  "a template, event delegation, innerText and a disabled fieldset": [
    [
      '<ul id="options"></ul>',
      `<fieldset><ul id="options"></ul></fieldset><style>#status:empty, .none { display: none }</style>
      <template><li><img><span></span><output></output><small></small><button>Vote</button></li></template>`,
    ],
    [
      "      connect();",
      `document.addEventListener("DOMContentLoaded", connect);
      optionList.addEventListener("click", ({ target }) => {
        const { id } = target.closest("li").dataset;
        vote(state.poll, state.poll.options.find((it) => it.id === id));
      });`,
    ],
    [
      DRAW,
      `questionHeading.innerText = poll.question;
      document.querySelector("fieldset").disabled = poll.closed || isVoting;
      optionList.textContent = "";
      for (const { id, label, votes, picture } of poll.options) {
        const copy = document.querySelector("template").content.cloneNode(true);
        copy.firstChild.dataset.id = id;
        optionList.appendChild(copy);
        const row = optionList.querySelector('[data-id="' + CSS.escape(id) + '"]');
        row.children[1].innerText = label;
        row.children[2].value = votes;
        row.children[3].innerText = "50%";
        if (picture) row.firstChild.src = picture;
        else row.firstChild.classList.add("none");
      }`,
    ],
  ],
  "a module with await, forms, and drawing in the next frame": [
    ["      connect();", "await connect();\nexport {};"],
    [
      "const id = nextId++;",
      "const id = crypto.randomUUID(); const later = Promise.withResolvers();",
    ],
    [
      "return new Promise((resolve, reject) => pending.set(id, { resolve, reject }));",
      "pending.set(id, later); return later.promise;",
    ],
    [
      'button.addEventListener("click", () => vote(poll, option));',
      `const form = element("form", { onsubmit(event) { event.preventDefault(); vote(poll, option); } });
      form.append(button);`,
    ],
    ["option.votes }), button);", "option.votes }), form);"],
    [
      "optionList.replaceChildren(...rows);",
      "requestAnimationFrame(() => optionList.replaceChildren(...rows));",
    ],
  ],
  "onclick handlers that use `this`": [
    [
      'button.addEventListener("click", () => vote(poll, option));',
      "button.option = option; button.onclick = function () { vote(poll, this.option); };",
    ],
  ],
};

test.each(Object.entries(STYLES))("full marks for %s", async (_style, pairs) => {
  expect(complaints(await graded(LAB, viewWith(...pairs)))).toEqual([]);
});

async function handshakeOf(code) {
  const { checks } = await graded(LAB, code, { only: ["handshake"] });
  return checks.find(({ id }) => id === "handshake");
}

function viewAs(text) {
  const code = viewWith();
  const key = `${LAB}/${FILE}`;
  return code.set(key, { ...code.get(key), text });
}

test.each([
  ["an exception", "nextId.no.such;", /TypeError/],
  ["a syntax error", "const = 1;", /SyntaxError/],
  ["an unfilled TODO that is caught", 'throw new Error("TODO 4");', /TODO 4 is not filled in/],
])("%s in a view is found at its line, also with CRLF", async (_what, line, message) => {
  const text = REFERENCE.replace("const id = nextId++;", `setTimeout(() => {});${line}`);
  const at = text.slice(0, text.indexOf(line)).split("\n").length;
  const check = await handshakeOf(viewAs(text.replaceAll("\n", "\r\n")));
  expect(check.message).toMatch(message);
  expect(check.location).toMatch(new RegExp(`${FILE}:${at}$`));
});

test("an import of a view gets a message", async () => {
  const edit = {
    file: "poll-server.ts",
    from: "import * as z",
    to: `import "./${FILE}"; import * as z`,
  };
  expect((await handshakeOf(edited(LAB, edit))).message).toContain("Read it as a file");
});

test("a view is handed in under the names that an LMS gives it, and other HTML is not", () => {
  const names = [FILE, "poll-view-1.html", "poll-view (2).html", "review.html", "onlinetext.html"];
  expect(names.map(isWork)).toEqual([true, true, true, false, false]);
});
