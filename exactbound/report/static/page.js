// What every page does: walk through the statements, and save a figure.

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const scene = JSON.parse(byId("scene").textContent);

const statements = all(".statement");
let current = 0;

// A formula too wide for a phone shrinks a little before it has to scroll.
function fitFormulas() {
  for (const formula of all("math[display=block]")) {
    formula.style.zoom = "";
    const fit = formula.clientWidth / formula.scrollWidth;
    if (fit < 1) formula.style.zoom = Math.max(0.65, 0.97 * fit);
  }
}

function showStatement(index) {
  current = index;
  const { id } = statements[index];
  for (const each of statements) each.classList.toggle("current", each.id === id);
  for (const node of all("#graph a")) {
    node.classList.toggle("current", node.getAttribute("href") === `#${id}`);
  }
  for (const edge of all("#graph path")) {
    edge.classList.toggle("current", edge.dataset.ends.split(" ").includes(id));
  }
  byId("earlier").disabled = index === 0;
  byId("later").disabled = index === statements.length - 1;
  fitFormulas();
}

function follow(hash) {
  const index = statements.findIndex(({ id }) => `#${id}` === hash);
  if (index >= 0) showStatement(index);
  (statements[index] ?? byId(hash.slice(1)))?.scrollIntoView({ block: index < 0 ? "start" : "nearest" });
}

// Links are followed here, since in a notebook's frame the browser would leave the page.
for (const link of all("a[href^='#']")) {
  link.onclick = (event) => {
    event.preventDefault();
    follow(link.getAttribute("href"));
  };
}
byId("earlier").onclick = () => showStatement(current - 1);
byId("later").onclick = () => showStatement(current + 1);
byId("all").onchange = window.onresize = fitFormulas;
showStatement(0);
if (location.hash) follow(location.hash);

function svgAddress(svg) {
  return `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
}

async function pngAddress(picture) {
  if (picture instanceof HTMLCanvasElement) return picture.toDataURL();
  const image = Object.assign(new Image(), { src: svgAddress(picture) });
  await image.decode();
  const { width, height } = picture.viewBox.baseVal;
  const size = { width: 1800, height: (1800 * height) / width };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
  return canvas.toDataURL();
}

for (const button of all("[data-save]")) {
  button.onclick = async () => {
    const figure = button.closest("figure");
    const picture = figure.querySelector("svg, canvas");
    const format = button.dataset.save;
    const href = format === "svg" ? svgAddress(picture) : await pngAddress(picture);
    const download = `${figure.dataset.name}.${format}`;
    Object.assign(document.createElement("a"), { href, download }).click();
  };
}
