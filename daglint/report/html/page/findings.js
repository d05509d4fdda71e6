// Findings: each with its source, path and advice, and the page that filters them.

const HOW_TO_FIX = {
  safe: "`daglint check --fix`",
  unsafe: "`daglint check --fix --unsafe-fixes`",
  manual: "by hand, or in an editor",
};

function source(place, tone) {
  const rows = data.sources[place];
  const line = ([at, before, inside, after], index) => [
    index > 0 && at > rows[index - 1][0] + 1 && h("div", h("span.line", "⋮")),
    h("div", h("span.line", at), before, h(`mark.${tone}`, inside), after),
  ];
  return rows.length > 0 && h("pre.source", rows.map(line));
}

function step({ place, message }) {
  return h("div.step", h("p", prose(message), " ", placeLabel(place)), source(place, "plain"));
}

// Indented lines are code, which must stay fit to paste.
function advice(text) {
  const isCode = (block) => block.startsWith(" ");
  const blocks = text.split(/((?:^ .*\n*)+)/m).filter((block) => block.trim());
  return blocks.map((block) =>
    isCode(block) ? h("pre", block.trimEnd()) : h("p", prose(block.trim())),
  );
}

function findingBody(finding) {
  const dags = data.dagSets[finding.dagSet].map((number) => data.dags[number]);
  const entry = (title, ...parts) => [h("dt", title), h("dd", parts)];
  const fix = ({ title, safety, note }) =>
    entry("Fix", h("p", prose(`${title}: ${HOW_TO_FIX[safety]}`)), advice(note));
  return h(
    "div.body",
    source(finding.place, finding.severity),
    h(
      "dl",
      finding.cost && entry("Cost", advice(finding.cost)),
      finding.help && entry("Help", advice(finding.help)),
      finding.fixes.map(fix),
      finding.related.length > 0 && entry("Related", few(finding.related, step, 5)),
      dags.length > 0 &&
        entry(dags.length > 1 ? "DAGs" : "DAG", h("div.inline", few(dags, dagLink, 8))),
    ),
  );
}

function findingItem(finding, open) {
  const summary = [
    tag(finding.severity, finding.severity),
    h(
      "span.about",
      h("span.message", prose(finding.message)),
      h("span.meta", h("span.rule", finding.rule), placeLabel(finding.place)),
    ),
    finding.baselined && tag("in the baseline"),
    finding.fixable && tag(`${finding.fixable} fix`, finding.fixable === "safe" ? "good" : "plain"),
  ];
  return h(
    "article.finding",
    disclosure(summary, () => findingBody(finding), open),
  );
}

function findingList(findings) {
  return paged(findings, (page) => page.map((finding, index) => findingItem(finding, index === 0)));
}

function findingsPage(query) {
  if (!data.findings.length) return [heading("Findings"), h("section.card", empty("No findings."))];
  const [results, total] = [h("div"), h("span.total", { role: "status" })];

  function show() {
    const dag = data.dags[query.get("dag")];
    const allows = (name, value) => !query.has(name) || query.get(name) === String(value);
    const chosen = data.findings.filter(
      (finding) =>
        ["rule", "severity", "baselined"].every((name) => allows(name, finding[name])) &&
        (!dag || dag.sets.has(finding.dagSet)),
    );
    const textOf = (finding) => `${finding.rule} ${finding.message} ${placeText(finding.place)}`;
    const found = matching(chosen, query.get("text") ?? "", textOf);
    refill(total, counted(found.length, "finding"));
    refill(results, found.length ? findingList(found) : empty("No finding matches these filters."));
  }

  function set(name, value) {
    if (value) query.set(name, value);
    else query.delete(name);
    history.replaceState(null, "", address("findings", query));
    show();
  }

  function choice(name, label, all, options) {
    const option = ([value, text]) =>
      h("option", { value }, query.get(name) === String(value) && { selected: "" }, text);
    const change = (event) => set(name, event.target.value);
    return h("select", { "aria-label": label, change }, [["", all], ...options].map(option));
  }

  const values = (name) =>
    [...groupBy(data.findings, (finding) => finding[name])]
      .map(([value, findings]) => [value, `${value} (${number(findings.length)})`])
      .sort();
  const namesakes = groupBy(data.dags, (dag) => dag.label);
  const dags = data.dags
    .map((dag) => [dag.number, dag.label + (namesakes.get(dag.label)[1] ? ` (${dag.path})` : "")])
    .sort((a, b) => a[1].localeCompare(b[1]));
  const ages = [
    [false, "New"],
    [true, "In the baseline"],
  ];
  const filters = h(
    "div.filters",
    searchBox("Search messages and paths", query.get("text") ?? "", (text) => set("text", text)),
    choice("severity", "Severity", "All severities", values("severity")),
    choice("rule", "Rule", "All rules", values("rule")),
    choice("dag", "DAG", "All DAGs", dags),
    data.findings.some((each) => each.baselined) &&
      choice("baselined", "Baseline", "New and old", ages),
    total,
  );
  show();
  return [heading("Findings", "Errors come first."), h("section.card", filters, results)];
}
