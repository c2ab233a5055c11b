package org.projog.wumpus.model;

/** Stands in for the actions of the Java original. */
public enum Action { FORWARD, LEFT, RIGHT, TAKE, FIRE, CLIMB }
