// The picture in the plane. Every state, value and verdict comes from plane.py; this only draws.

const INK = "#1c2330", GREY = "#7b8494", BLUE = "#1f5fa8", ORANGE = "#c8650f";

// Each view turns one of a point's two pairs of coordinates into a place on its drawing.
const WHOLE = { svg: byId("whole"), pen: 0.55, place: ([[x, y]]) => [100 * x, -100 * y] };
const CLOSE = { svg: byId("close"), pen: 1, place: ([, [x, y]]) => [115 * x, -70 * y] };

let view, trail;

function add({ svg }, tag, attributes, text = "") {
  const element = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
}

function outline(frame, points, look, factor = 1) {
  const places = points.map((point) => frame.place(point).map((entry) => entry * factor));
  add(frame, "polygon", { points: places.join(" "), fill: "none", "stroke-width": frame.pen, ...look });
}

function label(frame, [x, y], words, fill) {
  const font = { "font-family": "sans-serif", "font-size": 11 * frame.pen };
  add(frame, "text", { x, y, fill, "text-anchor": "middle", "dominant-baseline": "central", ...font }, words);
}

function arrow(frame, [x, y], [u, v], stroke, width) {
  const angle = Math.atan2(v - y, u - x);
  const size = Math.min(7 * frame.pen, Math.hypot(u - x, v - y) / 2);
  const barb = (turn) => [u - size * Math.cos(angle + turn), v - size * Math.sin(angle + turn)];
  const d = `M${x},${y} L${u},${v} M${barb(0.4)} L${u},${v} L${barb(-0.4)}`;
  const ends = { "stroke-linecap": "round", "stroke-linejoin": "round" };
  add(frame, "path", { d, stroke, fill: "none", "stroke-width": width * frame.pen, ...ends });
}

function drawBody(frame) {
  frame.svg.replaceChildren();
  add(frame, "rect", { x: -200, y: -200, width: 400, height: 400, fill: "white" });
  outline(frame, view.disc, { fill: "#f3cf9f" });
  outline(frame, view.body, { fill: "#e6eff9", stroke: "#9dbbe0" });
}

function drawRun(frame, state) {
  const places = trail.map(({ to }) => frame.place(view.states[to].at));
  for (const { to } of Object.values(state.moves)) {
    arrow(frame, places.at(-1), frame.place(view.states[to].at), GREY, 0.9);
  }
  places.slice(1).forEach((place, step) => arrow(frame, places[step], place, INK, 1.8));
  const [cx, cy] = places.at(-1);
  add(frame, "circle", { cx, cy, r: 3.5 * frame.pen, fill: INK });
}

function dashed({ pen }) {
  return { stroke: ORANGE, "stroke-width": 1.5 * pen, "stroke-dasharray": `${5 * pen} ${4 * pen}` };
}

// The curves of equal norm and equal gauge pass through the point where the last step began.
function drawWhole(state, before) {
  drawBody(WHOLE);
  for (const { number, direction: [x, y] } of view.rows) {
    const d = `M${-100 * y},${-100 * x} L${100 * y},${100 * x}`;
    add(WHOLE, "path", { d, stroke: "#b9c6d8", "stroke-width": 0.3 });
    if (view.rows.length > 8) continue;
    arrow(WHOLE, [0, 0], [16 * x, -16 * y], "#9aa8bc", 0.9);
    label(WHOLE, [21 * x, -21 * y], number, GREY);
  }
  const [norm, gauge] = before.radii;
  outline(WHOLE, view.body, { stroke: BLUE, "stroke-width": 1.5 * WHOLE.pen }, gauge);
  add(WHOLE, "circle", { r: 100 * norm, fill: "none", ...dashed(WHOLE) });
  drawRun(WHOLE, state);
}

function drawClose(state) {
  drawBody(CLOSE);
  outline(CLOSE, view.body, { stroke: BLUE, "stroke-width": 1.5 });
  outline(CLOSE, view.circle, dashed(CLOSE));
  label(CLOSE, [0, 14], "cut away", "#7a4a12");
  label(CLOSE, [0, 80], "the disc through the start", ORANGE);
  drawRun(CLOSE, state);
}

function moral(state, before, changes) {
  if (!state.violated.length) return "No row is violated, so the run is over.";
  if (!Object.keys(state.moves).length) return "The page holds no steps from here. Go back.";
  if (!changes) return "This run starts far out, on a flat edge. Take a step, and watch both values.";
  if (!before.far) return "This close to the origin the gauge may rise, but the run stays in the body.";
  if (changes[0] === "rises") return "The norm rose and the gauge did not: the step leaves the dashed circle, but not the body.";
  return "From this far out, no step on a violated row raises the gauge.";
}

function offer(state) {
  const buttons = state.violated.toSorted((i, j) => i - j).map((side) => {
    const button = document.createElement("button");
    button.textContent = view.rows[side].name;
    button.disabled = !state.moves[side];
    button.onclick = () => go([...trail, state.moves[side]]);
    return button;
  });
  byId("choices").replaceChildren(buttons.length ? "Or pick a violated row:" : "", ...buttons);
  const farthest = state.moves[state.violated[0]];
  byId("step").disabled = !farthest;
  byId("step").onclick = () => go([...trail, farthest]);
  byId("back").disabled = trail.length === 1;
}

function go(moves) {
  trail = moves;
  const { to, changes } = trail.at(-1);
  const state = view.states[to];
  const before = view.states[(trail.at(-2) ?? trail[0]).to];
  drawWhole(state, before);
  drawClose(state);
  offer(state);
  const change = (read) => (changes ? `${read(before)} → ${read(state)}` : read(state)).replaceAll("-", "−");
  byId("point").textContent = change(({ x }) => x);
  ["norm", "gauge"].forEach((id, place) => {
    byId(id).textContent = change(({ squares }) => squares[place]);
    byId(`${id}-change`).textContent = changes?.[place] ?? "";
  });
  byId("moral").textContent = moral(state, before, changes);
}

// The page opens one step in, on the step that makes its point.
function open() {
  view = scene[byId("cuts").value];
  const [start] = view.states;
  go([{ to: 0 }, start.moves[start.violated[0]]]);
}

byId("back").onclick = () => go(trail.slice(0, -1));
byId("restart").onclick = () => go([{ to: 0 }]);
byId("cuts").onchange = open;
open();
