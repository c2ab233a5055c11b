// The live page: the pickers, the three modes, and the address that brings a game back.

const pickers = byId("pickers");
const fields = [...pickers.elements].filter((field) => field.name);
const viewer = new Viewer();
const editor = new Editor(() => {
  state.yourScore = null;
  useMap(editor.map);
});
const watchHint = viewer.hint;
const state = { mode: "watch", map: "", dealt: "", actions: [], yourScore: null, newest: 0 };

function chosenGame() {
  const values = fields.map((field) => [field.name, field.type === "checkbox" ? (field.checked ? "1" : "") : field.value.trim()]);
  return { ...Object.fromEntries(values), map: state.map, dealt: state.dealt };
}

function writeAddress() {
  const step = state.mode === "watch" && viewer.transport.step;
  const values = { ...chosenGame(), mode: state.mode !== "watch" && state.mode, step };
  history.replaceState(null, "", `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`);
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  if (!address.has("seed")) return deal();
  for (const field of fields) {
    const value = address.get(field.name);
    if (field.type === "checkbox") field.checked = Boolean(value);
    else if (field.type === "text") field.value = value ?? "";
    else if (value) {
      if (![...field.options].some((option) => option.value === value)) field.add(new Option(value)); // the server will object
      field.value = value;
    }
  }
  Object.assign(state, { map: address.get("map") ?? "", dealt: address.get("dealt") ?? "" });
  return enter(["hand", "edit"].includes(address.get("mode")) ? address.get("mode") : "watch", Number(address.get("step")) || 0);
}

function notify(text, tone) {
  Object.assign(byId("notice"), { hidden: !text, textContent: text, className: `banner ${tone}` });
}

async function post(route, body) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json", "X-Token": new URLSearchParams(location.search).get("token") ?? "" };
  try {
    return await (await fetch(`/_/${route}`, { method: "POST", headers, body: isFile ? body : JSON.stringify(body) })).json();
  } catch {
    return { error: "The server does not answer. Is `wumpus ui` still running?" };
  }
}

const answersIn = (frames) => frames.slice(1).map((frame) => frame.action ?? "").join("\n");

// Proofs and reviews are of this very game, whatever the pickers say by then.
function explainer(game, { frames }) {
  return (step, goal) => post("why", { ...game, goal, answers: answersIn(frames.slice(0, step + 1)) });
}

function reviewer(game, { frames, outcome }) {
  return () => post("review", { ...game, outcome, answers: answersIn(frames) });
}

// The server's answer, or null if it is an error, which is then shown, or if a newer request has been made.
async function ask(route, body) {
  const mine = ++state.newest;
  document.body.ariaBusy = true;
  const answer = await post(route, body);
  if (mine !== state.newest) return null;
  document.body.ariaBusy = false;
  document.body.classList.toggle("stale", Boolean(answer.error));
  notify(answer.error ?? (answer.warnings ?? []).join("\n"), answer.error ? "bad" : "warn");
  return answer.error ? null : answer;
}

async function enter(mode, step = 0) {
  viewer.transport.stop();
  Object.assign(state, { mode, actions: [] });
  document.body.dataset.mode = mode;
  document.body.classList.toggle("dark", mode === "hand");
  if (mode === "hand") byId("cave-figure").classList.add("veiled");
  for (const tab of document.querySelectorAll("nav [data-mode]")) tab.ariaPressed = tab.dataset.mode === mode;
  useMap(state.map);
  byId("setting").textContent = "";
  if (mode === "hand") return viewer.explainWith(null), playByHand();
  const answer = await ask(mode === "edit" ? "world" : "watch", mode === "edit" ? { ...chosenGame(), ...(state.map && { solvable: "" }) } : chosenGame());
  if (!answer) return;
  if (mode === "edit") return editor.load(answer.cells);
  byId("setting").textContent = answer.setting;
  viewer.explainWith(answer.asking && explainer(chosenGame(), answer));
  viewer.hint = watchHint;
  viewer.lastWords = state.yourScore === null ? "" : ` In this cave you scored ${state.yourScore}, and ${answer.agent} scores ${answer.score}.`;
  viewer.load(answer, step);
  if (answer.frames.length > 1) viewer.offerReview(reviewer(chosenGame(), answer));
}

