// The live page. It has one state, which the address mirrors (address.js). The controls change the state, and `draw`
// shows it.

const fields = [...byId("pickers").elements].filter((field) => field.name);
const tabs = [...document.querySelectorAll("nav [data-mode]")];
const pad = [...document.querySelectorAll("[data-action]")];
const valueOf = (field) => (field.type === "checkbox" ? (field.checked ? "1" : "") : field.value.trim());
const defaults = Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
const viewer = new Viewer();
const editor = new Editor((map, warning) => drawn({ map }, warning));
const watchHint = viewer.hint;
const undos = []; // the states before each change of the cave in the editor
let state;
let gameByHand = null; // the server's replay of `state.moves`
let pressed = []; // moves that wait for the server

const isPitOdds = (key, value) => key === "pits" && value.includes("."); // they are told in a drawn cave too
const writeAddress = () => history.replaceState(null, "", addressOf(state));
const isInTheDark = () => state.mode === "hand" && !gameByHand?.outcome;
const handRequest = (moves) => ({ ...state, actions: [...moves].map((letter) => pad.find((button) => button.dataset.letter === letter)?.dataset.action ?? letter).join(" ") });
const worldRequest = () => ({ ...state, solvable: state.map ? "" : state.solvable });

// Apply changes to the state. The step and the moves belong to one cave, so they are cleared when the cave changes.
// With `isNewPage`, the browser's Back button undoes the change.
function change(changes, isNewPage = true) {
  const next = { ...state, ...changes };
  if (CAVE_KEYS.some((key) => next[key] !== state[key])) {
    if (state.mode === "edit" || state.map) undos.push(state);
    Object.assign(next, { step: "", moves: "" });
  }
  if (isNewPage && addressOf(next) !== addressOf(state)) {
    writeAddress();
    history.pushState(null, "", addressOf(next));
  }
  state = next;
}

function drawControls() {
  for (const field of fields) {
    const value = state[field.name];
    if (field.options && ![...field.options].some((option) => option.value === value)) field.add(new Option(value)); // the server will report the bad name
    field[field.type === "checkbox" ? "checked" : "value"] = value;
    if (DEALING_KEYS.includes(field.name)) field.placeholder = state.map ? "drawn" : "auto";
  }
  for (const tab of tabs) tab.ariaPressed = tab.dataset.mode === state.mode;
  document.body.dataset.mode = state.mode;
  document.body.classList.toggle("dark", isInTheDark());
  for (const button of pad) button.disabled = !isInTheDark();
  byId("undo").disabled = !undos.length;
  writeAddress();
}

// If the seed is empty, the server picks a cave with no percept at home, so that the game does not end at once.
async function draw() {
  [gameByHand, pressed] = [null, []];
  viewer.unload();
  if (state.mode === "hand") viewer.clear();
  drawControls();
  byId("setting").textContent = "";
  if (!state.seed) {
    const answer = await ask("seed", state);
    if (!answer || answer.error) return answer && viewer.clear();
    state = { ...state, seed: answer.seed };
    drawControls();
  }
  await { watch: drawWatch, hand: () => drawHand(state.moves), edit: drawEditor }[state.mode]();
}

function showSetting({ setting, unsolvable }) {
  byId("setting").textContent = setting;
  document.querySelector("option[value=optimal]").textContent = unsolvable ? "optimal (needs plain aima)" : "optimal";
}

async function drawWatch() {
  const game = state;
  const [answer, yours] = await Promise.all([ask("watch", game), game.moves ? post("hand", handRequest(game.moves)) : null]);
  if (!answer || answer.error) return answer && viewer.clear();
  gameByHand = yours;
  showSetting(answer);
  viewer.explainWith(answer.asking && explainer(game, answer));
  byId("goal").placeholder = answer.asking?.safe?.replace("X, Y", "1, 2") ?? "A goal";
  viewer.hint = watchHint;
  viewer.lastWords = yours?.outcome && answer.outcome ? ` In this cave you scored ${yours.score}, and ${answer.agent} scores ${answer.score}.` : "";
  viewer.load(answer, Number(game.step) || 0);
  if (answer.frames.length > 1) viewer.offerReview(reviewer(game, answer));
}

