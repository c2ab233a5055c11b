package org.projog.wumpus;

import java.io.PrintStream;
import java.util.Set;
import org.projog.wumpus.model.Action;
import org.projog.wumpus.model.Percept;

/** Stands in for the interface of the Java original. */
public interface GameController {
    void setOut(PrintStream out);

    void reset();

    Action process(Set<Percept> percepts);
}
