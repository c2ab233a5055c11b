reset_agent_state.
process(Percepts, take) :- memberchk(glitter, Percepts), writeln(mine).
process([], forward).
process([bump], climb).