// The moves enter the state only once the server has accepted them. Returns whether it has.
async function drawHand(moves) {
  const replay = await ask("hand", handRequest(moves));
  if (!replay || replay.error) return false;
  gameByHand = replay;
  state = { ...state, moves: moves.slice(0, replay.frames.length - 1) };
  drawControls();
  showSetting(replay);
  viewer.lastWords = "";
  viewer.hint = replay.outcome ? `This game ended at step ${replay.frames.length - 1}, with a score of ${replay.score}.` : "You are in the dark. Find gold, take it, and climb out at home."
    + (replay.home[0] ? "" : " You are not told where home lies, so it is called (0, 0).");
  viewer.load(replay, replay.frames.length - 1);
  if (replay.outcome) {
    viewer.offerReview(reviewer(state, replay));
  }
  byId(replay.outcome ? "remark" : "proof").scrollIntoView({ block: "nearest" });
  return true;
}

async function drawEditor() {
  const answer = await ask("world", worldRequest());
  if (answer && !answer.error) editor.load(answer.cells, answer.home_in_corner);
}

// Send one move at a time. If a move fails, the moves that were pressed after it are dropped too.
async function move(letter) {
  const mine = pressed;
  if (!gameByHand || mine.push(letter) > 1) return;
  while (mine.length && mine === pressed && isInTheDark() && (await drawHand(state.moves + mine[0]))) mine.shift();
  mine.length = 0;
}

// Record a change from the editor without asking the server, since the drawing need not be a valid world yet.
function drawn(changes, warning) {
  const dealt = DEALING_KEYS.filter((key) => !isPitOdds(key, state[key]));
  change({ ...Object.fromEntries(dealt.map((key) => [key, ""])), ...changes });
  drawControls();
  notify(warning);
}

async function go(changes) {
  const losesDrawing = state.map && changes.map === "";
  const movesAtStake = isInTheDark() || changes.moves === "" ? state.moves : "";
  change(changes);
  const losesGame = movesAtStake && !state.moves;
  await draw();
  if (!byId("notice").hidden) return;
  const way = state.mode === "edit" ? "Undo" : "The browser's Back button";
  if (losesDrawing) notify(`A dealt cave has replaced the drawn one. ${way} brings it back.`);
  else if (losesGame) notify("This is a new game. The browser's Back button brings back the one that you played.");
}

const NO_DRAWING = { map: "" };
const deal = () => go({ ...NO_DRAWING, seed: "" });

// Switch to another mode. On switching to play by hand, an unfinished game goes on, and a drawn cave is kept. A dealt
// cave has already been shown, so a new cave is dealt.
function enter(mode) {
  if (mode === state.mode) return;
  if (isInTheDark() && state.moves && !confirm("Your game by hand is not over, and switching will reveal its cave. Switch anyway?")) return;
  const isNewGame = mode === "hand" && (!state.moves || gameByHand?.outcome);
  go({ mode, ...(isNewGame && { moves: "", seed: state.map ? state.seed : "" }) });
}

function reset() {
  if (state.mode === "hand") return go({ moves: "" });
  change({ step: "" }, false);
  draw();
}

function undo() {
  if (!undos.length) return;
  state = { ...undos.pop(), agent: state.agent, mode: "edit" };
  draw();
}

