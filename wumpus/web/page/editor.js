// The cave editor. It only moves letters about, and the server decides whether they make a valid world.

const countIn = (cells, letter) => cells.flat().filter((cell) => cell.includes(letter)).length;

// In words, the things that the first cave has and the second lacks.
function lostBetween(before, after) {
  const names = { W: ["a wumpus", "wumpuses"], G: ["a gold", "golds"], P: ["a pit", "pits"], "#": ["a wall", "walls"] };
  const lost = Object.entries(names).flatMap(([letter, [one, many]]) => {
    const count = countIn(before, letter) - countIn(after, letter);
    return count > 1 ? `${count} ${many}` : count ? one : [];
  });
  return new Intl.ListFormat("en-GB").format(lost);
}

class Editor {
  constructor(onChange) {
    this.onChange = onChange;
    this.cells = [["H"]];
    this.cursor = this.corner = [1, 1];
    const tools = [...document.querySelectorAll("[data-tool]")];
    const choose = (chosen) => {
      this.tool = chosen.dataset.tool;
      for (const tool of tools) tool.ariaPressed = tool === chosen;
    };
    for (const tool of tools) tool.onclick = () => choose(tool);
    choose(tools[0]);

    const draft = byId("draft");
    // A new size takes effect when its box loses the focus, which redraws the board before the click would end.
    draft.onmousedown = (event) => {
      if (event.button) return;
      const square = squareAt(draft, event).map((value, axis) => value + 1 - this.corner[axis]);
      this.warning = "";
      document.activeElement.blur();
      this.place(...square, this.warning);
    };
    draft.onkeydown = (event) => this.onKey(event);
    for (const side of [byId("width"), byId("height")]) {
      side.onchange = () => this.resize();
      // These boxes show the cave's size. The browser's own undo would put an old size back, and so crop the cave.
      side.addEventListener("beforeinput", (event) => event.inputType.startsWith("history") && event.preventDefault());
    }
    byId("clear").onclick = () => this.change(this.cells.map((row) => row.map((cell) => (cell.includes("H") ? "H" : "."))));
  }

  // The world on one line, as `wumpus run --map` takes it.
  get map() {
    return this.cells.map((row) => row.join(",")).join("/");
  }

  // The axes have the agent's names for the squares. The editor's own methods count from (1, 1) at the bottom left.
  load(cells, homeInCorner = this.homeInCorner) {
    const down = cells.findIndex((row) => countIn([row], "H"));
    const home = [cells[down].findIndex((cell) => cell.includes("H")) + 1, cells.length - down];
    const corner = homeInCorner && String(home) === "1,1" ? home : home.map((value) => 1 - value);
    Object.assign(this, { cells, homeInCorner, corner });
    byId("width").value = cells[0].length;
    byId("height").value = cells.length;
    if (!this.cellAt(...this.cursor)) this.cursor = [1, 1];
    const ring = svg("rect", { class: "cursor", x: -46, y: -46, width: 92, height: 92, rx: 8 });
    new CaveBoard(byId("draft"), cells, corner).squares.append(onSquare(...this.cursor.map((value, axis) => value - 1 + corner[axis]), ring));
  }

  change(cells, warning = "") {
    this.load(cells);
    this.onChange(this.map, (this.warning = warning));
  }

  cellAt(x, y) {
    return this.cells[this.cells.length - y]?.[x - 1];
  }

  place(x, y, warning = "") {
    const { tool } = this;
    const old = this.cellAt(x, y);
    if (!old) return;
    this.cursor = [x, y];
    const without = (cell, letters) => [...cell].filter((letter) => !letters.includes(letter)).join("");
    let cell;
    if (tool === "H") cell = "H" + without(old, ".#HPW");
    else if (old.includes("H")) cell = tool === "G" && old === "H" ? "HG" : "G.".includes(tool) ? "H" : old;
    else if (tool === "." || old.includes(tool)) cell = tool === "." ? "" : without(old, tool);
    else cell = tool === "#" ? "#" : without(old, ".#") + tool;

    const moved = tool === "H" ? "H" : ""; // a cave has only one home
    const cells = this.cells.map((row) => row.map((each) => without(each, moved) || "."));
    cells[cells.length - y][x - 1] = cell || ".";
    this.change(cells, warning);
  }

  resize() {
    if (!(byId("width").value >= 1 && byId("height").value >= 1)) return this.load(this.cells);
    const [width, height] = ["width", "height"].map((id) => Math.min(byId(id).max, Math.round(byId(id).value)));
    const cells = Array.from({ length: height }, (_, down) =>
      Array.from({ length: width }, (_, across) => this.cellAt(across + 1, height - down) ?? "."));
    const news = [];
    if (!countIn(cells, "H")) {
      const free = Math.max(0, [...cells].reverse().flat().indexOf("."));
      const [x, y] = [(free % width) + 1, Math.floor(free / width) + 1];
      cells[height - y][x - 1] = "H";
      news.push("Home has moved, to stay in the cave.");
    }
    const lost = lostBetween(this.cells, cells);
    if (lost) news.push(`The cave has lost ${lost}.`);
    this.change(cells, news.length ? `${news.join(" ")} Undo takes that back.` : "");
  }

  onKey(event) {
    const move = { ArrowUp: [0, 1], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowLeft: [-1, 0] }[event.key];
    if (move) {
      const next = [this.cursor[0] + move[0], this.cursor[1] + move[1]];
      if (this.cellAt(...next)) this.cursor = next;
      this.load(this.cells);
    } else if (event.key === "Enter" || event.key === " ") this.place(...this.cursor);
    else return;
    event.preventDefault();
  }
}
