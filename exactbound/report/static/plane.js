// The picture in the plane. Points, sizes and verdicts are exact; floats only place the ink.

const ONE = Rational.of("1");
const dot = (p, q) => p[0].times(q[0]).plus(p[1].times(q[1]));
const clockwise = ([x, y]) => [y, x.negated()];

let view, rows, trail;

// A point with its squared norm and gauge. A row's cut keeps the part of x across it within √(1 − r²).
function measured(x) {
  const norm = dot(x, x);
  const cuts = rows.map(({ across, room }) => dot(across, x).squared().over(room));
  return { x, norm, gauge: Rational.largest([norm, ...cuts]) };
}

function stepFrom({ x }, row) {
  return x.map((entry, i) => entry.plus(row.step[i]));
}

const violated = ({ x }) => rows.filter(({ a }) => dot(a, x).sign() <= 0);

// From the start it is the step that makes the picture's point; later, the one that ends farthest out.
function suggested(point) {
  if (trail.length === 1) return rows[view.first];
  const reach = (row) => dot(stepFrom(point, row), stepFrom(point, row));
  return violated(point).sort((first, second) => reach(second).compare(reach(first)))[0];
}

// Drawing

class Sheet {
  // `pen` is one pixel in the drawing's units, so that lines and words have one size on any screen.
  constructor(svg) {
    this.svg = svg;
    this.pen = (400 / (svg.clientWidth || 400)) * (parseFloat(getComputedStyle(svg).fontSize) / 17);
    svg.replaceChildren();
    this.add("rect", { x: -200, y: -200, width: 400, height: 400 }, "fill: var(--paper)");
  }

  add(tag, attributes, style, words = "") {
    const element = this.svg.appendChild(document.createElementNS(this.svg.namespaceURI, tag));
    for (const [name, value] of Object.entries({ ...attributes, style })) element.setAttribute(name, value);
    element.textContent = words;
  }

  stroke(colour, width, dashed = false) {
    const dashes = dashed ? `; stroke-dasharray: ${6 * this.pen} ${5 * this.pen}` : "";
    return `fill: none; stroke: var(--${colour}); stroke-width: ${width * this.pen}; stroke-linejoin: round${dashes}`;
  }

  area(points, colour) { this.add("polygon", { points: points.join(" ") }, `fill: var(--${colour})`); }
  line(points, ...look) { this.add("polyline", { points: points.join(" ") }, this.stroke(...look)); }
  ring([cx, cy], r, ...look) { this.add("circle", { cx, cy, r }, this.stroke(...look)); }
  spot([cx, cy]) { this.add("circle", { cx, cy, r: 3.5 * this.pen }, "fill: var(--ink)"); }

  label([x, y], words, colour, anchor = "middle") {
    const font = `font: ${14 * this.pen}px sans-serif; text-anchor: ${anchor}; dominant-baseline: central`;
    this.add("text", { x, y }, `fill: var(--${colour}); ${font}`, words);
  }

  arrow([x, y], [u, v], ...look) {
    const angle = Math.atan2(v - y, u - x);
    const size = Math.min(10 * this.pen, Math.hypot(u - x, v - y) / 2);
    const barb = (turn) => [u - size * Math.cos(angle + turn), v - size * Math.sin(angle + turn)];
    this.line([[x, y], [u, v]], ...look);
    this.line([barb(0.4), [u, v], barb(-0.4)], ...look);
  }

  run(place) {
    const last = trail.at(-1), places = trail.slice(-100).map(({ x }) => place(x));
    for (const row of violated(last)) this.arrow(places.at(-1), place(stepFrom(last, row)), "grey", 1);
    this.line(places, "ink", 1.2);
    if (places.length > 1) this.arrow(places.at(-2), places.at(-1), "ink", 2.6);
    this.spot(places.at(-2) ?? places[0]);
  }
}

const RADIUS = 186, NUMBERED_ROWS = 10;
const within = (value) => Math.max(-1e5, Math.min(1e5, value));
const rootOfRatio = (square, unit) => Math.sqrt(square.over(unit).toFloat());

// The copy of the body whose squared gauge is `unit`, and the curves of equal size through `from`.
function drawDisc(sheet, unit, from, radius = RADIUS, middle = 0) {
  const along = (entry) => within(radius * entry.sign() * rootOfRatio(entry.squared(), unit));
  const place = ([x, y]) => [along(x), middle - along(y)];
  const at = ([x, y], reach) => [reach * x, middle - reach * y];
  const outline = (reach) => [...view.outline, view.outline[0]].map((point) => at(point, reach));
  sheet.add("circle", { cy: middle, r: radius }, "fill: var(--sand)");
  sheet.area(outline(radius), "pale");
  for (const { direction: [x, y] } of rows) sheet.line([at([y, -x], radius), at([-y, x], radius)], "rule", 1);
  if (rows.length <= NUMBERED_ROWS) drawRows(sheet, at, radius);
  sheet.line(outline(radius * rootOfRatio(from.gauge, unit)), "blue", 1.8);
  sheet.ring([0, middle], radius * rootOfRatio(from.norm, unit), "orange", 1.8, true);
  sheet.run(place);
  return place;
}

