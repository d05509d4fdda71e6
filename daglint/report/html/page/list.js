// Long lists are searched in the data, and built a page at a time.

const PAGE_SIZE = 50;

function paged(items, build, size = PAGE_SIZE) {
  const box = h("div.paged");
  function show(start) {
    const end = Math.min(start + size, items.length);
    const turn = (label, to) => {
      const click = () => {
        show(to);
        if (box.getBoundingClientRect().top < 0) box.scrollIntoView();
      };
      return h("button", { click }, (to < 0 || to >= items.length) && { disabled: "" }, label);
    };
    const range = `${number(start + 1)}–${number(end)} of ${number(items.length)}`;
    const pager = h("div.pager", turn("Previous", start - size), range, turn("Next", start + size));
    refill(box, build(items.slice(start, end)), items.length > size && pager);
  }
  show(0);
  return box;
}

// A column is [title, cell of an item, class].
function table(items, columns, size = PAGE_SIZE) {
  const row = (cell, content) =>
    h(
      "tr",
      columns.map((column) => h(`${cell}.${column[2] ?? "text"}`, content(column))),
    );
  const build = (page) => {
    const rows = page.map((item) => row("td", ([, cell]) => cell(item)));
    return h(
      "div.scroll",
      h(
        "table",
        h(
          "thead",
          row("th", ([title]) => title),
        ),
        h("tbody", rows),
      ),
    );
  };
  return paged(items, build, size);
}

function searchBox(label, value, changed) {
  const input = (event) => changed(event.target.value);
  return h("input", { type: "search", placeholder: label, "aria-label": label, value, input });
}

function matching(items, wanted, textOf) {
  const words = wanted.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return items;
  return items.filter((item) => {
    const text = textOf(item).toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

function searchable(label, items, textOf, columns, size = PAGE_SIZE) {
  const results = h("div");
  function show(wanted) {
    const found = matching(items, wanted, textOf);
    refill(results, found.length ? table(found, columns, size) : empty("Nothing matches."));
  }
  show("");
  return [items.length > 10 && h("div.filters", searchBox(label, "", show)), results];
}

// The first few of a list, and the rest on request.
function few(items, build, shown = 3) {
  const lines = (some) => some.map((item) => h("div", build(item)));
  if (items.length <= shown + 1) return lines(items);
  const rest = () => paged(items.slice(shown), lines);
  return [lines(items.slice(0, shown)), disclosure(`${number(items.length - shown)} more`, rest)];
}