function useMap(map) {
  state.map = map;
  for (const field of [pickers.elements.size, pickers.elements.pits]) {
    field.placeholder = map ? "drawn" : "auto";
    if (map) field.value = "";
  }
  writeAddress();
}

// The browser's Back button brings a drawn cave back.
function dropMap() {
  if (state.map) history.pushState(null, "", location.hash);
  Object.assign(state, { map: "", dealt: "", yourScore: null });
}

function deal() {
  pickers.elements.seed.value = Math.floor(Math.random() * 1e6);
  dropMap();
  return enter(state.mode);
}

async function playByHand(action) {
  if (action) state.actions.push(action);
  const replay = await ask("hand", { ...chosenGame(), actions: state.actions.join(" ") });
  if (!replay) return;
  document.body.classList.toggle("dark", !replay.outcome);
  if (replay.outcome) state.yourScore = replay.score;
  viewer.lastWords = "";
  viewer.hint = replay.outcome ? "" : "You are in the dark. Find the gold, take it, and climb out at home."
    + (replay.home[0] ? "" : " You are not told where home lies, so it is called (0, 0).");
  viewer.load(replay, replay.frames.length - 1);
  if (replay.outcome) viewer.offerReview(reviewer(chosenGame(), replay));
}

const isInTheDark = () => document.body.classList.contains("dark");
const pad = [...document.querySelectorAll("[data-action]")];

viewer.isActive = () => state.mode !== "edit" && !isInTheDark();
viewer.transport.onReset = () => enter(state.mode);
viewer.onStep = () => {
  clearTimeout(state.addressTimer);
  state.addressTimer = setTimeout(writeAddress, 150); // browsers limit how often it may change
};
onKeys(() => ({
  ...(state.mode !== "edit" && { n: deal }),
  ...(isInTheDark() && Object.fromEntries(pad.map((button) => [button.dataset.key, button.onclick]))),
}));

for (const tab of document.querySelectorAll("nav [data-mode]")) tab.onclick = () => enter(tab.dataset.mode);
for (const button of pad) button.onclick = () => playByHand(button.dataset.action);
pickers.onsubmit = (event) => event.preventDefault();
pickers.onchange = ({ target }) => {
  if (["size", "pits", "seed"].includes(target.name)) dropMap();
  if (target.name !== "agent") state.yourScore = null;
  if (target.name === "agent" && state.mode !== "watch") writeAddress();
  else enter(state.mode);
};
for (const board of [byId("cave"), byId("proof")]) {
  board.onclick = (event) => {
    const origin = state.mode === "watch" && viewer.replay?.asking?.origin;
    if (origin) viewer.why.open(`safe([${squareAt(board, event).map((value, axis) => value - origin[axis]).join(", ")}])`);
  };
}
byId("new").onclick = deal;
byId("rival").onclick = async () => {
  await enter("watch");
  viewer.transport.play();
};
byId("try").onclick = () => {
  if (state.map) pickers.elements.solvable.checked = false;
  state.yourScore = null;
  enter("watch");
};
byId("download").onclick = async () => {
  const world = await ask("world", { ...chosenGame(), ...(state.map && { solvable: "" }) });
  if (!world) return;
  const link = Object.assign(html("a"), { href: URL.createObjectURL(new Blob([world.text])), download: "cave.txt" });
  link.click();
};
byId("open").onclick = () => byId("file").click();
byId("file").onchange = async ({ target }) => {
  const [file] = target.files;
  const world = file && (await ask(`open?${new URLSearchParams({ name: file.name })}`, file));
  target.value = "";
  if (!world) return;
  state.dealt = world.dealt?.line ?? "";
  if (world.dealt) {
    pickers.elements.seed.value = world.dealt.seed ?? 0;
    for (const flag of ["blind", "solvable"]) pickers.elements[flag].checked = world.dealt[flag];
  }
  if (world.rules && world.rules !== pickers.elements.rules.value) {
    pickers.elements.rules.value = world.rules;
    notify([`This world comes with its rules, so they are now ${world.rules}.`, ...world.warnings].join("\n"), "warn");
  }
  editor.change(world.cells);
};
window.onhashchange = readAddress;
readAddress();
