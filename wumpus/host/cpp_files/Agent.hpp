// Stands in for the base class of UC Irvine's shell.
#pragma once

class Agent {
public:
    enum Action { TURN_LEFT, TURN_RIGHT, FORWARD, SHOOT, GRAB, CLIMB };

    virtual Action getAction(bool stench, bool breeze, bool glitter, bool bump, bool scream) = 0;
};
