// Drawing caves. A square is 100 units wide, and (x, y) has its centre at (100x, -100y).
// Whatever comes from an agent or a file goes into the page as text nodes, never as markup.

const byId = (id) => document.getElementById(id);

function html(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const icon = (name, size, x = 0, y = 0) =>
  svg("use", { href: `#${name}`, x: x - size / 2, y: y - size / 2, width: size, height: size });
const onSquare = (x, y, ...children) => svg("g", { transform: `translate(${100 * x} ${-100 * y})` }, ...children);

// The view box is centred in the element. Firefox's getScreenCTM() is no help, since it leaves out the page's CSS zoom.
function squareAt(board, event) {
  const [shown, view] = [board.getBoundingClientRect(), board.viewBox.baseVal];
  const scale = Math.min(shown.width / view.width, shown.height / view.height);
  const x = view.x + view.width / 2 + (event.clientX - shown.x - shown.width / 2) / scale;
  const y = view.y + view.height / 2 + (event.clientY - shown.y - shown.height / 2) / scale;
  return [Math.round(x / 100), Math.round(-y / 100)];
}

const areaOf = ([west, south, east, north], margin = 0) =>
  [100 * west - 50 - margin, -100 * north - 50 - margin, 100 * (east - west + 1) + 2 * margin, 100 * (north - south + 1) + 2 * margin];

const ANGLES = { north: 0, east: 90, south: 180, west: 270 };

class Board {
  constructor(root, box, ground, margin) {
    Object.assign(this, { root, box, margin, angle: 0 });
    const [west, south, east, north] = box;
    const [left, top, width, height] = areaOf(box);
    let lines = "";
    for (let x = west + 1; x <= east; x++) lines += `M${100 * x - 50} ${top}v${height}`;
    for (let y = south + 1; y <= north; y++) lines += `M${left} ${-100 * y + 50}h${width}`;
    this.labels = svg("g", {});
    this.squares = svg("g", {});
    this.lights = svg("g", { class: "lights" });
    this.path = svg("polyline", { class: "path" });
    this.pointer = icon("agent", 48);
    this.ring = svg("circle", { class: "ring" });
    this.walker = svg("g", { class: "walker", visibility: "hidden" }, this.pointer, this.ring);
    const floor = svg("rect", { class: ground, x: left, y: top, width, height, rx: 8 });
    this.pane = svg("svg", {}, floor, svg("path", { class: "lines", d: lines }), this.squares, this.lights, this.path, this.walker);
    root.replaceChildren(this.labels, this.pane);
    this.lookAt(box);
  }

  // Shows only this part of the board.
  lookAt(part) {
    if (String(part) === String(this.part)) return;
    const [west, south, east, north] = (this.part = part);
    const side = Math.max(east - west, north - south) + 1;
    const font = Math.max(18, 3.4 * side);
    const [x, y, width, height] = areaOf(part, this.margin);
    this.root.setAttribute("viewBox", [x - 1.6 * font, y - 0.3 * font, width + 1.9 * font, height + 1.9 * font].join(" "));
    for (const [name, value] of Object.entries({ x, y, width, height, viewBox: [x, y, width, height].join(" ") })) this.pane.setAttribute(name, value);
    this.path.setAttribute("stroke-width", Math.max(7, 0.6 * side));
    this.ring.setAttribute("r", side > 12 ? 40 + 2 * side : 0);

    const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index).filter((n) => n % Math.ceil(side / 16) === 0);
    this.labels.setAttribute("font-size", font);
    this.labels.replaceChildren(
      ...numbers(west, east).map((n) => svg("text", { x: 100 * n, y: y + height + 0.8 * font }, n)),
      ...numbers(south, north).map((n) => svg("text", { x: x - 0.8 * font, y: -100 * n }, n)),
    );
  }

  // Shows at most `side` squares each way, and moves only when the square comes near the edge of the view.
  follow(square, side) {
    const [[west, east], [south, north]] = [0, 1].map((axis) => {
      const [low, high] = [this.box[axis], this.box[axis + 2]];
      const span = Math.min(side - 1, high - low);
      const near = Math.max(square[axis] + 2 - span, Math.min(square[axis] - 2, this.part[axis]));
      const from = Math.max(low, Math.min(high - span, near));
      return [from, from + span];
    });
    this.lookAt([west, south, east, north]);
  }

  light(squares) {
    this.lights.replaceChildren(...squares.map(([x, y]) => onSquare(x, y, svg("rect", { x: -46, y: -46, width: 92, height: 92, rx: 8 }))));
  }

  showAgent(frame, isDead) {
    this.angle += ((((ANGLES[frame.facing] - this.angle) % 360) + 540) % 360) - 180; // the short way round
    const aside = isDead ? 24 : 0; // so that the cause of death shows
    this.walker.setAttribute("visibility", "visible");
    this.walker.style.transform = `translate(${100 * frame.at[0] + aside}px, ${-100 * frame.at[1] + aside}px)`;
    this.pointer.style.transform = `rotate(${this.angle}deg)`;
    this.pointer.setAttribute("href", isDead ? "#dead-agent" : "#agent");
  }
}

