// The games of a feedback page. Each is drawn as it ended, and the one set of controls moves to the game that is replayed.

function showGames(replays) {
  let showStep = () => {};
  const transport = new Transport((step) => showStep(step));

  document.querySelectorAll(".game").forEach((game, index) => {
    const replay = replays[index];
    const last = replay.frames.length - 1;
    const [root, caption, banner, button] = [".board", "figcaption", ".step", ".replay"].map((part) => game.querySelector(part));
    const board = new CaveBoard(root, replay.cells, replay.box);
    // The message beside the cave already gives the judge's remark.
    const withoutRemarks = { ...replay, frames: replay.frames.map(({ remark, ...frame }) => frame) };

    function show(step) {
      const frame = replay.frames[step];
      board.show(replay, step);
      caption.textContent = `step ${step}, score ${frame.score}`;
      if (!showRemark(banner, withoutRemarks, step)) banner.append(html("b", "", frame.action ?? "start"));
      banner.append("\n", frame.output?.trim() ?? "");
    }

    function takeControls(step) {
      button.after(byId("transport"));
      showStep = show;
      transport.load(last, step);
    }

    button.onclick = () => {
      takeControls(0);
      byId("play").click();
    };
    show(last);
    if (index === 0) takeControls(last);
  });
  const { Home, End, ...keys } = transport.keys; // Home and End are left to scroll the page
  onKeys(() => (isInView(byId("play")) ? keys : null));
}
