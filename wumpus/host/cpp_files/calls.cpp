// The functions through which the driver calls the agent. The build includes the agent's own file before this file.

static Agent* wumpus_agent;

// The last game's agent is not deleted, so that its destructor cannot spoil this game.
void wumpus_new_agent() { wumpus_agent = new MyAI(); }

const char* wumpus_action(const bool* wumpus_flags) {
    switch (wumpus_agent->getAction(
        wumpus_flags[0], wumpus_flags[1], wumpus_flags[2], wumpus_flags[3], wumpus_flags[4])) {
        case Agent::TURN_LEFT: return "TURN_LEFT";
        case Agent::TURN_RIGHT: return "TURN_RIGHT";
        case Agent::FORWARD: return "FORWARD";
        case Agent::SHOOT: return "SHOOT";
        case Agent::GRAB: return "GRAB";
        case Agent::CLIMB: return "CLIMB";
        default: return "null";
    }
}
