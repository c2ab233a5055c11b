// Converting between the page's state and its address, so that an address brings the same game back.

// Every value of the state is a string. `moves` has a letter for each move of the game by hand in this cave.
const DEALING_KEYS = ["size", "pits", "wumpuses", "golds"]; // a drawn cave has its own
const CAVE_KEYS = ["rules", ...DEALING_KEYS, "arrows", "seed", "solvable", "blind", "map"];
const STATE_KEYS = ["agent", ...CAVE_KEYS, "mode", "step", "moves"];

// In a game by hand, a drawn cave is scrambled, so that nobody reads it by accident.
function addressOf(state) {
  const parts = Object.fromEntries(STATE_KEYS.map((key) => [key, state[key]]));
  if (state.mode === "hand") Object.assign(parts, { map: "", cave: btoa(encodeURIComponent(state.map)) });
  if (state.mode === "watch") parts.mode = "";
  else parts.step = "";
  return `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value))}`;
}

// If the address has a seed, a checkbox that the address does not tick is unticked, whatever the command line said.
function stateOf(address, defaults) {
  const parts = new URLSearchParams(address.slice(1));
  const kept = parts.has("seed") ? { agent: defaults.agent, rules: defaults.rules } : defaults;
  const state = Object.fromEntries(STATE_KEYS.map((key) => [key, parts.get(key) || kept[key] || ""]));
  if (!["hand", "edit"].includes(state.mode)) state.mode = "watch";
  try {
    state.map ||= decodeURIComponent(atob(parts.get("cave") ?? ""));
  } catch {
    state.map = parts.get("cave"); // the server will report the bad map
  }
  return state;
}
