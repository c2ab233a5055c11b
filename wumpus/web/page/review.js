// What each move of a game loses against the best play: bars on the timeline, and words.

class Review {
  static LEAST = 0.005; // a smaller loss would be written as 0
  static BARS = 200; // the greatest losses; a loop has one at every step

  // `moves` has the loss and the advice of each step from the first.
  constructor(moves) {
    this.losses = new Map(moves.map((move, index) => [index + 1, move]).filter(([, { loss }]) => loss >= Review.LEAST));
    this.total = moves.reduce((sum, { loss }) => sum + loss, 0);
  }

  static points(loss) {
    return loss.toFixed(loss < 1 ? 2 : 1);
  }

  bars(last, jump) {
    const greatest = [...this.losses].sort(([, a], [, b]) => b.loss - a.loss).slice(0, Review.BARS);
    return greatest.map(([step, { loss }]) => {
      const bar = html("button");
      bar.title = bar.ariaLabel = `Step ${step} loses ${Review.points(loss)}`;
      Object.assign(bar.style, { left: `${(100 * step) / last}%`, height: `${5 + 3 * Math.log10(1 + loss)}px` });
      bar.onclick = () => jump(step);
      return bar;
    });
  }

  tag(step) {
    return this.losses.has(step) ? html("span", "loss", `−${Review.points(this.losses.get(step).loss)}`) : "";
  }

  words(step) {
    const { loss, advice } = this.losses.get(step) ?? {};
    const here = loss ? [html("b", "", `Step ${step} loses ${Review.points(loss)}. `), `${advice} `] : [];
    return [...here, this.losses.size ? `In all, this game's moves lose ${Review.points(this.total)} against the best play.` : "Every move of this game is a best one."];
  }
}
