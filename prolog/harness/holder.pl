:- module(wumpus_holder,
          [ holder_actions/1,           % -Words
            holder_percepts/2,          % +Percepts, -Answers
            supply_holder_helpers/0
          ]).

/** <module> Agents written for Larry Holder's Prolog simulator

They define init_agent/0 and run_agent([Stench, Breeze, Glitter, Bump, Scream], Action).
*/

:- set_module(base(system)).

%!  holder_actions(-Words) is det.
%
%   Their words for forward, left, right, take, fire and climb.
holder_actions([goforward, turnleft, turnright, grab, shoot, climb]).

%!  holder_percepts(+Percepts, -Answers) is det.
holder_percepts(Percepts, Answers) :-
    maplist(answer(Percepts), [stench, breeze, glitter, bump, scream], Answers).

answer(Percepts, Percept, Answer) :-
    (   memberchk(Percept, Percepts) -> Answer = yes ; Answer = no ).

%!  supply_holder_helpers is det.
%
%   Define what the simulator would have defined, unless the agent has its own.
supply_holder_helpers :-
    supply(display_world/0, [display_world]),
    (   wumpus_survey:clause_with(random2(_, _), _)
    ->  supply(random2/2, [(random2(Max, Value) :- Value is random(Max))])
    ;   true                    % an agent without random numbers can be scored faster
    ).

supply(Indicator, Clauses) :-
    (   current_predicate(user:Indicator)
    ->  true
    ;   forall(member(Clause, Clauses), assertz(user:Clause)),
        compile_predicates([user:Indicator])
    ).

:- multifile user:prolog_load_file/2.

% The simulator's utils.pl is often not handed in.
user:prolog_load_file(_:File, _) :-
    ( File == utils ; File == 'utils.pl' ; File == "utils.pl" ),
    \+ exists_source(File),
    prolog_load_context(source, Source),
    read_file_to_string(Source, Text, [encoding(octet)]),
    sub_string(Text, _, _, _, "run_agent"),
    !.
