:- module(wumpus_explorer,
          [ visited/1, breeze/1, stench/1, adjacent/2,
            visited/2, breeze/2, stench/2, adjacent/4,
            reset_agent_state/0,
            process/2                   % +Percepts, -Action
          ]).

/** <module> The parts of an agent other than its rules for safe squares

A file that loads this library needs to define only safe/1 to be a whole agent. The agent walks to the closest unvisited
square that safe/1 accepts, and takes each gold that it finds. It goes home when it has them all, or when no such square
is left. It never shoots. This library deduces nothing: all the reasoning is in the file's own rules.

A square may be one argument, [X, Y], or two. So the file may define safe/2 instead.
*/

:- use_module(noticed).
:- use_module(percepts, [forget/0, step_towards/2]).       % for `wumpus verify`, which sets up situations
:- use_module(plan).
:- use_module(routes).

% These are dynamic, so that a file may assert or retract them as if they were its own.
:- dynamic visited/2, breeze/2, stench/2.

visited(X, Y) :- visited([X, Y]).
breeze(X, Y) :- breeze([X, Y]).
stench(X, Y) :- stench([X, Y]).

adjacent(X, Y, NextX, NextY) :- adjacent([X, Y], [NextX, NextY]).

%!  reset_agent_state is det.
reset_agent_state :-
    abolish_all_tables,
    new_game.

%!  process(+Percepts, -Action) is det.
process(Percepts, Action) :-
    follow_plan(choose, Percepts, Action).

%!  choose(-Actions, -Reason) is multi.
%
%   Actions is the next plan, and the clauses are in order of preference. The third clause calls safe/1 once more for
%   the chosen square, so that the proof of the move shows the rules that made the square safe.
choose([take], glitter) :-
    at(Here),
    glitter(Here).
choose(Actions, has_gold) :-
    has_all_golds,
    way_out(Actions).
choose(Actions, enter(Square, Reason)) :-
    abolish_all_tables,                 % a tabled rule may hold answers from before the last percepts
    safe_goal(Square, Goal, Reason),
    way_to_closest(accepted(Square-Goal), Closest, Actions),
    Square = Closest,
    call(Goal).
choose(Actions, nothing_safe) :-
    way_out(Actions).

accepted(Wanted-Goal, Square) :-
    square(Square),
    \+ wall(Square),
    \+ \+ ( Wanted = Square, call(Goal) ).

safe_goal([X, Y], Rules:Goal, Reason) :-
    rules_module(Rules),
    (   current_predicate(Rules:safe/1)
    ->  Goal = safe([X, Y]), Reason = 'safe/1 accepts it.'
    ;   Goal = safe(X, Y), Reason = 'safe/2 accepts it.'
    ).

%!  frontier_goal(-Goal) is nondet.
%
%   Goal asks whether a frontier square is safe. `wumpus why` shows where each such goal fails.
:- public frontier_goal/1.

frontier_goal(Goal) :-
    setof(Square, Known^( visited(Known), adjacent(Known, Square), \+ visited(Square), \+ wall(Square) ), Squares),
    member(Square, Squares),
    safe_goal(Square, Goal, _).

%!  rules_module(-Module) is semidet.
%
%   Module is the module that loaded this library. If several did, it is the first of them that defines `safe`.
rules_module(Module) :-
    (   importer(Importer), current_predicate(Importer:safe/_) -> Module = Importer ; once(importer(Module)) ).

importer(Module) :-
    module_property(wumpus_explorer, file(File)),
    source_file_property(File, load_context(Module, _, _)).
