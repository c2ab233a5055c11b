// The situations in which a claim was wrong or missed, each drawn over a cave that fits it.

function showSituations(situations) {
  document.querySelectorAll(".situation .board").forEach((root, index) => {
    const { map, corner, square, visited, breeze, stench } = situations[index];
    const { squares } = new CaveBoard(root, map.map((row) => row.split(" ")), corner);
    const shade = () => svg("rect", { class: "visited", x: -47, y: -47, width: 94, height: 94, rx: 6 });
    squares.prepend(...visited.map(([x, y]) => onSquare(x, y, shade())));
    squares.append(
      ...breeze.map(([x, y]) => onSquare(x, y, icon("breeze", 36, -27, -27))),
      ...stench.map(([x, y]) => onSquare(x, y, icon("stench", 36, 27, -27))),
      onSquare(...square, svg("circle", { class: "ring", r: 46 })),
    );
  });
}
