:- module(wumpus_snapshot_predicates,
          [ keep_predicates/0,
            keep_predicates_changed_by/1,       % :Goal
            keep_predicate/1,                   % +Module:Head
            restore_predicates/0
          ]).

/** <module> The snapshot's predicates

The snapshot holds every predicate of the agent's modules, and the dynamic predicates of all other modules except the
harness's. A predicate's version is one of `undefined`, imported(Module), static(Generation) and dynamic(Generation),
where Generation changes whenever a clause is added or removed.

This code runs before every game, so it uses the primitives behind predicate_property/2, which are several times as
quick.
*/

:- set_module(base(system)).

:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(ordsets), [ord_subtract/3]).
:- use_module(facts).
:- use_module(introspection).
:- use_module(sources).

:- meta_predicate keep_predicates_changed_by(0).

:- dynamic
    kept_version/3,             % kept_version(Head, Module, Version): absent if the version is `undefined`
    kept_clauses/4,             % kept_clauses(Head, Module, References, Clauses)
    module_kind/2,              % module_kind(Module, Kind): `agent`, `library` or `harness`
    unchanged_at/2.             % unchanged_at(Module, Generation): this library matched the snapshot at Generation

%!  keep_predicates is det.
keep_predicates :-
    classify_modules,
    forall(changed(Predicate, _), keep_predicate(Predicate)).

%!  keep_predicates_changed_by(:Goal) is semidet.
%
%   Call Goal, and add the predicates that it changes to the snapshot. Fails if Goal changes a predicate that already
%   differed from the snapshot.
keep_predicates_changed_by(Goal) :-
    findall(Predicate-Version, changed(Predicate, Version), Before),
    once(Goal),
    classify_modules,
    forall(changed(Predicate, Version),
           (   memberchk(Predicate-Earlier, Before) -> Earlier == Version ; keep_predicate(Predicate) )).

%!  keep_predicate(+Predicate) is det.
keep_predicate(Module:Head) :-
    version(Module:Head, Version),
    retractall(kept_version(Head, Module, _)),
    retractall(kept_clauses(Head, Module, _, _)),
    (   Version == undefined -> true ; assertz(kept_version(Head, Module, Version)) ),
    (   Version = dynamic(_)
    ->  findall(Reference, clause(Module:Head, _, Reference), References),
        findall(Clause, stored(Module:Head, Clause), Clauses),
        assertz(kept_clauses(Head, Module, References, Clauses))
    ;   true
    ).

classify_modules :-
    retractall(module_kind(_, _)),
    forall(current_module(Module), ( kind(Module, Kind), assertz(module_kind(Module, Kind)) )).

kind(Module, Kind) :-
    (   harness_module(Module) -> Kind = harness
    ;   agent_module(Module), \+ ( module_property(Module, file(File)), is_our_library(File) ) -> Kind = agent
    ;   Kind = library
    ).

% The predicate has this Version now, and a different version in the snapshot. A module that was created during a game
% counts as the agent's.
changed(Module:Head, Version) :-
    current_module(Module),
    (   module_kind(Module, Known) -> Kind = Known ; Kind = agent ),
    candidate(Kind, Module, Head),
    version(Module:Head, Version),
    (   kept_version(Head, Module, Kept) -> Version \== Kept ; Version \== undefined ).

candidate(agent, Module, Head) :-
    '$c_current_predicate'(_, Module:Head).
candidate(library, Module, Head) :-
    module_property(Module, last_modified_generation(Generation)),
    \+ unchanged_at(Module, Generation),
    '$c_current_predicate'(_, Module:Head),
    (   '$get_predicate_attribute'(Module:Head, dynamic, 1)
    ->  \+ '$get_predicate_attribute'(Module:Head, imported, _),
        \+ is_prologs_bookkeeping(Head)
    ;   Module \== system,
        kept_version(Head, Module, _)
    ).

is_prologs_bookkeeping(Head) :-
    functor(Head, Name, _),
    sub_atom(Name, 0, _, _, '$').

% A built-in predicate counts as `undefined` in a module, because every module sees it, called yet or not.
version(Predicate, Version) :-
    (   \+ '$get_predicate_attribute'(Predicate, defined, 1)
    ->  Version = undefined
    ;   '$get_predicate_attribute'(Predicate, imported, Owner)
    ->  (   '$get_predicate_attribute'(Predicate, system, 1) -> Version = undefined ; Version = imported(Owner) )
    ;   '$get_predicate_attribute'(Predicate, last_modified_generation, Generation),
        (   '$get_predicate_attribute'(Predicate, dynamic, 1) -> Version = dynamic(Generation) ; Version = static(Generation) )
    ).

%!  restore_predicates is semidet.
restore_predicates :-
    findall(Predicate, changed(Predicate, _), Predicates),
    maplist(restore_predicate, Predicates),
    garbage_collect_clauses,            % Prolog waits too long to do so, and the erased clauses slow the games down
    forall(( module_kind(Module, library),
             module_property(Module, last_modified_generation(Generation)),
             \+ unchanged_at(Module, Generation)
           ),
           ( retractall(unchanged_at(Module, _)), assertz(unchanged_at(Module, Generation)) )).

restore_predicate(Module:Head) :-
    (   kept_clauses(Head, Module, References, Clauses)
    ->  make_dynamic(Module:Head),
        restore_clauses(Module:Head, References, Clauses)
    ;   \+ kept_version(Head, Module, _),
        (   is_harmless_import(Module:Head) -> keep_version(Module:Head) ; undefine(Module:Head) )
    ).

% This import may stay: a newly loaded agent could call the library predicate too, and importing it again in every game
% is slow.
is_harmless_import(Module:Head) :-
    version(Module:Head, imported(_)),
    functor(Head, Name, Arity),
    '$in_library'(Name, Arity, _),
    \+ may_define(Name/Arity).

% Declare the predicate dynamic again if a game has abolished it.
make_dynamic(Module:Head) :-
    version(Module:Head, Version),
    (   Version == undefined
    ->  functor(Head, Name, Arity), dynamic(Module:Name/Arity)
    ;   Version = dynamic(_)
    ).

% If none of the old clauses was erased, only the new clauses are removed, so the old clauses keep their file and line.
restore_clauses(Module:Head, References, Clauses) :-
    (   References == []
    ->  retractall(Module:Head),
        keep_version(Module:Head)
    ;   member(Reference, References), clause_property(Reference, erased)
    ->  \+ predicate_property(Module:Head, ssu),        % clause/2 does not give a => rule as it was written
        retractall(Module:Head),
        maplist(assertz, Clauses),
        keep_predicate(Module:Head)
    ;   findall(Reference, clause(Module:Head, _, Reference), Unsorted),
        sort(Unsorted, Present),
        sort(References, Old),
        ord_subtract(Present, Old, Added),
        maplist(erase, Added),
        keep_version(Module:Head)
    ).

keep_version(Module:Head) :-
    version(Module:Head, Version),
    retractall(kept_version(Head, Module, _)),
    assertz(kept_version(Head, Module, Version)).

% For an imported predicate, abolish/1 removes only the import, which leaves the name free for the agent to assert. But
% a library predicate's name that was asserted and then abolished is no longer autoloaded, so that case fails.
undefine(Module:Head) :-
    functor(Head, Name, Arity),
    (   version(Module:Head, imported(_))
    ->  true
    ;   \+ predicate_property(Module:Head, file(_)),
        \+ '$in_library'(Name, Arity, _)
    ),
    abolish(Module:Name/Arity).
