// The buttons, timeline and keys that move through a replay.

// Calls the handler for a key, unless the key is meant for a field, a focused button or the browser.
function onKeys(handlersNow) {
  document.addEventListener("keydown", (event) => {
    const inField = event.target.matches("select, input:not([type=range], [type=checkbox])");
    const activates = event.key === " " && event.target.matches("button:enabled, [type=checkbox]");
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || inField || activates) return;
    const handler = handlersNow()?.[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!handler) return;
    event.preventDefault();
    handler();
  });
}

// After a click with the mouse, or Enter in a field, the keys belong to the game again.
document.addEventListener("click", (event) => event.detail && event.target.closest("button, [type=checkbox]")?.blur());
let byPointer = false;
for (const type of ["pointerdown", "keydown"]) document.addEventListener(type, () => (byPointer = type === "pointerdown"), true);
document.addEventListener("change", ({ target }) => target.matches("select") && byPointer && target.blur());
document.addEventListener("keydown", ({ key, target }) => key === "Enter" && target.matches("input:not(#goal), select") && target.blur());

class Transport {
  constructor(show) {
    this.show = show;
    this.step = this.last = 0;
    this.playing = null;
    this.isLoaded = this.playsOnLoad = false;
    this.onReset = () => this.jump(0);
    this.keys = {
      " ": () => (this.playing ? this.stop() : this.play()),
      ArrowLeft: () => this.jump(this.step - 1),
      ArrowRight: () => this.jump(this.step + 1),
      Home: () => this.jump(0),
      End: () => this.jump(this.last),
      r: () => this.onReset(),
      "+": () => this.changeSpeed(1),
      "-": () => this.changeSpeed(-1),
    };
    byId("reset").onclick = this.keys.r;
    byId("back").onclick = this.keys.ArrowLeft;
    byId("step").onclick = this.keys.ArrowRight;
    byId("play").onclick = () => this.play();
    byId("stop").onclick = () => this.stop();
    byId("timeline").oninput = (event) => this.jump(Number(event.target.value));
  }

  // `flagged` has the steps with a mistake.
  load(last, step, flagged = []) {
    this.last = byId("timeline").max = last;
    byId("flags").replaceChildren(...flagged.map((at) => {
      const flag = html("button");
      flag.title = flag.ariaLabel = `Go to the mistake at step ${at}`;
      flag.style.left = `${(100 * at) / Math.max(1, last)}%`;
      flag.onclick = () => this.jump(at);
      return flag;
    }));
    const plays = this.playsOnLoad;
    this.isLoaded = true;
    this.jump(step);
    if (plays) this.play();
  }

  // Until the next `load`, the controls do nothing, except that a press of Play takes effect after that load.
  unload() {
    this.isLoaded = byId("play").disabled = false;
    this.stop();
  }

  jump(step) {
    this.playing = null;
    this.playsOnLoad = false;
    if (this.isLoaded) this.seek(step);
  }

  seek(wanted) {
    const step = Math.max(0, Math.min(this.last, wanted));
    const glides = Math.abs(step - this.step) === 1 && !(this.playing && byId("speed").value > 10);
    document.body.style.setProperty("--pace", glides ? "0.1s" : "0s");
    this.step = byId("timeline").value = step;
    if (step === this.last) this.playing = null;
    byId("back").disabled = step === 0;
    byId("step").disabled = step === this.last;
    byId("play").disabled = Boolean(this.playing);
    byId("stop").disabled = !this.playing;
    this.show(step);
  }

  play() {
    this.playsOnLoad = !this.isLoaded;
    if (this.playsOnLoad) return;
    if (this.step === this.last) this.seek(0);
    const run = (this.playing = { then: null, due: 1 });
    const tick = (now) => {
      if (this.playing !== run) return;
      run.due += (Math.min(1000, now - (run.then ?? now)) / 1000) * byId("speed").value;
      run.then = now;
      if (run.due >= 1) this.seek(this.step + Math.floor(run.due));
      run.due %= 1;
      requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }

  stop() {
    this.jump(this.step);
  }

  changeSpeed(by) {
    const speed = byId("speed");
    speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by));
  }
}

// Says in a banner how the game ended, and what the judge says about this step. Returns false if there is nothing to
// say. When a review is shown, a remark that finds no mistake is left out, because the review is more exact.
function showRemark(banner, replay, step, isReviewed = false) {
  const { golds, wumpuses } = replay.counts;
  const endings = {
    won: `Won: out with ${golds > 1 ? `${replay.frames[step].golds} of ${golds} golds` : "the gold"}`,
    left: `Left without ${golds > 1 ? "any" : "the"} gold`, fell: "Fell into a pit", eaten: `Eaten by ${wumpuses > 1 ? "a" : "the"} wumpus`,
    stalled: "Stalled", illegal: "Illegal action", timeout: "Timed out", crashed: "Crashed",
  };
  const isOver = Boolean(replay.outcome) && step === replay.frames.length - 1;
  const at = isOver ? replay.frames.findLastIndex((frame) => frame.remark) : step;
  const found = replay.frames[at]?.remark;
  const remark = found?.kind || !isReviewed ? found : null;
  const title = isOver ? `${endings[replay.outcome]}. Score ${replay.score}. ` : remark ? "A mistake. " : "";
  const words = !remark ? "" : remark.kind === "fault" ? remark.text : `${remark.text[0].toUpperCase()}${remark.text.slice(1)}.`;
  banner.replaceChildren(html("b", "", title), remark && at !== step ? `At step ${at}: ${remark.text}.` : words);
  banner.className = `banner ${remark?.kind ? "bad" : !isOver ? "" : replay.outcome === "won" ? "good" : "warn"}`;
  return Boolean(title);
}

function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight;
}
