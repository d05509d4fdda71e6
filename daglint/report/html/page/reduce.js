// Cuts a graph down to what can be read, and laid out without a wait.
// A graph is {nodes, edges}: a node has an `id`, and an edge has the ids `from` and `to`.

const ALWAYS_WHOLE = 40; // nodes
const SMALLEST_STACK = 6;
const MOST_NODES = 150;
const MOST_BENDS = 1200; // layout time follows the number of columns that edges cross

function neighbours({ nodes, edges }) {
  const around = new Map(nodes.map((node) => [node.id, { before: [], after: [] }]));
  for (const { from, to } of edges) {
    around.get(from).after.push(to);
    around.get(to).before.push(from);
  }
  return around;
}

function only(nodes, edges) {
  const ids = new Set(nodes.map((node) => node.id));
  return { nodes, edges: edges.filter(({ from, to }) => ids.has(from) && ids.has(to)) };
}

// Many nodes with the same group and neighbours become one, which lists them as `members`.
function stacked(graph, focus) {
  if (graph.nodes.length <= ALWAYS_WHOLE) return graph;
  const around = neighbours(graph);
  const likeness = ({ id, group, kind }) => {
    const { before, after } = around.get(id);
    return JSON.stringify([id === focus, group, kind, before.sort(), after.sort()]);
  };
  const nodes = [...groupBy(graph.nodes, likeness).values()].flatMap((members) =>
    members.length < SMALLEST_STACK ? members : [{ ...members[0], members }],
  );
  return only(nodes, graph.edges);
}

// Breadth first from the focus, and then through the parts that it is not connected to.
function nearestFirst(graph, focus, around) {
  const byId = new Map(graph.nodes.map((node) => [node.id, node]));
  const order = new Set();
  for (const start of byId.has(focus) ? [focus, ...byId.keys()] : byId.keys()) {
    const queue = new Set(order.has(start) ? [] : [start]);
    for (const id of queue) {
      order.add(id);
      const { before, after } = around.get(id);
      for (const next of [...before, ...after]) queue.add(next);
    }
  }
  return [...order].map((id) => byId.get(id));
}

// An estimate, which puts each node one column after the last of those before it.
function bends(graph) {
  const around = neighbours(graph);
  const column = new Map();
  function columnOf(id) {
    if (!column.has(id)) {
      column.set(id, 0); // ends a cycle
      column.set(id, 1 + Math.max(0, ...around.get(id).before.map(columnOf)));
    }
    return column.get(id);
  }
  return sum(graph.edges, ({ from, to }) => Math.abs(columnOf(to) - columnOf(from)));
}

// The part to draw. A node's `hidden` counts its neighbours that were left out.
function reduced(whole, focus) {
  const graph = stacked(whole, focus);
  const around = neighbours(graph);
  const order = nearestFirst(graph, focus, around);
  const first = (count) => {
    const kept = new Set(order.slice(0, count));
    return only(
      graph.nodes.filter((node) => kept.has(node)),
      graph.edges,
    );
  };
  let part = first(MOST_NODES);
  while (part.nodes.length > 1 && bends(part) > MOST_BENDS)
    part = first(Math.floor(part.nodes.length * 0.8));
  const drawn = new Set(part.nodes.map((node) => node.id));
  const nodes = part.nodes.map((node) => {
    const { before, after } = around.get(node.id);
    return { ...node, hidden: [...before, ...after].filter((id) => !drawn.has(id)).length };
  });
  return { nodes, edges: part.edges };
}
