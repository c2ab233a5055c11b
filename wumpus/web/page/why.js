// The "Why?" panel: the proof of the step on show, or of a query, as a tree that unfolds beside its source.

class WhyPanel {
  static OPEN_LEVELS = 2; // of a query. Of a decision, the way to the action is open.

  // `explain(step, goal)` gives { replies, sources } with one reply, or { error }.
  constructor(explain, jump) {
    Object.assign(this, { explain, jump, step: 0, goal: undefined, newest: 0 });
    byId("why-close").onclick = () => this.close();
    byId("query").onsubmit = (event) => {
      event.preventDefault();
      this.open(byId("goal").value.trim() || undefined);
    };
  }

  get isOpen() {
    return !byId("why").hidden;
  }

  open(goal) {
    this.goal = goal;
    byId("goal").value = goal ?? "";
    byId("why").hidden = false;
    this.refresh();
  }

  close() {
    byId("why").hidden = true;
  }

  // Each answer takes the server a moment, so it is asked only once the steps have come to rest.
  show(step) {
    this.step = step;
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
    byId("why-title").textContent = this.goal ? `Just after step ${this.step}` : `Why step ${this.step}?`;
    byId("why-tree").replaceChildren(html("p", "", text));
  }

  async refresh() {
    const mine = this.cancel();
    if (!this.step) return this.say("The agent has decided nothing yet. Take a step first.");
    this.say("Working it out…");
    const { error, replies, sources } = await this.explain(this.step, this.goal);
    if (mine !== this.newest) return;
    if (error) return this.say(error);
    const [{ answers, failures, note, plan_step: planStep }] = replies;
    const parts = [];
    if (planStep) parts.push(html("p", "", "This move only follows a plan that was stored at ", this.link(planStep), "."));
    if (!answers.length && (failures.length || !note)) parts.push(html("p", "", failures.length ? "No answer. It gave up at:" : "No answer: no fact or clause fits."));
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
    const row = [goal, ...(sources[place] ? [html("pre", "", sources[place])] : [])];
    const children = node.children ?? node.failures;
    if (!children.length) return html("div", "row leaf", ...row);
    const details = html("details", "", html("summary", "row", ...row));
    const fill = () => details.children.length === 1 && details.append(...children.map((child) => this.tree(child, sources, level + 1)));
    details.ontoggle = fill;
    details.open = node.chose || level <= (this.goal ? WhyPanel.OPEN_LEVELS : 1) || Boolean(node.failures);
    if (details.open) fill();
    return details;
  }
}
