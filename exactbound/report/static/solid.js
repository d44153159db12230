// The body in three dimensions. Each cut is a cylinder, so each pixel's ray is clipped by one
// quadratic a cut. The cuts come from solid.py; this only draws.

const COLOURS = { ball: [226, 233, 243], band: [111, 159, 216], face: [243, 207, 159], diamond: [204, 52, 42], line: [40, 60, 95] };
const LIGHT = [-0.35, 0.5, 0.79];
const canvas = byId("solid");
const pen = canvas.getContext("2d");

const dot = (p, q) => p[0] * q[0] + p[1] * q[1] + p[2] * q[2];
const cross = (p, q) => [0, 1, 2].map((i) => p[(i + 1) % 3] * q[(i + 2) % 3] - p[(i + 2) % 3] * q[(i + 1) % 3]);
const unit = (p) => p.map((entry) => entry / Math.hypot(...p));

let axes; // the viewer's right, up and towards, in the system's coordinates
let settling;

const zoom = () => scene.zoom ** byId("zoom").value;
const seen = (vector) => axes.map((axis) => dot(axis, vector));

function turn(from, to, angle) {
  const [p, q] = [axes[from], axes[to]];
  axes[from] = p.map((entry, i) => entry * Math.cos(angle) + q[i] * Math.sin(angle));
  axes[to] = q.map((entry, i) => entry * Math.cos(angle) - p[i] * Math.sin(angle));
}

// A line's cut keeps |x|² − (e·x)² small, and a plane's keeps (e·x)² small, for its normal e.
function seenCuts() {
  const radii = byId("radii-shown").value;
  return scene.cuts.map(({ basis, lines, radius }) => {
    const plane = basis.length === 2;
    const e = seen(plane ? cross(...basis) : basis[0]);
    return { e, lines, plane, radius: radius[radii], room: 1 - radius[radii] ** 2 };
  });
}

// Where the ray through (x, y) first meets the body, and on which cut. Null if it misses.
function hit(x, y, cuts) {
  const flat = x * x + y * y;
  if (flat > 1) return null;
  let near = Math.sqrt(1 - flat), far = -near, cut = null;
  for (const each of cuts) {
    const across = each.e[0] * x + each.e[1] * y, depth = each.e[2];
    const sign = each.plane ? 1 : -1, ball = each.plane ? 0 : 1;
    const a = Math.max(ball + sign * depth * depth, 1e-12), b = sign * across * depth;
    const square = b * b - a * (ball * flat + sign * across * across - each.room);
    if (square < 0) return null;
    const root = Math.sqrt(square);
    far = Math.max(far, (-b - root) / a);
    if ((root - b) / a < near) {
      near = (root - b) / a;
      cut = each;
    }
  }
  return near < far ? null : { point: [x, y, near], cut };
}

// A diamond is where a row's band lies on a cut that is not flat along that row.
function colour({ point, cut }, rows, pixel) {
  if (!cut) return rows.some(({ e }) => Math.abs(dot(e, point)) < pixel) ? COLOURS.line : COLOURS.ball;
  const spoilt = ({ e, radius }, line) => Math.abs(dot(e, point)) < radius && !cut.lines.includes(line);
  return rows.some(spoilt) ? COLOURS.diamond : cut.plane ? COLOURS.face : COLOURS.band;
}

function brightness({ point, cut }) {
  if (!cut) return 0.68 + 0.34 * dot(point, LIGHT);
  const along = dot(cut.e, point), lit = dot(cut.e, LIGHT);
  const facing = cut.plane ? along * lit : dot(point, LIGHT) - along * lit;
  // The second term keeps apart two bands that meet at a shallow angle.
  return 0.68 + (0.34 * facing) / Math.sqrt(cut.room) - (cut.plane ? 0 : 0.05 * (cut.lines[0] % 3));
}

function paint(size, cuts, rows, span) {
  const image = new ImageData(size, size);
  const pixel = (2 * span) / size;
  image.data.fill(255);
  for (let place = 0; place < size * size; place++) {
    const found = hit(((place % size) + 0.5) * pixel - span, span - (Math.floor(place / size) + 0.5) * pixel, cuts);
    if (!found) continue;
    const light = brightness(found), shade = colour(found, rows, pixel);
    for (let i = 0; i < 3; i++) image.data[4 * place + i] = shade[i] * light;
  }
  const scratch = Object.assign(document.createElement("canvas"), { width: size, height: size });
  scratch.getContext("2d").putImageData(image, 0, 0);
  pen.drawImage(scratch, 0, 0, canvas.width, canvas.height);
}

// Each row is marked where its line leaves the ball, on the side that faces the viewer.
function markRows(rows, span) {
  const scale = canvas.width / 2 / span;
  Object.assign(pen, { font: `${canvas.width / 30}px sans-serif`, textAlign: "center", textBaseline: "middle" });
  Object.assign(pen, { fillStyle: "#1c2330", strokeStyle: "#1c2330", lineWidth: 2 });
  rows.forEach(({ e }, line) => {
    const side = e[2] < 0 ? -scale : scale;
    const at = (reach) => [canvas.width / 2 + e[0] * side * reach, canvas.width / 2 - e[1] * side * reach];
    pen.stroke(new Path2D(`M${at(1)} L${at(1.06)}`));
    pen.fillText(scene.numbers[line], ...at(1.11));
  });
}

// A coarse picture follows the hand, and a fine one comes when it rests.
function draw(size = 240) {
  const level = Number(document.querySelector("[name=level]:checked").value);
  const cuts = seenCuts(), rows = cuts.filter(({ plane }) => !plane), span = 1.16 / zoom();
  paint(size, cuts.filter(({ plane }) => (plane ? 2 : 1) <= level), rows, span);
  markRows(rows, span);
  byId("scale-note").textContent = byId("radii-shown").value === "true" ? "True cuts, to scale." : "Exaggerated cuts, not to scale.";
  clearTimeout(settling);
  if (size < canvas.width) settling = setTimeout(draw, 120, canvas.width);
}

// Look straight at a diamond, so that the zoom closes in on it.
function faceDiamond() {
  const [right, second] = scene.facing;
  const up = second ?? unit(cross(right, Math.abs(right[0]) < 0.5 ? [1, 0, 0] : [0, 1, 0]));
  axes = [right, up, cross(right, up)];
  turn(0, 1, 0.35);
  byId("zoom").value = 0;
  draw(canvas.width);
}

function drag(right, down) {
  turn(2, 0, -right / zoom());
  turn(2, 1, down / zoom());
  draw();
}

canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
canvas.onpointermove = ({ pointerId, movementX, movementY }) => {
  const rate = 2.4 / canvas.clientWidth;
  if (canvas.hasPointerCapture(pointerId)) drag(movementX * rate, movementY * rate);
};
canvas.onkeydown = (event) => {
  const move = { ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, -0.1], ArrowDown: [0, 0.1] }[event.key];
  if (!move) return;
  event.preventDefault();
  drag(...move);
};
byId("levels").onchange = byId("radii-shown").onchange = () => draw(canvas.width);
byId("zoom").oninput = () => draw();
byId("restart").onclick = faceDiamond;
faceDiamond();
