// One game: the status, the two boards, the log and the knowledge base, for the step that the transport is on.

class Viewer {
  static LOGGED = 30;
  static LARGE = 10; // a cave with a longer side can be zoomed

  constructor() {
    this.replay = null;
    this.isActive = () => true;
    this.onStep = () => {};
    this.hint = "Step through the game, or play it. Any mistake is explained here.";
    this.lastWords = "";
    this.transport = new Transport((step) => this.show(step));
    this.why = new WhyPanel((step) => this.transport.jump(step), (goal) => this.lightSquaresOf(goal));
    this.isHidden = false;
    byId("hide").onclick = byId("show").onclick = () => this.toggleCave();
    byId("filter").oninput = () => this.show(this.transport.step);
    byId("why-open").onclick = () => this.why.open();
    byId("zoom").onchange = () => this.show(this.transport.step);
    onKeys(() => this.isActive() && { ...this.transport.keys, h: () => this.toggleCave(), w: byId("why-open").onclick });
  }

  // See WhyPanel. Without `explain`, the agent has no proofs.
  explainWith(explain) {
    this.why.explainWith(explain);
    byId("why-open").hidden = !explain;
  }

  // Highlight the squares that a goal names, written as in the agent's `safe`. Without that, its squares are not known.
  lightSquaresOf(goal = "") {
    const safe = this.replay?.asking?.safe;
    const pattern = safe?.includes("[") ? /\[(-?\d+), ?(-?\d+)\]/g : /(-?\d+), ?(-?\d+)/g;
    const squares = safe ? [...goal.matchAll(pattern)].map(([, x, y]) => [Number(x), Number(y)]) : [];
    for (const board of [this.cave, this.proof]) board?.light(squares);
  }

  // The old game stays on the screen while the next game is loading.
  unload() {
    this.replay = this.review = null;
    this.transport.unload();
    byId("advice").hidden = byId("review").hidden = true;
    byId("losses").replaceChildren();
  }

  clear() {
    this.unload();
    this.explainWith(null);
    for (const id of ["cave", "proof", "log", "log-cut", "facts", "flags", "remark", "no-odds"]) byId(id).replaceChildren();
    for (const value of document.querySelectorAll(".status dd")) value.textContent = "–";
    byId("remark").className = "banner";
  }

  load(replay, step = 0) {
    const [west, south, east, north] = replay.box;
    this.replay = replay;
    byId("zoom").hidden = Math.max(east - west, north - south) < Viewer.LARGE;
    byId("cave").replaceChildren();
    this.cave = replay.cells && new CaveBoard(byId("cave"), replay.cells, replay.box, ProofBoard.MARGIN);
    this.proof = new ProofBoard(byId("proof"), replay);
    this.facts = replay.frames[0].added && new Facts(replay.frames);
    byId("facts-panel").hidden = !this.facts;
    const mistakes = replay.frames.flatMap((frame, at) => (frame.remark?.kind ? [at] : []));
    this.transport.load(replay.frames.length - 1, step, mistakes);
  }

  // Offer a review of the game that is loaded. `ask` fetches the review from the server.
  offerReview(ask) {
    const { replay } = this;
    offerReviewOf(replay, ask, () => replay === this.replay, (review) => this.showReview(review));
  }

  showReview(review) {
    this.review = review;
    byId("advice").hidden = false;
    byId("losses").replaceChildren(...review.bars(this.transport.last, (step) => this.transport.jump(step)));
    this.show(this.transport.step);
  }

  toggleCave() {
    this.isHidden = !this.isHidden;
    byId("cave-figure").hidden = this.isHidden;
    byId("show").hidden = !this.isHidden;
    this.show(this.transport.step);
  }

  show(step) {
    const { replay } = this;
    if (!replay) return;
    const frame = replay.frames[step];
    const { arrows, golds, wumpuses } = replay.counts;
    const inWords = (count, ifOne, ifSeveral) => ["none", ifOne][count] ?? ifSeveral;
    const status = {
      move: replay.cells ? `${step} / ${replay.frames.length - 1}` : step,
      place: `(${frame.at.join(", ")})`,
      facing: frame.facing,
      arrow: inWords(arrows, frame.arrows ? "held" : "spent", `${frame.arrows} left`),
      gold: inWords(golds, frame.golds ? "held" : "not held", `${frame.golds} of ${golds}`),
      wumpus: inWords(wumpuses, frame.kills ? "dead" : "alive", `${wumpuses - frame.kills} alive`),
      action: frame.action ?? "–",
      percepts: frame.percepts.join(", ") || "none",
      score: frame.score,
    };
    for (const [name, value] of Object.entries(status)) byId(`status-${name}`).textContent = value;
    for (const board of [this.cave, this.proof]) board?.follow(frame.at, byId("zoom").hidden ? Infinity : Number(byId("zoom").value));
    this.cave?.show(replay, step);
    this.proof.show(replay, step);
    byId("no-odds").textContent = replay.frames.findLast((each, at) => at <= step && "no_odds" in each)?.no_odds ?? "";
    if (!showRemark(byId("remark"), replay, step, Boolean(this.review))) byId("remark").append(this.hint);
    if (step === replay.frames.length - 1) byId("remark").append(this.lastWords);
    if (this.review) byId("advice").replaceChildren(...this.review.words(step));
    this.showLog(step);
    this.facts?.show(byId("facts"), step, byId("filter").value);
    this.why.show(step, Boolean(frame.marks?.length && replay.frames[step + 1]?.action));
    this.onStep(step);
  }

  showLog(step) {
    const first = Math.max(0, step + 1 - Viewer.LOGGED);
    const entries = this.replay.frames.slice(first, step + 1).map((frame, index) => {
      const move = frame.got ? [`${frame.got.join(", ") || "no percepts"} → `, html("b", "", frame.action ?? "no answer")] : ["start"];
      const words = frame.output?.trimEnd();
      const why = this.why.explain && frame.got && html("button", "link", "Why?");
      if (why) why.onclick = () => (this.transport.jump(first + index), this.why.open());
      const isNow = first + index === step && frame.percepts.length && !(this.replay.outcome && step === this.transport.last);
      const now = isNow ? html("div", "now", `Now: ${frame.percepts.join(", ")}`) : "";
      return html("li", "", html("span", "number", first + index), ...move, this.review?.tag(first + index) ?? "", why || "", ...(words ? [html("pre", "", words)] : []), now);
    });
    byId("log-cut").textContent = first ? `These are the last ${Viewer.LOGGED} steps. Step back to see the steps before step ${first}.` : "";
    byId("log").replaceChildren(...entries);
    byId("log").scrollTop = byId("log").scrollHeight;
  }
}
