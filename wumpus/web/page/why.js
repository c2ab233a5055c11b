// The "Why?" panel: the proof of the step on show, or of a query, as a tree that unfolds beside its source.

class WhyPanel {
  static OPEN_LEVELS = 2; // the levels that start open for a query; for a decision, the path to the action is open

  // `point(goal)` is called with the goal under the pointer, or with no argument when there is none.
  constructor(jump, point) {
    Object.assign(this, { jump, point, explain: null, step: null, goal: undefined, newest: 0 });
    byId("why-close").onclick = () => this.close();
    byId("query").onsubmit = (event) => {
      event.preventDefault();
      this.open(byId("goal").value.trim() || undefined);
    };
  }

  // `explain(step, goal)` gives { replies, sources } with one reply, or { error }. The current goal is kept, and is
  // asked again in the new game.
  explainWith(explain) {
    this.cancel();
    Object.assign(this, { explain, step: null });
    if (!explain) this.close();
  }

  get isOpen() {
    return !byId("why").hidden;
  }

  open(goal) {
    if (!this.explain) return;
    this.goal = goal;
    byId("goal").value = goal ?? "";
    byId("why").hidden = false;
    for (const part of [byId("proof"), byId("why")]) part.scrollIntoView({ block: "nearest" });
    this.refresh();
  }

  close() {
    this.point();
    byId("why").hidden = true;
  }

  // Each answer takes the server a moment, so the server is asked only once the user has stopped stepping.
  show(step, hasUnreadNews) {
    if (step === this.step) return;
    Object.assign(this, { step, hasUnreadNews });
    this.cancel();
    if (!this.isOpen) return;
    this.say("…");
    this.timer = setTimeout(() => this.refresh(), 250);
  }

  cancel() {
    clearTimeout(this.timer);
    return ++this.newest;
  }

  say(text) {
    const moment = this.step ? `Just after step ${this.step}` : "Just after the reset";
    byId("why-title").textContent = this.goal ? moment : `Why step ${this.step}?`;
    this.point();
    byId("why-tree").replaceChildren(html("p", "", text));
  }

  async refresh() {
    const mine = this.cancel();
    if (!this.step && !this.goal) return this.say("The agent has decided nothing yet. Take a step first.");
    this.say("Working it out…");
    const { error, replies, sources } = await this.explain(this.step, this.goal);
    if (mine !== this.newest) return;
    if (error) return this.say(error);
    const [{ answers, failures, note, output, plan_step: planStep }] = replies;
    const parts = output ? [html("pre", "printed", output)] : [];
    if (this.goal && this.hasUnreadNews) parts.push(html("p", "", "The agent has not read the newest percepts yet. Step once more to ask again after it has."));
    if (planStep) parts.push(html("p", "", "This move only follows a plan that was stored at ", this.link(planStep), "."));
    if (!answers.length && (failures.length || !note)) parts.push(html("p", "", failures.length ? `${this.goal ? "No answer. " : ""}It gave up at:` : "No answer: no fact or clause fits."));
    parts.push(...[...answers.map(({ proof }) => proof), ...failures].map((node) => this.tree(node, sources, 1)));
    byId("why-tree").replaceChildren(...parts, ...(note ? [html("p", "", note)] : []));
  }

  link(step) {
    const button = html("button", "link", `step ${step}`);
    button.onclick = () => {
      this.jump(step);
      this.open();
    };
    return button;
  }

  tree(node, sources, level) {
    const place = node.file && `${node.file}:${node.line}`;
    const notes = [];
    if (place) notes.push(Object.assign(html("small", "", place.split(/[\\/]/).at(-1)), { title: place }));
    if (Number.isInteger(node.step)) notes.push(html("small", "", ...(node.step ? ["asserted at ", this.link(node.step)] : ["asserted before step 1"])));
    if (node.folded ?? node.note) notes.push(html("small", "", node.folded ?? node.note));
    const goal = html("span", "goal", html("code", node.failures && !node.note?.startsWith("holds") ? "failed" : "", node.goal), ...notes);
    const children = node.children ?? node.failures;
    const row = html(children.length ? "summary" : "div", "row", goal, ...(sources[place] ? [html("pre", "", sources[place])] : []));
    row.onmouseenter = row.onfocus = () => this.point(node.goal);
    row.onmouseleave = row.onblur = () => this.point();
    if (!children.length) return row;
    const details = html("details", "", row);
    const fill = () => details.children.length === 1 && details.append(...children.map((child) => this.tree(child, sources, level + 1)));
    details.ontoggle = fill;
    details.open = node.chose || level <= (this.goal ? WhyPanel.OPEN_LEVELS : 1) || Boolean(node.failures);
    if (details.open) fill();
    return details;
  }
}
