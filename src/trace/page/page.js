// The controls. All that comes from the puzzle reaches the page through `textContent`, never as markup.
const byId = (id) => document.getElementById(id);
const { title, summary, variables, steps, levels, board: layout } = JSON.parse(byId("trace").textContent);
const [stepSlider, spreadSlider] = [byId("step"), byId("spread")];
const board = layout && new Board(byId("board"), layout, levels, (text) => (byId("cell").textContent = text));
const MOVES_LISTED = 200;
const FRAMES_PER_PLAY = 200;

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function showState(index) {
  const { state, picture } = steps[index];
  const changed = (i) => index > 0 && steps[index - 1].state[i] !== state[i];
  const rows = variables.flatMap((name, i) => [
    element("dt", name),
    element("dd", state[i], { className: changed(i) ? "changed" : "" }),
  ]);
  byId("state").replaceChildren(...rows);
  byId("picture").textContent = picture ?? "";
}

// A path can have a million moves, so only those near the current one are listed.
function showMoves(index) {
  const first = Math.max(index - MOVES_LISTED / 2, 0);
  const items = steps.slice(first, first + MOVES_LISTED).map(({ label, total }, i) => {
    const item = element("li", "", { className: first + i === index ? "current" : "", onclick: () => goTo(first + i) });
    item.append(element("span", first + i), element("span", label), element("span", total));
    return item;
  });
  byId("moves").replaceChildren(...items);
  items[index - first].scrollIntoView({ block: "nearest" });
}

function render() {
  const [index, level] = [stepSlider.valueAsNumber, spreadSlider.valueAsNumber];
  const sofar = steps.slice(0, index + 1);
  if (steps.length > 0) {
    byId("step-text").textContent = `Move ${index} of ${steps.length - 1}, cost ${steps[index].total}`;
    showState(index);
    showMoves(index);
  }
  if (levels.length > 0) {
    byId("spread-text").textContent = `States within cost ${levels[level].cost}: ${levels[level].states}`;
  }
  const marks = new Set();
  for (const step of sofar) step.toggled?.forEach((cell) => marks.delete(cell) || marks.add(cell));
  const trail = sofar.flatMap((step) => step.pieces?.slice(0, 1) ?? []);
  board?.show({ level, trail, pieces: steps[index]?.pieces ?? [], marks: [...marks] });
}

// Stepping through the solution spreads the search as far as the cost so far. With no solution, only the search moves.
const mainSlider = steps.length > 0 ? stepSlider : spreadSlider;

function goTo(place) {
  mainSlider.value = place;
  if (steps.length > 0) spreadSlider.value = steps[stepSlider.valueAsNumber].level;
  render();
}

let timer = null;

function togglePlay() {
  const last = Number(mainSlider.max);
  byId("play").textContent = timer ? "Play" : "Pause";
  if (timer) return void (timer = clearInterval(timer));
  if (mainSlider.valueAsNumber === last) goTo(0);
  const advance = () => {
    goTo(mainSlider.valueAsNumber + Math.ceil(last / FRAMES_PER_PLAY));
    if (mainSlider.valueAsNumber === last) togglePlay();
  };
  timer = setInterval(advance, Math.min(Math.max(8000 / last, 40), 400));
}

document.onkeydown = (event) => {
  const at = mainSlider.valueAsNumber;
  const place = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: mainSlider.max }[event.key];
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === " " && event.target !== byId("play")) togglePlay();
  else if (place !== undefined && event.target !== spreadSlider) goTo(place);
  else return;
  event.preventDefault();
};
stepSlider.oninput = () => goTo(stepSlider.value);
spreadSlider.oninput = render;
byId("play").onclick = togglePlay;

document.title = byId("title").textContent = title;
byId("summary").textContent = summary;
stepSlider.max = Math.max(steps.length - 1, 0);
spreadSlider.max = Math.max(levels.length - 1, 0);
byId("board").hidden = byId("board-hint").hidden = !board;
byId("picture").hidden = steps[0]?.picture === undefined;
byId("stage").hidden = byId("board").hidden && byId("picture").hidden;
byId("step-row").hidden = document.querySelector("aside").hidden = steps.length === 0;
byId("spread-row").hidden = levels.length === 0;
goTo(mainSlider.max);
