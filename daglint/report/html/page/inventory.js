// The Variables, or the connections: names and places, never values.

const STATUSES = {
  missing: ["missing", "error"],
  optional: ["optional", "plain"],
  set: ["set by the code", "plain"],
  declared: ["declared", "good"],
  unused: ["no use seen", "plain"],
};
const WHEN = { parse: ["loading", "warning"], run: ["task"], template: ["template"] };
const STATES = {
  overridden: "overridden",
  unreachable: "never found: the name must be in capitals",
};

const unseenLine = ({ place, message }) => [prose(message), " ", placeLabel(place)];
const useLine = (use) => [placeLabel(use.place), tag(...WHEN[use.when])];

function inventoryPage(title, { entries, unknown, sources, unseen }) {
  // Where nothing is declared in files, a key is presumably set elsewhere.
  const statuses = sources.length ? STATUSES : { ...STATUSES, missing: ["required", "plain"] };
  const order = Object.keys(STATUSES);
  const sorted = [...entries].sort((a, b) => order.indexOf(a.status) - order.indexOf(b.status));
  const loadingFirst = (uses) =>
    [...uses].sort((a, b) => (b.when === "parse") - (a.when === "parse"));
  const declaration = ({ place, state }) => [
    placeLabel(place),
    state in STATES && tag(STATES[state]),
  ];
  const columns = [
    ["Name", (entry) => h("strong", entry.key)],
    ["Status", (entry) => [tag(...statuses[entry.status]), few(entry.declarations, declaration)]],
    ["Used at", (entry) => few(loadingFirst(entry.uses), useLine, 2)],
    ["DAGs", (entry) => few(entry.dags, (id) => id, 2)],
  ];
  const textOf = (entry) => [entry.key, statuses[entry.status][0], entry.dags.join(" ")].join(" ");
  const lead = sources.length
    ? `Declared in ${sources.join(", ")}.`
    : "No file that declares them was found; the `variable-sources` setting can name one.";
  const list = searchable("Search names and DAGs", sorted, textOf, columns);
  const unknownColumns = [
    ["Known parts", (use) => use.label],
    ["Used at", useLine],
  ];
  return [
    heading(title, prose(lead), " Their values are left out."),
    h("section.card", entries.length ? list : empty("None is used or declared by name.")),
    unseen.length > 0 &&
      card("More may be declared elsewhere", h("div.gaps", few(unseen, unseenLine))),
    unknown.length > 0 && card("Named only when the code runs", table(unknown, unknownColumns, 20)),
  ];
}
