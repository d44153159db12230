// The body in three dimensions. Each cut is a cylinder, so each pixel's ray is clipped by one
// quadratic a cut. The cuts come from solid.py; this only draws.

const COLOURS = { ball: [226, 233, 243], band: [111, 159, 216], face: [243, 207, 159], diamond: [204, 52, 42], line: [40, 60, 95] };
const LIGHT = [-0.35, 0.5, 0.79];
const MARKS = "#7b8494"; // a grey that shows in both themes
const WHOLE = 1.16; // the half-width of a view of the whole ball
const canvas = byId("solid");
const pen = canvas.getContext("2d");

const dot = (p, q) => p[0] * q[0] + p[1] * q[1] + p[2] * q[2];
const cross = (p, q) => [0, 1, 2].map((i) => p[(i + 1) % 3] * q[(i + 2) % 3] - p[(i + 2) % 3] * q[(i + 1) % 3]);

let view;
let axes; // the viewer's right, up and towards, in the system's coordinates
let settling, inSight;

// The slider goes from the whole ball to a few times closer than the view opens.
const closest = () => (4 * WHOLE) / view.span;
const zoom = () => closest() ** byId("zoom").value;
const seen = (vector) => axes.map((axis) => dot(axis, vector));

function turn(from, to, angle) {
  const [p, q] = [axes[from], axes[to]];
  axes[from] = p.map((entry, i) => entry * Math.cos(angle) + q[i] * Math.sin(angle));
  axes[to] = q.map((entry, i) => entry * Math.cos(angle) - p[i] * Math.sin(angle));
}

