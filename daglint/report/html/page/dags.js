// The list of DAGs, and the page of one.

const scheduleOf = (dag) => (dag.schedule === "None" ? "manual" : (dag.schedule ?? ""));
const dagTags = (dag) => [
  dag.gaps.length > 0 && tag("partial"),
  dag.conditional && tag("conditional"),
];

function dagsPage() {
  const columns = [
    ["DAG", (dag) => [dagLink(dag), dagTags(dag), h("small.place", dag.path)]],
    ["Schedule", scheduleOf],
    ["Tasks", (dag) => number(dag.tasks.length), "number"],
    ["Findings", tallyTags, "number"],
  ];
  const textOf = (dag) => `${dag.label} ${dag.path} ${dag.gaps.length ? "partial" : ""}`;
  const list = searchable("Search DAGs", [...data.dags].sort(worstFirst), textOf, columns);
  return [
    heading(
      "DAGs",
      "Most findings first. A graph is partial where its shape depends on running the code.",
    ),
    h("section.card", data.dags.length ? list : empty("No DAG is defined in these files.")),
  ];
}

function encloses(outer, inner) {
  const [a, b] = [data.places[outer], data.places[inner]];
  return a[0] === b[0] && (a[1] - b[1] || a[2] - b[2]) <= 0 && (a[3] - b[3] || a[4] - b[4]) >= 0;
}

// A finding marks the tasks whose call, or function, lies closest around any of its places. Where
// several tasks share that code and the message names some, it marks only those.
function markTasks(nodes, findings) {
  const owned = nodes.flatMap((node) => node.code.map((span) => ({ span, node })));
  const bySpan = groupBy(owned, ({ span }) => span);
  const spans = [...bySpan.keys()];
  const innermost = ({ place }) =>
    spans
      .filter((span) => encloses(span, place))
      .reduce((a, b) => (a === null || encloses(a, b) ? b : a), null);
  for (const finding of findings) {
    const quoted = new Set(finding.message.split("`"));
    const marked = [...new Set([finding, ...finding.related].map(innermost))].flatMap((span) => {
      const owners = (bySpan.get(span) ?? []).map(({ node }) => node);
      const named = owners.filter((node) => quoted.has(node.name));
      return named.length ? named : owners;
    });
    for (const node of new Set(marked)) node.findings.push(finding);
  }
  for (const node of nodes) Object.assign(node, tally(node.findings));
}

function taskGraph(dag, findings) {
  const nodes = dag.tasks.map((task, id) => ({
    id,
    name: task.label,
    label: withoutPrefix(task.label, task.group),
    detail: [task.operator, ...task.traits].join(", "),
    kind: task.conditional ? "conditional" : "task",
    group: task.group,
    place: task.place,
    code: [task.place, task.function].filter((span) => span !== null),
    findings: [],
  }));
  markTasks(nodes, findings);
  const edges = dag.edges.map(([from, to]) => ({ from, to, kind: "order" }));
  return { nodes, edges, groups: new Map(dag.groups) };
}

function taskSections(dag, findings) {
  const listed = (some, none) => (some.length ? findingList(some) : empty(none));
  const everything = () => card("Findings", listed(findings, "This DAG has no findings."));
  if (!dag.tasks.length) return [h("section.card", empty("No task was found.")), everything()];
  const graph = taskGraph(dag, findings);
  const panel = h("div", everything());
  const columns = [
    ["Task", (node) => nodeButton(view, node, node.name)],
    ["Operator", (node) => node.detail],
    ["Made at", (node) => placeLabel(node.place)],
    ["Findings", tallyTags, "number"],
  ];

  function chosen(nodes) {
    const title = nodes.length > 1 ? counted(nodes.length, "task") : nodes[0].name;
    const back = h(
      "button",
      { click: () => refill(panel, everything()) },
      "All findings of the DAG",
    );
    const own = [...new Set(nodes.flatMap((node) => node.findings))];
    refill(panel, card([title, back], table(nodes, columns, 10), listed(own, "No findings here.")));
  }

  const legend = [
    legendKey("error", "error"),
    legendKey("warning", "warning"),
    dag.tasks.some((task) => task.conditional) && legendKey("conditional", "conditional"),
  ];
  const view = viewer(graph, "task", chosen, legend);
  const textOf = (node) => `${node.name} ${node.detail}`;
  const tasks = searchable("Search tasks", [...graph.nodes].sort(worstFirst), textOf, columns, 20);
  return [view.element, panel, card("Tasks", tasks)];
}

function dagPage(query) {
  const dag = data.dags[query.get("dag")];
  if (!dag?.tasks) return dagsPage();
  const links = data.links.filter((each) =>
    [each.upstream?.dag, each.downstream?.dag].includes(dag.number),
  );
  const isElsewhere = data.paths[data.places[dag.place][0]] !== dag.path;
  const facts = [
    h(
      "span.place",
      isElsewhere ? `${dag.path}, through ${placeText(dag.place)}` : placeText(dag.place),
    ),
    ` · ${counted(dag.tasks.length, "task")}`,
    dag.schedule && ` · ${scheduleOf(dag)}`,
  ];
  const [drawing, ...rest] = taskSections(dag, findingsOf(dag));
  return [
    heading([dag.label, tallyTags(dag), dagTags(dag)], facts),
    drawing,
    dag.gaps.length > 0 &&
      card("Not worked out, so the graph is partial", h("div.gaps", few(dag.gaps, step))),
    rest,
    links.length > 0 && card("Links to other DAGs", table(links, LINK_COLUMNS)),
  ];
}
