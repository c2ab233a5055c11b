// What each move of a game loses against the best play: bars on the timeline, and words.

const SOLVING = "The game has to be solved once for these rules, which takes up to a minute or two.";

class Review {
  static LEAST = 0.005; // a smaller loss would be written as 0
  static BARS = 200; // only this many of the greatest losses get a bar; a loop has a loss at every step
  static HEIGHTS = { least: 3, most: 18 }; // of a bar, in pixels

  // `moves` has the loss and the advice of each step from the first.
  constructor(moves) {
    this.losses = new Map(moves.map((move, index) => [index + 1, move]).filter(([, { loss }]) => loss >= Review.LEAST));
    this.greatest = [...this.losses].sort(([, a], [, b]) => b.loss - a.loss).slice(0, Review.BARS);
    this.total = moves.reduce((sum, { loss }) => sum + loss, 0);
  }

  static points(loss) {
    const digits = loss < 1 ? 2 : 1;
    return loss.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits, roundingMode: "halfEven", useGrouping: false });
  }

  // Above its least height, a bar grows in proportion to its loss. `jump` is kept for the link that `words` makes.
  bars(last, jump) {
    const { least, most } = Review.HEIGHTS;
    this.jump = jump;
    return this.greatest.map(([step, { loss }]) => {
      const height = least + ((most - least) * loss) / this.greatest[0][1].loss;
      const bar = html("button");
      bar.title = bar.ariaLabel = `Step ${step} loses ${Review.points(loss)}`;
      Object.assign(bar.style, { left: `${(100 * step) / last}%`, height: `${height}px`, cursor: "pointer" });
      bar.onclick = () => jump(step);
      return bar;
    });
  }

  tag(step) {
    return this.losses.has(step) ? html("span", "loss", `−${Review.points(this.losses.get(step).loss)}`) : "";
  }

  words(step) {
    if (!this.losses.size) return ["Every move of this game is a best one."];
    const [[worst, { loss: most }]] = this.greatest;
    const { loss, advice } = this.losses.get(step) ?? {};
    const here = loss ? [html("b", "", `Step ${step} loses ${Review.points(loss)}. `), `${advice} `] : [];
    const link = Object.assign(html("button", "link", `step ${worst}`), { onclick: () => this.jump(worst) });
    const named = step === worst ? ["This is the worst move. "] : ["The worst move is ", link, `, which loses ${Review.points(most)}. `];
    return [...here, ...named, `In all, this game's moves lose ${Review.points(this.total)} against the best play. Click a bar under the timeline to see its move.`];
  }
}

// Set up the Review button for one game. `ask` fetches the review, and `show` receives it if `isCurrent()` still holds.
// The tab remembers which game was reviewed last, and asks for that review again after a reload.
function offerReviewOf({ rules, seed, cells, frames, unsolvable }, ask, isCurrent, show) {
  const game = JSON.stringify([rules, seed, cells, frames.map((frame) => frame.action)]);
  const [button, advice] = [byId("review"), byId("advice")];
  const label = !unsolvable ? "Review" : rules === "aima" ? "Why no Review?" : "Review needs aima";
  Object.assign(button, { hidden: false, textContent: label });
  button.title = unsolvable || "What each move loses against the best play";
  button.onclick = async () => {
    const [since, clock] = [Date.now(), Object.assign(html("span"), { ariaHidden: true })];
    const timer = setInterval(() => (clock.textContent = ` ${Math.round((Date.now() - since) / 1000)} s so far.`), 1000);
    [button.hidden, advice.hidden] = [true, false];
    advice.replaceChildren(html("progress"), ` Reviewing. ${SOLVING}`, clock);
    remembered((storage) => storage.setItem("reviewed", game));
    const { error, reviews } = await ask();
    clearInterval(timer);
    if (!isCurrent()) return;
    if (!error) return show(new Review(reviews));
    remembered((storage) => storage.removeItem("reviewed"));
    [button.hidden, advice.textContent] = [false, error];
  };
  if (remembered((storage) => storage.getItem("reviewed")) === game) button.onclick();
}

// A browser may refuse access to its storage. The only effect is that a review is lost on a reload.
function remembered(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
