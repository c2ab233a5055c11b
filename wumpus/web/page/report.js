// The games in which the agents differ most, side by side on one timeline.

function showContrasts(contrasts) {
  let views = [];
  const transport = new Transport((step) => views.forEach((show) => show(step)));

  function view(film) {
    const [root, score, banner] = [svg("svg", { class: "board", role: "img", "aria-label": "The cave" }), html("span"), html("p")];
    const board = new CaveBoard(root, film.cells);
    byId("games").append(html("figure", "", html("figcaption", "", html("b", "", film.agent), score), root, banner));
    return (wanted) => {
      const step = Math.min(wanted, film.frames.length - 1);
      const frame = film.frames[step];
      board.show(film, step);
      score.textContent = `step ${step}, score ${frame.score}`;
      if (!showRemark(banner, film, step)) banner.append(html("b", "", frame.action ?? "start"), "\n", frame.output?.trim() ?? "");
    };
  }

  const tabs = contrasts.map(([name, films]) => {
    const tab = html("button", "", name);
    tab.onclick = () => {
      for (const each of tabs) each.ariaPressed = each === tab;
      byId("games").replaceChildren();
      views = films.map(view);
      const last = Math.max(...films.map((film) => film.frames.length - 1));
      transport.load(last, last);
    };
    return tab;
  });
  byId("worlds").append(...tabs);
  tabs[0].click();
  const { Home, End, ...keys } = transport.keys; // those two scroll the page
  onKeys(() => keys);
}