// A line's cut keeps |x|² − (e·x)² small, and a plane's keeps (e·x)² small, for its normal e.
function seenCuts() {
  return view.cuts.map(({ basis, lines, radius }) => {
    const plane = basis.length === 2;
    const e = seen(plane ? cross(...basis) : basis[0]);
    return { e, lines, plane, radius, room: 1 - radius ** 2 };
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
  const spoilt = ({ e, radius, lines }) => Math.abs(dot(e, point)) < radius && !cut.lines.includes(lines[0]);
  return rows.some(spoilt) ? COLOURS.diamond : cut.plane ? COLOURS.face : COLOURS.band;
}

function brightness({ point, cut }) {
  if (!cut) return 0.68 + 0.34 * dot(point, LIGHT);
  const along = dot(cut.e, point), lit = dot(cut.e, LIGHT);
  const facing = cut.plane ? along * lit : dot(point, LIGHT) - along * lit;
  // The second term keeps apart two bands that meet at a shallow angle.
  return 0.68 + (0.34 * facing) / Math.sqrt(cut.room) - (cut.plane ? 0 : 0.05 * (cut.lines[0] % 3));
}

// A cut matters only where x has less than its radius along its flat, so a close view needs few.
function inView({ e, plane, radius }, span) {
  const distance = plane ? Math.hypot(e[0], e[1]) : Math.abs(e[2]);
  return span > 0.5 || distance < radius + 2 * span;
}

function rendered(size, cuts, level, span) {
  const near = cuts.filter((cut) => inView(cut, span));
  const rows = near.filter(({ plane }) => !plane);
  const made = near.filter(({ plane }) => (plane ? 2 : 1) <= level);
  const image = new ImageData(size, size), pixel = (2 * span) / size;
  for (let place = 0; place < size * size; place++) {
    const found = hit(((place % size) + 0.5) * pixel - span, span - (Math.floor(place / size) + 0.5) * pixel, made);
    if (!found) continue;
    const light = brightness(found), shade = colour(found, rows, pixel);
    for (let i = 0; i < 3; i++) image.data[4 * place + i] = shade[i] * light;
    image.data[4 * place + 3] = 255;
  }
  const scratch = Object.assign(document.createElement("canvas"), { width: size, height: size });
  scratch.getContext("2d").putImageData(image, 0, 0);
  return scratch;
}

// Each row's number stands at an end of its band: beside the whole ball, or near the edge of a close-up.
function markRows(rows, span) {
  const half = canvas.width / 2, whole = span > 1.1;
  Object.assign(pen, { font: `600 ${half / 11}px sans-serif`, textAlign: "center", textBaseline: "middle" });
  pen.fillStyle = whole ? MARKS : "#1c2330";
  const taken = [];
  for (const { e, lines } of rows) {
    const tilt = Math.hypot(e[0], e[1]), reach = whole ? 1.08 : Math.min(0.8 * span, 0.8);
    // On the band, so e·x = 0 to within the curve of the sphere.
    const aside = whole ? 0 : (-e[2] * Math.sqrt(1 - reach ** 2)) / tilt;
    if (!(Math.abs(aside) < 0.5 * span)) continue;
    const ends = [reach, -reach].map((along) => [
      half + (half * (aside * e[0] - along * e[1])) / tilt / span,
      half - (half * (aside * e[1] + along * e[0])) / tilt / span,
    ]);
    const clear = ([x, y]) => taken.every(([u, v]) => Math.hypot(x - u, y - v) > half / 10);
    const besideInset = ([x, y]) => whole || Math.max(x, y) > 0.65 * half;
    const end = ends.filter(besideInset).find(clear);
    if (!end) continue;
    taken.push(end);
    pen.fillText(view.numbers[lines[0]], ...end);
  }
}

// A close-up has the whole ball in its corner, with a frame where the close-up is.
function locate(cuts, span) {
  const size = canvas.width / 4, middle = size / 2 + 8, frame = Math.max(6, (span * size) / 2);
  pen.drawImage(rendered(size, cuts, 0, 1), 8, 8);
  Object.assign(pen, { strokeStyle: "#1c2330", lineWidth: 3 });
  pen.strokeRect(middle - frame, middle - frame, 2 * frame, 2 * frame);
  pen.beginPath();
  pen.arc(middle, middle, size / 2, 0, 2 * Math.PI);
  pen.stroke();
}

// A coarse picture follows the hand, and a fine one comes when it rests.
function draw(size = 240) {
  const level = Number(document.querySelector("[name=level]:checked").value);
  const cuts = seenCuts(), span = WHOLE / zoom();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(rendered(size, cuts, level, span), 0, 0, canvas.width, canvas.height);
  markRows(cuts.filter(({ plane }) => !plane), span);
  if (span < 0.7) locate(cuts, span);
  const times = Number(zoom().toPrecision(2)).toLocaleString("en");
  byId("scale-note").textContent = span < 1 ? `Magnified ${times} times.` : "The whole ball.";
  clearTimeout(settling);
  if (size < canvas.width && inSight) settling = setTimeout(draw, 120, canvas.width);
}

// Look straight at a diamond, from close enough to see it.
function faceDiamond() {
  view = pictures.solid[byId("radii-shown").value];
  const [right, up] = view.facing;
  axes = [right, up, cross(right, up)];
  turn(0, 1, 0.35);
  byId("zoom").value = Math.log(WHOLE / view.span) / Math.log(closest());
  draw(inSight ? canvas.width : undefined);
}

function drag(right, down) {
  turn(2, 0, -right / zoom());
  turn(2, 1, down / zoom());
  draw();
}

// Browsers disagree on a finger's `movementX`, so the last place is kept.
let held;
canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  held = event;
};
canvas.onpointermove = (event) => {
  if (!canvas.hasPointerCapture(event.pointerId)) return;
  const rate = (2 * WHOLE) / canvas.clientWidth;
  drag((event.clientX - held.clientX) * rate, (event.clientY - held.clientY) * rate);
  held = event;
};
canvas.onkeydown = (event) => {
  const move = { ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, -0.1], ArrowDown: [0, 0.1] }[event.key];
  if (!move) return;
  event.preventDefault();
  drag(...move);
};
byId("levels").onchange = () => draw(canvas.width);
byId("zoom").oninput = () => draw();
byId("reset").onclick = byId("radii-shown").onchange = faceDiamond;

// The fine picture takes a moment, so it waits until the reader comes near.
function sharpen() {
  if (!inSight) draw(canvas.width);
  inSight = true;
}
new IntersectionObserver(([entry]) => entry.isIntersecting && sharpen(), { rootMargin: "300px" }).observe(canvas);
window.addEventListener("beforeprint", sharpen);
faceDiamond();
