:- module(wumpus_explorer,
          [ visited/1, breeze/1, stench/1, adjacent/2,
            reset_agent_state/0,
            process/2                   % +Percepts, -Action
          ]).

/** <module> All of an agent but its rules

A file that loads this library defines safe/1, and is then a whole agent. It walks to the closest square that safe/1
accepts, takes the gold, and goes home. It never shoots, and this library deduces nothing for it.
*/

:- use_module(noticed).
:- use_module(plan).
:- use_module(routes).

%!  reset_agent_state is det.
reset_agent_state :-
    abolish_all_tables,
    new_game.

%!  process(+Percepts, -Action) is det.
process(Percepts, Action) :-
    follow_plan(choose, Percepts, Action).

%!  choose(-Actions, -Reason) is multi.
%
%   What to do next, best first. The chosen square is asked about again, so that a proof of the move shows its rules.
choose([take], glitter) :-
    at(Here),
    glitter(Here).
choose(Actions, has_gold) :-
    has_gold,
    way_out(Actions).
choose(Actions, enter(Square, 'safe/1 accepts it.')) :-
    abolish_all_tables,                 % a tabled rule may hold answers from before the last percepts
    rules_module(Rules),
    way_to_closest(accepted(Rules), Square, Actions),
    Rules:safe(Square).
choose(Actions, nothing_safe) :-
    way_out(Actions).

accepted(Rules, Square) :-
    square(Square),
    \+ wall(Square),
    Rules:safe(Square).

%!  rules_module(-Module) is semidet.
%
%   Module has loaded this library. If several have, it is the first of them that has a safe/1.
rules_module(Module) :-
    (   importer(Importer), current_predicate(Importer:safe/1) -> Module = Importer ; once(importer(Module)) ).

importer(Module) :-
    module_property(wumpus_explorer, file(File)),
    source_file_property(File, load_context(Module, _, _)).
