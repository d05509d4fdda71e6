// Draws a graph, which dagre lays out from left to right.
// A node has `label`, `detail`, `kind`, `group`, its full `name`, and counts of `errors` and
// `warnings`. `groups` maps a group's id to its parent's.

const LONGEST_CAPTION = 40;
const MOST_LINES = 4;
const LINE_HEIGHT = 16;
const ruler = document.createElement("canvas").getContext("2d");

function shortened(text, room = LONGEST_CAPTION) {
  const letters = [...text];
  return letters.length > room ? `${letters.slice(0, room - 1).join("")}…` : text;
}

// Long ids often differ only in the middle, so they are wrapped and not cut.
function wrapped(text) {
  const lines = text.match(/.{1,30}$|.{10,29}[_.\-/ ]|.{30}/gu) ?? [""];
  if (lines.length <= MOST_LINES) return lines;
  return [...lines.slice(0, MOST_LINES - 1), `…${lines.at(-1)}`];
}

function textWidth(text, font) {
  ruler.font = `${font} system-ui, sans-serif`;
  return ruler.measureText(text).width;
}

function captioned(node, noun) {
  const more = node.hidden ? ` · ${number(node.hidden)} more linked` : "";
  const lines = wrapped(node.members ? counted(node.members.length, noun) : node.label);
  const subtitle = shortened(node.members ? `${node.label}, …` : node.detail) + more;
  const widths = lines.map((line) => textWidth(line, "600 13px"));
  const width = Math.ceil(Math.max(...widths, textWidth(subtitle, "11px"), 60)) + 28;
  return { node, lines, subtitle, width, height: 30 + LINE_HEIGHT * lines.length };
}

// Ids are made up here: dagre keeps them as the keys of plain objects.
function laidOut({ nodes, edges }, groups, noun) {
  const layout = new dagre.graphlib.Graph({ compound: true, multigraph: true });
  layout.setGraph({
    rankdir: "LR",
    nodesep: 18,
    edgesep: 24,
    ranksep: 56,
    marginx: 24,
    marginy: 28,
  });
  const boxes = new Map();
  function enclose(id, group) {
    if (!groups.has(group)) return;
    if (!boxes.has(group)) {
      const parent = groups.get(group);
      boxes.set(group, `g${boxes.size}`);
      layout.setNode(boxes.get(group), { title: withoutPrefix(group, parent) });
      if (parent !== group) enclose(boxes.get(group), parent);
    }
    layout.setParent(id, boxes.get(group));
  }
  for (const node of nodes) {
    layout.setNode(`n${node.id}`, captioned(node, noun));
    enclose(`n${node.id}`, node.group);
  }
  const add = ({ from, to, kind }) => layout.setEdge(`n${from}`, `n${to}`, { kind }, kind);
  const isLoop = ({ from, to }) => from === to;
  edges.filter((edge) => !isLoop(edge)).forEach(add);
  dagre.layout(layout);
  edges.filter(isLoop).forEach(add); // dagre misplaces these when it works from left to right
  return layout;
}

function withoutPrefix(id, group) {
  return id.startsWith(`${group}.`) ? id.slice(group.length + 1) : id;
}

function groupShape({ x, y, width, height, title }) {
  const [left, top] = [x - width / 2, y - height / 2];
  return svg(
    "g.group",
    svg("rect", { x: left, y: top, width, height, rx: 10 }),
    svg("text", { x: left + 10, y: top + 15 }, shortened(title, Math.floor(width / 7.5))),
  );
}

// Straight across each column of nodes, at the height that the layout chose, and curved between them.
function edgeShape(layout, edge, columns) {
  const [from, to, { points, kind }] = [
    layout.node(edge.v),
    layout.node(edge.w),
    layout.edge(edge),
  ];
  const shape = (d) => svg(`path.edge.${kind}`, { d, "marker-end": "url(#arrow)" });
  if (from === to) return shape(`M${from.x + 14},${from.y - from.height / 2}c6,-21 -34,-21 -28,0`);
  if (from.x >= to.x) return shape(`M${points.map(({ x, y }) => `${x},${y}`).join("L")}`);
  const crossed = points.filter(({ x }) => columns.has(x) && from.x < x && x < to.x);
  let [path, last] = [`M${from.x + from.width / 2},${from.y}`, from];
  for (const next of [...crossed, to]) {
    const [left, right] = [last.x + columns.get(last.x) / 2, next.x - columns.get(next.x) / 2 - 8];
    const middle = (left + right) / 2;
    path += `H${left}C${middle},${last.y} ${middle},${next.y} ${right},${next.y}`;
    last = next;
  }
  return shape(`${path}H${to.x - to.width / 2 - 1}`);
}

function nodeShape({ node, lines, subtitle, x, y, width, height }, choose) {
  const { errors, warnings } = node.members ? tallyOfStack(node.members) : node;
  const tone = errors ? "error" : warnings ? "warning" : "clean";
  const keydown = (event) => event.key === "Enter" && choose(node);
  const position = `translate(${x - width / 2},${y - height / 2})`;
  const rx = node.kind === "asset" ? 20 : 7;
  return svg(
    `g.node.${node.kind}.${tone}`,
    { transform: position, tabindex: 0, role: "button", "data-id": node.id },
    { click: () => choose(node), keydown },
    svg("title", node.members ? lines : node.name),
    node.members && svg("rect", { x: 4, y: 4, width, height, rx }),
    svg("rect", { width, height, rx }),
    svg(
      "text.title",
      lines.map((line, n) => svg("tspan", { x: 14, y: 20 + LINE_HEIGHT * n }, line)),
    ),
    svg("text.subtitle", { x: 14, y: height - 11 }, subtitle),
    tone !== "clean" && badge(width - 3, errors + warnings),
  );
}

// One finding often marks every member, so a stack counts the members that are marked.
function tallyOfStack(members) {
  const errors = members.filter((each) => each.errors).length;
  return { errors, warnings: members.filter((each) => each.warnings && !each.errors).length };
}

function badge(x, count) {
  const text = svg("text", { x, y: 6 }, count > 99 ? "99+" : count);
  return svg("g.badge", svg("circle", { cx: x, cy: 2, r: count > 99 ? 12 : 9 }), text);
}

function picture(layout, choose) {
  const shapes = layout.nodes().map((id) => layout.node(id));
  const boxes = shapes.filter((shape) => shape.node);
  const widest = (some) => Math.max(...some.map((box) => box.width));
  const columns = new Map(
    [...groupBy(boxes, (box) => box.x)].map(([x, some]) => [x, widest(some)]),
  );
  const marker = { id: "arrow", refX: 7, refY: 4, markerWidth: 8, markerHeight: 8, orient: "auto" };
  return svg(
    "svg",
    { viewBox: `0 0 ${layout.graph().width} ${layout.graph().height}` },
    svg("marker", marker, { markerUnits: "userSpaceOnUse" }, svg("path", { d: "M0,0L8,4L0,8z" })),
    shapes
      .filter((shape) => !shape.node)
      .sort((a, b) => b.width - a.width)
      .map(groupShape),
    layout.edges().map((edge) => edgeShape(layout, edge, columns)),
    boxes.map((box) => nodeShape(box, choose)),
  );
}
