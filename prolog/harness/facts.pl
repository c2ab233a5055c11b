:- module(wumpus_facts,
          [ dynamic_predicates/1,       % -Predicates
            stored/2,                   % +Module:Head, -Clause
            other_store/1,              % -Store
            collect_erased_clauses/0
          ]).

/** <module> What the agent has stored: its dynamic facts, global variables, flags and records
*/

:- set_module(base(system)).

:- use_module(introspection).

%!  dynamic_predicates(-Predicates) is det.
dynamic_predicates(Predicates) :-
    findall(Module:Head,
            ( agent_module(Module),
              '$c_current_predicate'(_, Module:Head),
              '$get_predicate_attribute'(Module:Head, dynamic, 1),      % predicate_property/2 takes several times as long
              is_agents(Module:Head) ),
            Predicates).

%!  stored(+Predicate, -Clause) is nondet.
%
%   Clause is a clause of Predicate, in the form that assertz/1 takes.
stored(Module:Head, Clause) :-
    clause(Module:Head, Body),
    (   Body == true -> Clause = Module:Head ; Clause = Module:(Head :- Body) ).

%!  other_store(-Store) is nondet.
%
%   Store is the goal that reads one of the agent's global variables, flags or records.
other_store(nb_getval(Key, Value)) :- nb_current(Key, Value), agent_key(Key).
other_store(flag(Key, Value)) :- current_flag(Key), agent_key(Key), flag(Key, Value, Value), Value \== 0.
other_store(recorded(Key, Value)) :- recorded(Key, Value), agent_key(Key).

:- dynamic new_generation/0.

%!  collect_erased_clauses is det.
%
%   Call this after emptying predicates, and before filling them again. Unless a predicate is collected while it is
%   wholly empty, SWI-Prolog 9.0's index on a list such as [X, Y] gets slower with every refill. The collector spares
%   the clauses that were erased last, so another change to the database must come first.
collect_erased_clauses :-
    assertz(new_generation),
    retractall(new_generation),
    garbage_collect_clauses.

agent_key(Key) :-
    \+ ( atom(Key), ( sub_atom(Key, 0, _, _, '$') ; sub_atom(Key, 0, _, _, prolog_) ), \+ sub_atom(Key, 0, _, _, '$gs_') ).
