reset_agent_state.
process(Percepts, take) :- memberchk(glitter, Percepts).
process(_, climb).
