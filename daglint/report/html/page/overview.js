// The first page: totals, and where to start.

const TOP = 5;

function tile(page, query, value, label, detail, tone = "plain") {
  const figure = h(`strong.${value ? tone : "plain"}`, number(value));
  return h("a.tile", { href: address(page, query) }, h("span", label), figure, h("small", detail));
}

function tiles() {
  const count = (items, test) => number(items.filter(test).length);
  const ofSeverity = (severity, label) => {
    const found = data.findings.filter((finding) => finding.severity === severity);
    const detail = `${count(found, (finding) => finding.fixable === "safe")} with a safe fix`;
    return tile("findings", { severity }, found.length, label, detail, severity);
  };
  const partial = count(data.dags, (dag) => dag.gaps.length);
  const tasks = counted(
    sum(data.dags, (dag) => dag.tasks.length),
    "task",
  );
  const keys = (page, label) => {
    const { entries, sources } = data[page];
    const missing = count(entries, (entry) => entry.status === "missing");
    return tile(
      page,
      null,
      entries.length,
      label,
      `${missing} ${sources.length ? "missing" : "required"}`,
    );
  };
  const lookups = sum(data.loads, lookupsOf);
  return h(
    "div.tiles",
    ofSeverity("error", "Errors"),
    ofSeverity("warning", "Warnings"),
    tile(
      "dags",
      null,
      data.dags.length,
      "DAGs",
      partial === "0" ? tasks : `${tasks}, ${partial} partial`,
    ),
    keys("variables", "Variables"),
    keys("connections", "Connections"),
    tile("load", null, lookups, "Lookups per load", `in ${counted(data.loads.length, "file")}`),
  );
}

function rulesTable() {
  const summaries = new Map(data.rules);
  const rules = [...groupBy(data.findings, (finding) => finding.rule)]
    .map(([rule, findings]) => ({ rule, total: findings.length, ...tally(findings) }))
    .sort(worstFirst);
  const most = Math.max(...rules.map((row) => row.total));
  const name = ({ rule }) => [
    link("findings", { rule }, rule),
    h("small", prose(summaries.get(rule) ?? "")),
  ];
  return table(rules, [
    ["Rule", name],
    ["", (row) => bar(most, ["error", row.errors], ["warning", row.warnings]), "chart"],
    ["Findings", (row) => number(row.total), "number"],
  ]);
}

function fileName({ path }) {
  const start = path.lastIndexOf("/") + 1;
  return [link("load", { file: path }, path.slice(start)), h("small", path.slice(0, start))];
}

function overviewPage() {
  const troubled = data.dags.filter((dag) => dag.errors || dag.warnings).sort(worstFirst);
  const baselined = data.findings.filter((finding) => finding.baselined).length;
  const lead = [
    `${counted(data.findings.length, "finding")} in ${counted(data.files, "checked file")}`,
    baselined > 0 && `, ${number(baselined)} of them in the baseline`,
    data.suppressed > 0 && `; ${number(data.suppressed)} more suppressed by comments`,
    ".",
  ];
  const dagColumns = [
    ["DAG", dagLink],
    ["Findings", tallyTags, "number"],
  ];
  const loadColumns = [
    ["File", fileName],
    ["Lookups", (load) => number(lookupsOf(load)), "number"],
  ];
  const top = (items, columns, none) =>
    items.length ? table(items.slice(0, TOP), columns) : empty(none);
  return [
    heading("Overview", lead),
    data.failures > 0 &&
      h(
        "p.notice",
        `This report is incomplete: daglint met ${counted(data.failures, "internal error")}.`,
      ),
    tiles(),
    h(
      "div.columns",
      card("Findings by rule", data.findings.length ? rulesTable() : empty("No findings.")),
      h(
        "div",
        card("DAGs to look at first", top(troubled, dagColumns, "No DAG has a finding.")),
        card("Most lookups per load", top(data.loads, loadColumns, NO_LOOKUPS)),
      ),
    ),
  ];
}
