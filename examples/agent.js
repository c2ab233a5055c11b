// Play it with: wumpus run "cmd:node agent.js"
// This agent walks along the bottom row while that is safe, takes any gold on its way, and goes home.
const lines = require("readline").createInterface({ input: process.stdin });

let squaresFromHome, plan;

function decide(percepts) {
  if (plan.length > 0) return plan.shift();
  if (percepts.includes("bump")) squaresFromHome -= 1;
  if (percepts.length === 0) {
    squaresFromHome += 1;
    return "forward";
  }
  console.error(`I noticed ${percepts.join(" and ")}, so I am going home.`);
  if (percepts.includes("glitter")) plan.push("take");
  if (squaresFromHome > 0) plan.push("left", "left", ...Array(squaresFromHome).fill("forward"));
  plan.push("climb");
  return plan.shift();
}

lines.on("line", (line) => {
  const message = JSON.parse(line);
  if (message.event === "reset") [squaresFromHome, plan] = [0, []];
  if (message.event === "step") console.log(decide(message.percepts));
});
