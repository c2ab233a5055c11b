// The functions through which the driver calls the agent. The build includes the agent's own file before this file.

static Agent* wumpus_agent;

// The last game's agent is not deleted, so that its destructor cannot spoil this game.
void wumpus_new_agent() { wumpus_agent = new MyAI(); }

const char* wumpus_action(const bool* wumpus_flags) {
    switch (wumpus_agent->getAction(
        wumpus_flags[0], wumpus_flags[1], wumpus_flags[2], wumpus_flags[3], wumpus_flags[4])) {
        case Agent::TURN_LEFT: return "left";
        case Agent::TURN_RIGHT: return "right";
        case Agent::FORWARD: return "forward";
        case Agent::SHOOT: return "fire";
        case Agent::GRAB: return "take";
        case Agent::CLIMB: return "climb";
        default: return "";
    }
}
