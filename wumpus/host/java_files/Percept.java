package org.projog.wumpus.model;

/** Stands in for the percepts of the Java original. */
public enum Percept { STENCH, BREEZE, GLITTER, BUMP, SCREAM }
