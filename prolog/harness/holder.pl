:- module(wumpus_holder,
          [ holder_action/2,            % +Action, -Word
            holder_percepts/2,          % +Percepts, -Answers
            expect_holder_agent/1,      % +Outline
            simulators_own/1,           % +Indicator
            supply_holder_helpers/0
          ]).

/** <module> Agents written for Larry Holder's Prolog simulator

Such agents define init_agent/0 and run_agent([Stench, Breeze, Glitter, Bump, Scream], Action).
*/

:- set_module(base(system)).

:- dynamic expected/0.

%!  holder_action(+Action, -Word) is det.
holder_action(Action, Word) :-
    (   memberchk(Action-Other, [forward-goforward, left-turnleft, right-turnright, take-grab, fire-shoot])
    ->  Word = Other
    ;   Word = Action
    ).

%!  holder_percepts(+Percepts, -Answers) is det.
holder_percepts(Percepts, Answers) :-
    maplist(answer(Percepts), [stench, breeze, glitter, bump, scream], Answers).

answer(Percepts, Percept, Answer) :-
    (   memberchk(Percept, Percepts) -> Answer = yes ; Answer = no ).

%!  expect_holder_agent(+Outline) is det.
%
%   Call this before a file loads. If the file is an agent for Holder's simulator, make that simulator's helper
%   predicates available, since the file may use them from its first line.
expect_holder_agent(Outline) :-
    (   memberchk([_, defines, 'run_agent/2'], Outline)
    ->  assertz(expected),
        set_module(holder_utils:base(system)),
        add_import_module(user, holder_utils, end)
    ;   true
    ).

%!  supply_holder_helpers is det.
%
%   Put the helper predicates that the agent may need into the module holder_utils. Holder's simulator would have loaded
%   them from its utils.pl.
supply_holder_helpers :-
    (   exists_source(utils, Utils), \+ source_file(Utils)
    ->  catch(load_files(holder_utils:Utils, []), _, true)
    ;   true
    ),
    (   current_predicate(user:display_world/0)
    ->  % Holder's own display_world/0 was handed in with the agent. It has no world to show, so its errors are ignored.
        wrap_predicate(user:display_world, wumpus, Display, ignore(catch(Display, _, true)))
    ;   supply(display_world/0)
    ),
    (   wumpus_introspection:mentions(random2) -> supply(random2/2) ; true ).

supply(Indicator) :-
    helper(Indicator, Clause),
    (   current_predicate(holder_utils:Indicator)
    ->  true
    ;   assertz(holder_utils:Clause),
        compile_predicates([holder_utils:Indicator])
    ).

helper(display_world/0, display_world).
helper(random2/2, (random2(Max, Value) :- Value is random(Max))).

%!  simulators_own(+Indicator) is semidet.
%
%   The agent was written for Holder's simulator, and Indicator is one of that simulator's predicates for the world.
simulators_own(Indicator) :-
    expected,
    memberchk(Indicator, [ agent_location/2, agent_orientation/1, agent_gold/1, agent_arrows/1, agent_health/1,
                           agent_in_cave/1, agent_score/1, gold/2, pit/2, wumpus_location/2, wumpus_health/1,
                           wumpus_world_extent/1, execute/2 ]).

:- multifile user:exception/3, user:prolog_load_file/2, user:term_expansion/2.
:- dynamic user:term_expansion/2.

user:exception(undefined_predicate, Missing, retry) :-
    expected,
    strip_module(Missing, _, Indicator),
    supply(Indicator).

% Students often do not hand in the simulator's utils.pl, so a request to load a missing utils.pl is ignored.
user:prolog_load_file(_:File, _) :- is_missing_utils(File).
user:term_expansion((:- include(File)), []) :- is_missing_utils(File).

is_missing_utils(File) :-
    expected,
    atomic(File),
    file_base_name(File, Name),
    file_name_extension(utils, _, Name),
    \+ exists_source(File).
