// Sending requests to the server, and showing the user any errors and long waits.

function notify(text = "", tone = "warn") {
  Object.assign(byId("notice"), { hidden: !text, textContent: text, className: `banner ${tone}` });
}

async function post(route, body) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json", "X-Token": new URLSearchParams(location.search).get("token") ?? "" };
  try {
    return await (await fetch(`/_/${route}`, { method: "POST", headers, body: isFile ? body : JSON.stringify(body) })).json();
  } catch {
    return { error: "The server does not answer. Is `wumpus ui` still running?" };
  }
}

let newestRequest = null;

// The server's answer, or null if a newer request has been made. An error is shown, and so is a long wait.
async function ask(route, body) {
  const mine = (newestRequest = { since: Date.now() });
  const showWait = () => {
    if (mine !== newestRequest) return;
    const seconds = Math.round((Date.now() - mine.since) / 1000);
    const isSolving = route === "watch" && body.agent === "optimal";
    byId("waiting").replaceChildren(...(isSolving ? [html("progress"), ` ${SOLVING} ${seconds} s so far.`] : [`Still working, after ${seconds} s…`]));
    byId("waiting").hidden = false;
  };
  const timer = setInterval(showWait, 1000);
  document.body.ariaBusy = true;
  const answer = await post(route, body);
  clearInterval(timer);
  if (mine !== newestRequest) return null;
  document.body.ariaBusy = false;
  byId("waiting").hidden = true;
  notify(answer.error ?? answer.warnings?.join("\n"), answer.error ? "bad" : "warn");
  return answer;
}

const answersIn = (frames) => frames.slice(1).map((frame) => frame.action ?? "").join("\n");

// Proofs and reviews are requested for the game that was played, even if the pickers have changed since.
function explainer(game, { frames, asking }) {
  return (step, goal) => post("why", { ...game, goal, version: asking.version, answers: step ? answersIn(frames.slice(0, step + 1)) : undefined });
}

function reviewer(game, { frames, outcome }) {
  return () => post("review", { ...game, outcome: outcome ?? "", answers: answersIn(frames) });
}