// A number moves outward until it is clear of the others.
function drawRows(sheet, at, radius) {
  const taken = [];
  for (const { number, direction } of rows) {
    sheet.arrow(at(direction, 0), at(direction, 0.2 * radius), "grey", 1);
    let reach = 0.2 * radius + 10 * sheet.pen;
    const crowded = ([x, y]) => taken.some(([u, v]) => Math.hypot(x - u, y - v) < 14 * sheet.pen);
    while (crowded(at(direction, reach))) reach += 4 * sheet.pen;
    taken.push(at(direction, reach));
    sheet.label(taken.at(-1), number, "grey");
  }
}

function drawWhole(from) {
  const sheet = new Sheet(byId("whole"));
  const place = drawDisc(sheet, Rational.largest(trail.map(({ gauge }) => gauge)), from);
  if (view.thin) sheet.ring(place(from.x), 13, "ink", 1);
  byId("whole-note").textContent = view.thin
    ? "The whole disc, to scale. Its cuts are thin; the ring marks the close-up."
    : `The disc and its cuts, to scale.${rows.length <= NUMBERED_ROWS ? " Numbers mark the rows." : ""}`;
}

// The close-up is turned so that `from` points up. A point is (1 + h)·from + p·across, and the
// sheet shows p up to ±width, and h down to −depth. A thin cut needs a depth of about width².
function drawClose(from, row) {
  const sheet = new Sheet(byId("close")), across = clockwise(from.x);
  const to = measured(stepFrom(from, row));
  const local = (x) => [dot(x, across).over(from.norm), dot(x, from.x).over(from.norm).minus(ONE)];
  const move = from.norm.sign() ? local(to.x).map((entry) => entry.abs()) : [ONE];
  if (Rational.largest(move).toFloat() > 0.52) {
    drawDisc(sheet, Rational.largest([from.gauge, to.gauge]), from, 130, 30);
    byId("close-note").textContent = "Near the origin, a step is as large as the copy of the body that it starts from.";
    return;
  }
  const width = Rational.largest(move).times(Rational.of("17/10"));
  const depth = Rational.largest([width.squared().times(Rational.of("2/5")), move[1].times(Rational.of("5/4"))]);
  const place = (x) => {
    const [p, h] = local(x);
    return [within(200 * p.over(width).toFloat()), within(-170 * h.over(depth).toFloat())];
  };
  const curves = closeCurves(from, across, width, depth);
  const floor = [[200, 999], [-200, 999]];
  sheet.area([...curves.disc, ...floor], "sand");
  sheet.area([...curves.body, ...floor], "pale");
  sheet.line(curves.body, "blue", 1.8);
  sheet.line(curves.circle, "orange", 1.8, true);
  if (!dot(row.a, from.x).sign()) {
    sheet.line([[0, 0], [0, 170]], "grey", 1);
    sheet.label([6 * sheet.pen, 150], "a·x = 0", "grey", "start");
  }
  const cut = curves.disc[curves.disc.length >> 1][1];
  if (cut < -30 * sheet.pen) sheet.label([0, Math.max(cut, -110) / 2 - 6], "cut away", "ink");
  sheet.run(place);
  sheet.label([-9 * sheet.pen, 13 * sheet.pen], "x", "ink");
  const [u, v] = place(to.x);
  if (trail.length > 1) sheet.label([u, v - 14 * sheet.pen], "x + ηa", "ink", u > 0 ? "start" : "end");
  const stretch = width.times(Rational.of("17/20")).over(depth);
  const factor = stretch.compare(Rational.of("100000")) > 0 ? "enormously" : `about ${Number(stretch.toFloat().toPrecision(2))} times`;
  byId("close-note").textContent = `Close up on the step along ${row.name}, turned so that x points up. Heights are stretched ${factor}.`;
}

