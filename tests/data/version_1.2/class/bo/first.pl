reset_agent_state.
process(_, climb).