const isDeadAt = (replay, step) => step === replay.frames.length - 1 && ["fell", "eaten"].includes(replay.outcome);

// The true cave, from the rows of a world file, and the name of its square at the bottom left.
class CaveBoard extends Board {
  constructor(root, cells, [left, bottom], margin = 6) {
    const top = bottom + cells.length - 1;
    super(root, [left, bottom, left + cells[0].length - 1, top], "floor", margin);
    const names = { "#": "wall", H: "home", P: "pit", W: "wumpus", w: "dead-wumpus", G: "gold" };
    this.things = new Map(); // each icon, by its letter and its square, as in W2,3
    cells.forEach((row, down) => row.forEach((cell, across) => {
      if (cell === ".") return;
      const icons = [...cell].map((letter, index) => {
        const shift = cell.length > 1 ? -20 + (40 * index) / (cell.length - 1) : 0;
        const size = letter === "#" ? 100 : cell.length > 1 ? 56 : 78;
        const thing = icon(names[letter], size, shift, shift);
        this.things.set(letter + [left + across, top - down], thing);
        return thing;
      });
      this.squares.append(onSquare(left + across, top - down, ...icons));
    }));
  }

  show(replay, step) {
    const frame = replay.frames[step];
    const points = [];
    for (let index = 0; index <= step; index++) {
      const [x, y] = replay.frames[index].at;
      const point = `${100 * x},${-100 * y}`;
      if (point !== points.at(-1)) points.push(point);
    }
    this.path.setAttribute("points", points.join(" "));
    // The replay lists the golds in the order of their taking, and the wumpuses in the order of their deaths.
    replay.taken.forEach((square, index) => this.things.get(`G${square}`).setAttribute("opacity", index < frame.golds ? 0.2 : 1));
    replay.killed.forEach((square, index) => this.things.get(`W${square}`).setAttribute("href", index < frame.kills ? "#dead-wumpus" : "#wumpus"));
    this.showAgent(frame, isDeadAt(replay, step));
  }
}

// The board that shows what the percepts prove. Squares beyond the cave's edge are drawn small, because the agent may
// not know that they are outside.
class ProofBoard extends Board {
  static MARGIN = 40;

  constructor(root, replay) {
    super(root, replay.box, "unknown", ProofBoard.MARGIN);
    this.drawn = new Map();
    this.history = new Map(); // for each square, its marks as [step, mark]
    replay.frames.forEach((frame, step) => {
      for (const [x, y, mark] of frame.marks ?? []) {
        const key = `${x},${y}`;
        if (!this.history.has(key)) this.history.set(key, []);
        this.history.get(key).push([step, mark]);
      }
    });
  }

  show(replay, step) {
    for (const [key, marks] of this.history) {
      const mark = marks.findLast(([since]) => since <= step)?.[1];
      const old = this.drawn.get(key);
      if (old?.mark === mark) continue;
      old?.node?.remove();
      const node = mark && this.squares.appendChild(this.draw(replay, ...key.split(",").map(Number), mark));
      this.drawn.set(key, { mark, node });
    }
    this.showAgent(replay.frames[step], isDeadAt(replay, step));
  }

  draw(replay, x, y, mark) {
    const [kind, ...percepts] = mark.split(" ");
    const isDoubt = kind === "?" || kind.endsWith("%");
    const parts = [svg("rect", { class: isDoubt ? "doubt" : kind, x: -48, y: -48, width: 96, height: 96, rx: 6 })];
    if (isDoubt) parts.push(svg("text", { "font-size": kind.length > 3 ? 30 : 36 }, kind));
    else parts.push(icon(kind, { wall: 100, visited: 36 }[kind] ?? 66));
    if (x === replay.home[0] && y === replay.home[1]) parts.push(icon("home", 28, -32, 30));
    const corners = { breeze: ["breeze", 32, -29, -29], stench: ["stench", 32, 29, -29], glitter: ["gold", 36, 29, 28] };
    for (const percept of percepts) parts.push(icon(...corners[percept]));

    const [west, south, east, north] = replay.box;
    const [dx, dy] = [(x < west) - (x > east), (y < south) - (y > north)];
    if (!dx && !dy) return onSquare(x, y, svg("title", {}, `(${x}, ${y}): ${mark}`), ...parts);
    const small = svg("g", { class: "beyond", transform: "scale(.36)" }, svg("title", {}, `beyond the edge: ${mark}`), ...parts);
    return onSquare(x + 0.3 * dx, y + 0.3 * dy, small);
  }
}
