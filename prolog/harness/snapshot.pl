:- module(wumpus_snapshot,
          [ take_snapshot/0,
            restore_snapshot/0,
            fingerprint/1               % -Hash
          ]).

/** <module> The agent as it was just after loading, so that each game can start from there

Its state is its dynamic predicates, global variables, flags, records, tables, Prolog flags and operators, and the
files that it has loaded.
*/

:- set_module(base(system)).

:- use_module(facts).
:- use_module(introspection).

:- dynamic
    loaded/2,                   % loaded(Module:Head, Clauses): a dynamic predicate
    untouched/2,                % untouched(Module:Head, Generation): it has those clauses at this generation
    not_loaded/1,               % not_loaded(Module:Head): a predicate that was not defined, but may come to be
    loaded_file/1,
    late_file/1,                % late_file(File): one of the agent's that was loaded in a game, which is for good
    loaded_stores/1,
    loaded_settings/1,
    predicates_seen/1.          % predicates_seen(Count): how many the process had when not_loaded/1 was made

%!  take_snapshot is det.
take_snapshot :-
    dynamic_predicates(Predicates),
    forall(member(Predicate, Predicates), save_predicate(Predicate)),
    forall(source_file(File), assertz(loaded_file(File))),
    stores(Stores),
    assertz(loaded_stores(Stores)),
    (   member(Word, [set_prolog_flag, create_prolog_flag, op]), mentions(Word)     % they are slow to compare
    ->  settings(Settings), assertz(loaded_settings(Settings))
    ;   true
    ),
    list_not_loaded.

save_predicate(Predicate) :-
    findall(Clause, stored(Predicate, Clause), Clauses),
    assertz(loaded(Predicate, Clauses)),
    note_untouched(Predicate).

note_untouched(Predicate) :-
    predicate_property(Predicate, last_modified_generation(Generation)),
    retractall(untouched(Predicate, _)),
    assertz(untouched(Predicate, Generation)).

% To list the predicates takes longer than a game, so it is done only when there are new ones.
list_not_loaded :-
    retractall(not_loaded(_)),
    forall(( agent_module(Module), '$c_current_predicate'(_, Module:Head), is_open(Module:Head) ),
           assertz(not_loaded(Module:Head))),
    forall(( source_file(File), \+ loaded_file(File), \+ late_file(File), is_agents(File) ), assertz(late_file(File))),
    statistics(predicates, Count),
    retractall(predicates_seen(_)),
    assertz(predicates_seen(Count)).

is_agents(File) :-
    \+ ( source_file_property(File, module(Module)), \+ agent_module(Module) ),
    current_prolog_flag(home, Home),
    \+ sub_atom(File, 0, _, _, Home).

is_open(Module:Head) :-
    functor(Head, Name, Arity),
    (   current_predicate(Module:Name/Arity) -> is_new(Module:Head) ; true ).

is_new(Module:Head) :-
    functor(Head, Name, Arity),
    current_predicate(Module:Name/Arity),
    predicate_property(Module:Head, dynamic),
    \+ loaded(Module:Head, _),
    \+ \+ agent_predicate(Module:Head).

stores(Stores) :- findall(Store, other_store(Store), Stores).

settings(Sorted) :-
    findall(Setting, setting(Setting), Settings),
    msort(Settings, Sorted).

setting(flag(Name, Value)) :- current_prolog_flag(Name, Value), Name \== last_call_optimisation.
setting(op(Priority, Type, Name)) :- current_op(Priority, Type, user:Name).

%!  restore_snapshot is semidet.
%
%   Fails if something has changed that cannot be put back.
restore_snapshot :-
    (   statistics(predicates, Count), predicates_seen(Count) -> true ; list_not_loaded ),
    \+ late_file(_),
    forall(loaded(Predicate, Clauses), restore_predicate(Predicate, Clauses)),
    forall(not_loaded(Predicate), undefine(Predicate)),
    stores(Stores),
    loaded_stores(Loaded),
    (   Stores =@= Loaded -> true ; maplist(clear_store, Stores), maplist(fill_store, Loaded) ),
    abolish_all_tables,
    forall(loaded_settings(Settings), restore_settings(Settings)).

restore_predicate(Predicate, Clauses) :-
    (   Clauses == []
    ->  retractall(Predicate)
    ;   predicate_property(Predicate, last_modified_generation(Generation)), untouched(Predicate, Generation)
    ->  true
    ;   retractall(Predicate),
        maplist(assertz, Clauses),
        note_untouched(Predicate)
    ).

undefine(Module:Head) :-
    functor(Head, Name, Arity),
    (   current_predicate(Module:Name/Arity), is_new(Module:Head) -> abolish(Module:Name/Arity) ; true ).

clear_store(nb_getval(Key, _)) :- nb_delete(Key).
clear_store(flag(Key, _)) :- flag(Key, _, 0).
clear_store(recorded(Key, _)) :- forall(recorded(Key, _, Reference), erase(Reference)).

fill_store(nb_getval(Key, Value)) :- nb_setval(Key, Value).
fill_store(flag(Key, Value)) :- flag(Key, _, Value).
fill_store(recorded(Key, Value)) :- recordz(Key, Value).

restore_settings(Loaded) :-
    settings(Now),
    (   Now == Loaded
    ->  true
    ;   ord_subtract(Loaded, Now, Lost),
        forall(member(flag(Name, Value), Lost), catch(set_prolog_flag(Name, Value), _, true)),
        settings(Loaded)
    ).

%!  fingerprint(-Hash) is semidet.
%
%   Equal for equal states, in any process. Fails for a state that cannot be compared.
fingerprint(Hash) :-
    dynamic_predicates(Unsorted),
    sort(Unsorted, Predicates),
    findall(Clause, ( member(Predicate, Predicates), stored(Predicate, Clause) ), Clauses),
    stores(Stores),
    findall(Module:Goal, ( agent_module(Module), current_table(Module:Goal, _) ), Tables),
    (   loaded_settings(Loaded) -> settings(Now), ord_subtract(Now, Loaded, Settings) ; Settings = [] ),
    findall(File, ( source_file(File), \+ loaded_file(File), is_agents(File) ), Files),
    catch(variant_sha1([Files, Clauses, Stores, Tables, Settings], Hash), error(_, _), fail).
