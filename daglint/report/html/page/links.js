// The map of links between DAGs.

const LINK_KINDS = ["asset", "sensor", "trigger", "marker"];
const LINK_COLUMNS = [
  ["Upstream", (each) => linkEnd(each.upstream, "no known producer")],
  [
    "Link",
    (each) => [
      legendKey(each.kind, each.kind),
      each.kind === "asset" && h("small", each.asset ?? "…"),
    ],
  ],
  ["Downstream", (each) => linkEnd(each.downstream, "no known consumer")],
  ["Written at", (each) => placeLabel(each.place)],
];

function absence(end) {
  if (end.defined) return "outside the reported paths";
  return end.known ? "not found in the project" : "id not known";
}

function linkEnd(end, none) {
  if (!end) return h("span.faint", none);
  const name = end.dag === null ? [end.label, tag(absence(end))] : dagLink(data.dags[end.dag]);
  return [name, h("small", end.tasks.join(", "))];
}

function linkGraph() {
  const [nodes, edges] = [new Map(), new Map()];

  // What has no known name gets a key of its own, as it may be anything.
  function nodeFor(key, label, rest) {
    if (!nodes.has(key)) nodes.set(key, { id: nodes.size, name: label, label, links: [], ...rest });
    return nodes.get(key);
  }

  function endNode(end) {
    const dag = data.dags[end.dag];
    if (!dag)
      return nodeFor(end.known ? `dag ${end.label}` : end, end.label, {
        kind: "outside",
        detail: absence(end),
      });
    const detail = [counted(dag.tasks.length, "task"), scheduleOf(dag)].filter(Boolean).join(" · ");
    return nodeFor(dag, dag.label, {
      kind: "dag",
      detail,
      errors: dag.errors,
      warnings: dag.warnings,
    });
  }

  for (const each of data.links) {
    const { kind, asset, upstream, downstream } = each;
    const key = asset === null ? each : `asset ${asset}`;
    const stops = [
      upstream && endNode(upstream),
      kind === "asset" && nodeFor(key, asset ?? "…", { kind, detail: "asset" }),
      downstream && endNode(downstream),
    ].filter(Boolean);
    for (const node of new Set(stops)) node.links.push(each);
    stops.slice(1).forEach(({ id: to }, index) => {
      const from = stops[index].id;
      edges.set(`${from} ${to} ${kind}`, { from, to, kind });
    });
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()], groups: new Map() };
}

function linksPage() {
  const title = heading(
    "Links between DAGs",
    "Arrows lead from what runs first. DAGs without links are left out.",
  );
  if (!data.links.length) {
    return [
      title,
      h("section.card", empty("No sensor, trigger, marker or asset links these DAGs.")),
    ];
  }
  const graph = linkGraph();
  const everything = () => card("All links", table(data.links, LINK_COLUMNS, 20));
  const panel = h("div", everything());

  function chosen(nodes) {
    const name = nodes.length > 1 ? counted(nodes.length, "node") : nodes[0].name;
    const back = h("button", { click: () => refill(panel, everything()) }, "All links");
    const own = [...new Set(nodes.flatMap((node) => node.links))];
    refill(panel, card([`Links of ${name}`, back], table(own, LINK_COLUMNS, 20)));
  }

  const kinds = LINK_KINDS.filter((kind) => data.links.some((each) => each.kind === kind));
  const view = viewer(
    graph,
    "node",
    chosen,
    kinds.map((kind) => legendKey(kind, kind)),
  );
  const columns = [
    ["Name", (node) => nodeButton(view, node, node.name)],
    ["", (node) => node.detail],
    ["Links", (node) => number(node.links.length), "number"],
  ];
  const busiest = [...graph.nodes].sort((a, b) => b.links.length - a.links.length);
  const list = searchable("Search DAGs and assets", busiest, (node) => node.name, columns, 20);
  return [title, view.element, panel, card("On the map", list)];
}
