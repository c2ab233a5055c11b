// The games in which the agents differ most, side by side on one timeline.

function showExamples(examples) {
  let views = [];
  const transport = new Transport((step) => views.forEach((show) => show(step)));

  function view(replay) {
    const [root, score, banner] = [svg("svg", { class: "board", role: "img", "aria-label": "The cave" }), html("span"), html("p")];
    const board = new CaveBoard(root, replay.cells, replay.box);
    byId("games").append(html("figure", "", html("figcaption", "", html("b", "", replay.agent), score), root, banner));
    return (wanted) => {
      const step = Math.min(wanted, replay.frames.length - 1);
      const frame = replay.frames[step];
      board.show(replay, step);
      score.textContent = `step ${step}, score ${frame.score}`;
      if (!showRemark(banner, replay, step)) banner.append(html("b", "", frame.action ?? "start"), "\n", frame.output?.trim() ?? "");
    };
  }

  const tabs = examples.map(([name, replays, notes]) => {
    const tab = html("button", "", name);
    tab.onclick = () => {
      for (const each of tabs) each.ariaPressed = each === tab;
      byId("games").replaceChildren();
      views = replays.map(view);
      byId("games").append(...notes.map((note) => html("figure", "", html("p", "banner warn", note))));
      const last = Math.max(0, ...replays.map((replay) => replay.frames.length - 1));
      transport.load(last, last);
    };
    return tab;
  });
  byId("worlds").append(...tabs);
  tabs[0].click();
  const { Home, End, ...keys } = transport.keys; // Home and End are left to scroll the page
  onKeys(() => (isInView(byId("play")) && !document.activeElement.matches("summary") ? keys : null));
}