async function openWorld(file) {
  const most = Number(byId("file").dataset.mostBytes);
  if (file.size > most) return notify(`${file.name} is too large: a world file may have ${most.toLocaleString("en")} bytes.`, "bad");
  const world = await ask(`open?${new URLSearchParams({ name: file.name, rules: state.rules })}`, file);
  if (!world || world.error) return;
  const warnings = [undefined, state.rules].includes(world.state.rules) ? [] : [`This world comes with its own rules, so the rules are now ${world.state.rules}.`];
  editor.load(world.cells);
  drawn({ ...world.state, map: editor.map }, [...warnings, ...world.warnings].join("\n"));
  const answer = await post("world", worldRequest());
  if (!answer.error) editor.load(editor.cells, answer.home_in_corner);
}

function readAddress(address) {
  state = stateOf(new URL(address).hash, defaults);
  draw();
}

// Browsers limit how often the address may change.
let addressTimer = null;
viewer.onStep = (step) => {
  if (state.mode !== "watch") return;
  state = { ...state, step: step ? String(step) : "" };
  addressTimer ??= setTimeout(() => ((addressTimer = null), writeAddress()), 120);
};
viewer.isActive = () => state.mode !== "edit" && !isInTheDark();
viewer.transport.onReset = reset;
onKeys(() => ({
  ...(state.mode !== "edit" && { n: deal }),
  ...(isInTheDark() && Object.fromEntries(pad.map((button) => [button.dataset.key, button.onclick]))),
}));
document.addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z" && !event.target.matches("#pickers input:not([type=checkbox])");
  if (!isUndo || state.mode !== "edit") return;
  event.preventDefault(); // or the browser also undoes the last typing, in whichever box that was
  undo();
});
// An open drop-down list swallows the keydown of Escape, so the keys are given back to the game on keyup.
document.addEventListener("keyup", ({ key, target }) => key === "Escape" && target.matches("select") && target.blur());

for (const tab of tabs) tab.onclick = () => enter(tab.dataset.mode);
for (const button of pad) button.onclick = () => move(button.dataset.letter);
byId("pickers").onsubmit = (event) => event.preventDefault();
// A value that the server refuses changes nothing, so that a typo costs no game and no drawing.
byId("pickers").onchange = async ({ target }) => {
  const [name, value] = [target.name, valueOf(target)];
  const deals = [...DEALING_KEYS, "seed"].includes(name) && !isPitOdds(name, value);
  const changes = { [name]: value, step: "", ...(deals && NO_DRAWING) };
  if (name === "agent" && state.mode !== "watch") return change(changes);
  if (target.type === "text" && (state.moves || state.map)) {
    const { error } = await post("world", { ...state, ...changes, map: "", solvable: "", seed: (changes.seed ?? state.seed) || "0" });
    if (error) return notify(`${error} Nothing has changed.`, "bad");
  }
  go(changes);
};
for (const board of [byId("cave"), byId("proof")]) {
  board.onclick = (event) => {
    const safe = state.mode === "watch" && viewer.replay?.asking?.safe;
    if (!safe) return;
    const goal = safe.replace("X, Y", squareAt(board, event).join(", "));
    // The board already shows percepts that the agent reads only in its next step. Asking before that would be unfair.
    if (viewer.why.hasUnreadNews) viewer.transport.jump(viewer.transport.step + 1);
    viewer.why.open(goal);
  };
}
byId("new").onclick = deal;
byId("undo").onclick = undo;
byId("rival").onclick = () => {
  go({ mode: "watch", step: "" });
  viewer.transport.play();
};
byId("try").onclick = () => go({ ...worldRequest(), mode: "watch" });
byId("download").onclick = async () => {
  const world = await ask("world", worldRequest());
  if (world?.text) Object.assign(html("a"), { href: URL.createObjectURL(new Blob([world.text])), download: "cave.txt" }).click();
};
byId("open").onclick = () => byId("file").click();
byId("file").onchange = async ({ target }) => {
  if (target.files.length) await openWorld(target.files[0]);
  target.value = "";
};
window.onhashchange = ({ newURL }) => readAddress(newURL); // by now, the page may have written its own address again
readAddress(location.href);
