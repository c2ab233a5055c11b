:- module(wumpus_saving,
          [ prepare_saving/0,
            saving_is_complete/0,
            save/1,                     % +Slot
            restore/1                   % +Slot
          ]).

/** <module> Saving and restoring the agent's facts in the middle of a game

An exact run uses this to play the common start of many games only once.
*/

:- set_module(base(system)).

:- use_module(facts).
:- use_module(introspection).

:- dynamic
    saved_predicate/1,          % saved_predicate(Module:Head)
    saved/2.                    % saved(Slot, Clauses)

%!  prepare_saving is semidet.
%
%   Fails if the agent's code may keep state anywhere but in dynamic facts.
prepare_saving :-
    \+ ( mentions(Word), hints_at_other_state(Word) ),
    \+ ( agent_predicate(Predicate), predicate_property(Predicate, tabled) ),
    retractall(saved_predicate(_)),
    dynamic_predicates(Predicates),
    forall(member(Predicate, Predicates), assertz(saved_predicate(Predicate))),
    saving_is_complete.

hints_at_other_state(Word) :-
    member(Prefix, [nb_, b_setval, b_getval, engine_, thread_, trie_, tmp_file, current_flag, set_prolog_flag, set_random]),
    sub_atom(Word, 0, _, _, Prefix).
hints_at_other_state(Word) :-
    memberchk(Word, [ flag, get_flag, set_flag, gensym, recorda, recordz, erase, instance, abolish, op,
                      setenv, open, see, tell, shell, process_create, create_prolog_flag, get_time, statistics,
                      cputime, realtime, line_position, line_count, character_count ]).

%!  saving_is_complete is semidet.
%
%   The agent still keeps nothing outside the predicates that save/1 copies.
saving_is_complete :-
    \+ other_store(_),
    dynamic_predicates(Predicates),
    forall(member(Predicate, Predicates), saved_predicate(Predicate)).

%!  save(+Slot) is det.
save(Slot) :-
    findall(Clause, ( saved_predicate(Predicate), stored(Predicate, Clause) ), Clauses),
    retractall(saved(Slot, _)),
    assertz(saved(Slot, Clauses)).

%!  restore(+Slot) is det.
restore(Slot) :-
    forall(saved_predicate(Predicate), retractall(Predicate)),
    collect_erased_clauses,
    saved(Slot, Clauses),
    !,
    assert_all(Clauses).

assert_all([]).
assert_all([Clause|Clauses]) :-
    assertz(Clause),
    assert_all(Clauses).
