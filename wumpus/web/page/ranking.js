// Sorting and filtering the report's agents. This affects every element with `data-agent`, in the table and the plots.

const agentRows = [...document.querySelectorAll("#ranking tbody tr:not(.trouble)")]; // best first
const agentParts = new Map(agentRows.map((row) => [row.dataset.agent, []]));
for (const part of document.querySelectorAll("[data-agent]")) agentParts.get(part.dataset.agent).push(part);

// An agent without a value comes last in both directions, and agents with equal values stay in the order of rank.
function sortAgents(header) {
  const direction = { ascending: "descending", descending: "ascending" }[header.ariaSort] ?? header.dataset.first;
  for (const each of header.parentNode.cells) each.ariaSort = each === header ? direction : null;
  const sign = direction === "ascending" ? 1 : -1;
  const compare = header.matches(".text") ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
  const rows = [...agentRows].sort((...pair) => {
    const [a, b] = pair.map((row) => row.cells[header.cellIndex]?.dataset.value);
    return a && b ? sign * compare(a, b) : !a - !b;
  });
  for (const row of rows) for (const part of agentParts.get(row.dataset.agent)) part.parentNode.append(part);
}

// Letters that are not simply a plain letter with an accent, and how people type them on a keyboard that lacks them.
const SPELLINGS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ŧ: "t", ı: "i", ŋ: "n", ə: "e", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ" };

// Apostrophes are ignored, because file names often drop them and keyboards produce different ones.
function plain(text) {
  const bare = text.replace(/['‘’ʻʼ`´′]/g, "").normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
  return bare.replace(/\p{Pd}/gu, "-").replace(/\p{L}/gu, (letter) => SPELLINGS[letter] ?? letter);
}

// Show the agents whose names contain every word of the text, ignoring case and accents.
function filterAgents(text) {
  const words = plain(text).match(/\S+/g) ?? [];
  for (const [name, parts] of agentParts) {
    for (const part of parts) part.hidden = !words.every((word) => plain(name).includes(word));
  }
  const shown = agentRows.filter((row) => !row.hidden).length;
  byId("matches").value = words.length ? `“${text.trim()}” matches ${shown} of ${agentRows.length} agents.` : "";
}

for (const header of document.querySelectorAll("#ranking thead th")) header.onclick = () => sortAgents(header);
byId("filter").oninput = (event) => filterAgents(event.target.value);
