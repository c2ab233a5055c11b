// A Prolog agent's knowledge base, rebuilt for any step from the changes that the frames carry.

class Facts {
  static SHOWN = 40; // the most facts that are shown of one predicate; the filter finds the rest

  constructor(frames) {
    this.frames = frames;
    this.step = -1;
    this.groups = new Map(); // for each predicate, how often each of its facts is stored
    for (const frame of frames) for (const fact of (frame.added ?? []).toSorted()) this.groupOf(fact);
  }

  groupOf(fact) {
    const name = fact.split("(", 1)[0];
    if (!this.groups.has(name)) this.groups.set(name, new Map());
    return this.groups.get(name);
  }

  count(facts, by) {
    for (const fact of facts ?? []) {
      const group = this.groupOf(fact);
      const times = (group.get(fact) ?? 0) + by;
      if (times) group.set(fact, times);
      else group.delete(fact);
    }
  }

  seek(step) {
    while (this.step !== step) {
      const by = Math.sign(step - this.step);
      const frame = this.frames[by > 0 ? this.step + 1 : this.step];
      this.count(frame.added, by);
      this.count(frame.removed, -by);
      this.step += by;
    }
  }

  show(root, step, filter) {
    this.seek(step);
    const { added, removed } = this.frames[step];
    if (!added) return root.replaceChildren(html("p", "", "The facts of this step were not kept."));
    const plain = (text) => text.replaceAll(" ", "").toLowerCase();
    const wanted = (fact) => plain(fact).includes(plain(filter));
    const isNew = new Set(step ? added : []);
    const [changed, others] = [[], []];
    for (const [name, group] of this.groups) {
      const held = [...group.keys()].filter(wanted);
      const gone = removed.filter((fact) => fact.split("(", 1)[0] === name && wanted(fact));
      const facts = [
        ...held.filter((fact) => isNew.has(fact)).map((fact) => [fact, "added"]),
        ...gone.map((fact) => [fact, "removed"]),
        ...held.filter((fact) => !isNew.has(fact)).map((fact) => [fact, ""]),
      ];
      const chips = facts.slice(0, Facts.SHOWN).map(([fact, change]) =>
        html("code", change, group.get(fact) > 1 ? `${fact} ×${group.get(fact)}` : fact));
      if (facts.length > Facts.SHOWN) chips.push(html("small", "", `and ${facts.length - Facts.SHOWN} more`));
      if (chips.length) (facts[0][1] ? changed : others).push(html("div", "", ...chips));
    }
    changed.sort((a, b) => a.textContent.length - b.textContent.length); // shortest first, or a long plan would hide the rest
    const rows = [...changed, ...others];
    root.replaceChildren(...(rows.length ? rows : [html("p", "", plain(filter) ? "No fact matches the filter." : "No dynamic facts.")]));
    if (changed.length) root.scrollTop = 0;
  }
}
