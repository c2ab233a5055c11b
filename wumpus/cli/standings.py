"""The results of `eval` and `compare`, for people and as JSON."""

from dataclasses import asdict, fields

from wumpus.cli.options import Setting
from wumpus.cli.tables import print_table
from wumpus.cli.terminal import briefly, one_line, say, say_json, say_whole
from wumpus.evaluation.results import Evaluation
from wumpus.evaluation.run import Run
from wumpus.evaluation.verdicts import optimum_in_words, verdicts

_FEW_AGENTS = 8  # a longer list gets shorter notes


class Standings:
    """The results of a run that has ended or was cut short."""

    def __init__(self, run: Run, setting: Setting) -> None:
        self.result = run.comparison()
        self.heading = run.heading()
        self.verdicts = verdicts(self.result, bool(run.game_list.worlds))
        self._game_list, self._partial = run.game_list, run.is_partial
        self._leader = self.result.agents[0]
        faults = run.first_faults()
        self._commands = {s.name: setting.command(s, faults[s.name]) for s in run.sources if s.name in faults}

    def say(self) -> None:
        say(self.heading + "\n", bold=True)
        print_table(self.result.agents)
        if self._game_list.worlds and self._leader.games:
            say("\nEach mean is the score on these worlds only. The interval estimates the mean on similar worlds.")
        if on_optimum := optimum_in_words(self.result):
            say(f"\n{on_optimum}")
        for each in self.result.agents:
            if each.error:
                self._say_error(each.agent, each.error)
            for warning in [] if each.repeatable else each.warnings:
                say(f"\n{one_line(each.agent)}: {warning}", "yellow")
        if self.verdicts:
            say("\n" + "\n".join(self.verdicts))

    def say_json(self, alone: bool) -> None:
        seed = None if self._leader.exact else self._game_list.seed
        common = {"rules": self._game_list.rules.name, "seed": seed, "partial": self._partial}
        agents = list(map(self._form, self.result.agents))
        if alone:
            say_json(agents[0] | common)
        else:
            say_json({"agents": agents, "pairs": list(map(asdict, self.result.pairs)), **common})

    def _say_error(self, agent: str, error: str) -> None:
        error = error if error.startswith(agent) else f"{agent}: {error}"
        many = len(self.result.agents) > _FEW_AGENTS
        say(briefly(error, 300) if many else f"\n{error}", "red")
        if self._commands.get(agent):
            say_whole(f"{'  ' if many else ''}See it again: {self._commands[agent]}")

    def _form(self, evaluation: Evaluation) -> dict[str, object]:
        values = {field.name: getattr(evaluation, field.name) for field in fields(evaluation) if field.name != "scores"}
        return values | {"command": self._commands.get(evaluation.agent)}