// The height h of each curve over the width of the sheet. A cut can be far thinner than a float
// resolves, so each small quantity is divided by the depth exactly, and √(1 + t) − 1 is t/(1 + √(1 + t)).
function closeCurves(from, across, width, depth) {
  const rise = (t, scaled) => scaled / (1 + Math.sqrt(1 + t));
  const floats = (t) => [t.toFloat(), t.over(depth).toFloat()];
  const [bend, scaledBend] = floats(width.squared());
  const [excess, scaledExcess] = floats(from.gauge.over(from.norm).minus(ONE));
  const edges = rows.flatMap((row) => {
    const reach = dot(row.across, from.x);
    if (!reach.sign()) return [];
    const height = rise(...floats(from.gauge.times(row.room).over(reach.squared()).minus(ONE)));
    const slope = dot(row.across, across).over(reach).times(width).over(depth).toFloat();
    return Number.isFinite(height + slope) ? [(u) => height - slope * u] : [];
  });
  const disc = (u) => rise(excess - bend * u * u, scaledExcess - scaledBend * u * u);
  const sampled = (height) => Array.from({ length: 401 }, (_, i) => [i - 200, within(-170 * height(i / 200 - 1))]);
  return {
    disc: sampled(disc),
    body: sampled((u) => Math.min(disc(u), ...edges.map((edge) => edge(u)))),
    circle: sampled((u) => rise(-bend * u * u, -scaledBend * u * u)),
  };
}

function draw() {
  const from = trail.at(-2) ?? trail[0];
  drawWhole(from);
  drawClose(from, trail.at(-1).row ?? rows[view.first]);
}

// Words and controls

const numeral = (value) => value.numeral(view.decimals);
const coordinates = ({ x }) => `(${x.map(numeral).join(", ")})`;

function moral(from, to) {
  if (from === to) return "The point is in the middle of a flat edge. Take a step, and watch both values.";
  if (to.gauge.compare(from.gauge) > 0) {
    return `The gauge rose: this close in, the step is longer than half the edge of its row. From ξ² = ${to.row.safe.decimal(4)} outward it could not.`;
  }
  if (to.norm.compare(from.norm) > 0) return "The norm rose and the gauge did not: the step leaves the dashed circle, but not the body.";
  return "Neither rose. The norm can rise only close to a row's line, and that is where the cuts are.";
}

function describe(from, to) {
  const change = (read) => (from === to ? read(to) : `${read(from)} → ${read(to)}`);
  byId("point").textContent = change(coordinates);
  for (const size of ["norm", "gauge"]) {
    const difference = to[size].minus(from[size]);
    const verdict = ["falls", "holds", "rises"][difference.sign() + 1];
    const hidden = difference.sign() && numeral(from[size]) === numeral(to[size]);
    byId(size).textContent = change((point) => numeral(point[size]));
    byId(`${size}-change`).textContent = from === to ? "" : verdict + (hidden ? ` by ${difference.abs().decimal(3)}` : "");
  }
  byId("moral").textContent = moral(from, to) + (violated(to).length ? "" : " No row is violated now: these rows have a solution, and the run has found one.");
}

function take(row) {
  go([...trail, { ...measured(stepFrom(trail.at(-1), row)), row }]);
}

// If the row that had the focus is no longer violated, the focus passes to one that is.
function offer(point) {
  const choices = byId("choices"), focused = choices.contains(document.activeElement) && document.activeElement;
  const buttons = violated(point).map(({ button }) => button);
  choices.replaceChildren(buttons.length ? "Or pick a violated row:" : "", ...buttons);
  if (focused) (buttons.includes(focused) ? focused : buttons[0] ?? byId("back")).focus({ preventScroll: true });
  offerAction(byId("step"), buttons.length && (() => take(suggested(point))));
  offerAction(byId("back"), trail.length > 1 && (() => go(trail.slice(0, -1))));
}

function go(points) {
  trail = points;
  describe(trail.at(-2) ?? trail[0], trail.at(-1));
  offer(trail.at(-1));
  draw();
}

function rowOf(given) {
  const a = given.a.map(Rational.of), button = document.createElement("button");
  const room = dot(a, a).times(ONE.minus(Rational.of(given.depth)));
  const step = a.map((entry) => entry.times(Rational.of(view.size)));
  const row = { ...given, a, across: clockwise(a), room, step, safe: Rational.of(given.safe), button };
  button.textContent = given.name;
  button.onclick = () => take(row);
  return row;
}

// The page opens one step in, on the step that makes its point.
function open() {
  view = pictures.plane[byId("cuts").value];
  rows = view.rows.map(rowOf);
  trail = [measured(view.start.map(Rational.of))];
  byId("plane-stage").classList.toggle("thin", view.thin);
  byId("start").textContent = `${coordinates(trail[0])}, on the line of ${rows[view.first].name}`;
  take(rows[view.first]);
}

byId("restart").onclick = () => go(trail.slice(0, 1));
byId("cuts").onchange = open;
window.addEventListener("resize", draw);
open();
