// A drawing to zoom, drag and choose nodes in. Of a large graph it shows the part around the choice.

const [SMALLEST_FIT, READING_SCALE] = [0.62, 0.8]; // a graph starts whole if it can then be read

// `chosen` is called with the nodes that a click stands for: one, or those of a stack.
function viewer(graph, noun, chosen, legend) {
  const [canvas, remark] = [h("div.canvas", { pointermove: drag }), h("span.remark")];
  let [size, scale, separate] = [null, 1, new Set()];

  function drag(event) {
    if (event.buttons === 1 && event.pointerType === "mouse")
      canvas.scrollBy(-event.movementX, -event.movementY);
  }

  function zoom(to) {
    const [width, height] = [canvas.clientWidth / 2, canvas.clientHeight / 2];
    const [x, y] = [(canvas.scrollLeft + width) / scale, (canvas.scrollTop + height) / scale];
    scale = Math.min(Math.max(to, 0.01), 3);
    fill(canvas.firstChild, [], [{ width: size.width * scale, height: size.height * scale }]);
    canvas.scrollTo(x * scale - width, y * scale - height);
  }

  const fitting = () =>
    Math.min(1, (canvas.clientWidth - 2) / size.width, (innerHeight * 0.68) / size.height);
  const shapeOf = (id) => canvas.querySelector(`[data-id="${id}"]`);

  function draw(focus) {
    const part = reduced(graph, focus);
    const layout = laidOut(part, graph.groups, noun);
    const drawn = sum(part.nodes, (node) => node.members?.length ?? 1);
    const share = `Showing ${number(drawn)} of ${counted(graph.nodes.length, noun)}.`;
    const isWhole = drawn === graph.nodes.length;
    const isCut = () =>
      size.width * scale > canvas.clientWidth || size.height * scale > canvas.clientHeight + 1;
    separate = new Set(
      part.nodes.filter((node) => !node.members && !node.hidden).map((node) => node.id),
    );
    size = layout.graph();
    refill(canvas, picture(layout, choose));
    zoom(fitting() >= SMALLEST_FIT ? fitting() : READING_SCALE);
    if (isWhole) refill(remark, isCut() && "Drag or scroll to see the rest.");
    else refill(remark, `${share} Choose one, here or in the list, to see those around it.`);
    const starts = [".node.error", ".node.warning", ".node"].map((kind) =>
      canvas.querySelector(kind),
    );
    centre(shapeOf(focus) ?? starts.find(Boolean));
  }

  function centre(shape) {
    const [inner, outer] = [shape.getBoundingClientRect(), canvas.getBoundingClientRect()];
    canvas.scrollBy(
      inner.x - outer.x + (inner.width - outer.width) / 2,
      inner.y - outer.y + (inner.height - outer.height) / 2,
    );
  }

  function choose(node) {
    if (!node.members && !separate.has(node.id)) draw(node.id);
    canvas.querySelector(".chosen")?.classList.remove("chosen");
    shapeOf(node.id).classList.add("chosen");
    chosen(node.members ?? [node]);
  }

  function reveal(node) {
    choose(node);
    centre(shapeOf(node.id));
    element.scrollIntoView({ block: "nearest" });
  }

  const button = (text, label, to) =>
    h("button", { "aria-label": label, click: () => zoom(to()) }, text);
  const tools = [
    button("−", "Zoom out", () => scale / 1.3),
    button("+", "Zoom in", () => scale * 1.3),
    button("Fit", "Fit", fitting),
  ];
  const element = h(
    "section.card",
    h("div.tools", h("span.legend", legend), remark, tools),
    canvas,
  );
  // By then it is on the page, and has a width to fit.
  queueMicrotask(() => draw(null));
  return { element, reveal };
}

const legendKey = (kind, text) => h(`span.key.${kind}`, text);
const nodeButton = (view, node, text) => h("button.link", { click: () => view.reveal(node) }, text);
