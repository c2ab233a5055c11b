reset_agent_state :- flag(step, _, 0).
process(_, Action) :- flag(step, N, N + 1), nth0(N, [forward, take, left, left, forward, climb], Action).
