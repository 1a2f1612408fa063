// The class report's only script. It makes buttons of a table's headings, which sort it.

for (const table of document.querySelectorAll("table")) {
  if (!table.classList.contains("sortable")) continue;
  const [, ...rows] = table.rows;
  const headings = [...table.querySelectorAll("th")];
  const { compare } = new Intl.Collator("en", { numeric: true });

  for (const [at, heading] of headings.entries()) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    const cells = rows.map((row) => ({ row, text: row.cells[at]?.textContent ?? "" }));
    /** @type {(a: string, b: string) => number} */
    const order = heading.classList.contains("number")
      ? (a, b) => Number.parseFloat(a) - Number.parseFloat(b)
      : compare;

    button.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const each of headings) each.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const filled = cells.filter(({ text }) => text).sort((a, b) => sign * order(a.text, b.text));
      // An empty cell is no zero, so it comes last either way.
      const sorted = [...filled, ...cells.filter(({ text }) => !text)];
      table.tBodies[0]?.append(...sorted.map(({ row }) => row));
    });
  }
}
