// What every page does: follow links, walk through the statements, switch the theme, save a figure.

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const pictures = JSON.parse(byId("pictures").textContent);

// A button that is out of use keeps the focus, which the attribute `disabled` would take away.
function offerAction(button, action) {
  button.setAttribute("aria-disabled", !action);
  button.onclick = action || null;
}

// A notebook's frame has no address of its own, and a plain link in it would leave the page.
const framed = location.protocol === "about:";
const statements = all(".statement");

function showStatement(statement) {
  const { id } = statement;
  for (const each of statements) each.classList.toggle("current", each === statement);
  for (const node of all("#graph a")) {
    node.classList.toggle("current", node.getAttribute("href") === `#${id}`);
  }
  for (const edge of all("#graph path")) {
    edge.classList.toggle("current", edge.dataset.ends.split(" ").includes(id));
  }
  const place = statements.indexOf(statement);
  const turnTo = (other) => other && (() => visit(`#${other.id}`));
  offerAction(byId("earlier"), turnTo(statements[place - 1]));
  offerAction(byId("later"), turnTo(statements[place + 1]));
}

function reveal(hash) {
  const target = byId(hash.slice(1));
  if (statements.includes(target)) showStatement(target);
  return target;
}

function scrollToPlace(target) {
  const alone = statements.includes(target) && !byId("all").checked;
  (alone ? target.parentElement : target)?.scrollIntoView();
}

// Each entry of the history notes the statement that was open, so that Back finds the page as it was.
function visit(hash) {
  if (!framed && hash !== location.hash) {
    history.replaceState({ open: document.querySelector(".statement.current").id, scrollY }, "");
    history.pushState(null, "", hash);
  }
  scrollToPlace(reveal(hash));
}

function restore() {
  if (!history.state) return scrollToPlace(reveal(location.hash));
  reveal(`#${history.state.open}`);
  scrollTo(0, history.state.scrollY);
}

for (const link of all("a[href^='#']")) {
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const hash = link.getAttribute("href");
    visit(hash);
    const target = byId(hash.slice(1));
    target.tabIndex = -1;
    if (!link.closest("#graph")) target.focus({ preventScroll: true });
  };
}
window.onpopstate = window.onload = restore;
showStatement(statements[0]);
reveal(location.hash);

// The menu marks the section that is being read.
function markSection() {
  const section = all("section").findLast((each) => each.getBoundingClientRect().top < innerHeight / 3);
  for (const link of all("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${section?.id}`;
  }
}
window.onscroll = markSection;

byId("theme").onclick = () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
};

// A saved picture has no style sheet, so it takes the theme's colours along.
function svgAddress(svg) {
  const probe = document.body.appendChild(document.createElement("span"));
  const text = new XMLSerializer().serializeToString(svg).replace(/var\(--\w+\)/g, (colour) => {
    probe.style.color = colour;
    return getComputedStyle(probe).color;
  });
  probe.remove();
  return `data:image/svg+xml,${encodeURIComponent(text)}`;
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
