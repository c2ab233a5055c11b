:- module(wumpus_effects,
          [ as_called/2,                % +Goal, -Shown
            as_answered/3,              % +Module:Goal, +Called, -Shown
            note_changes_in_place/1,    % +Goal
            may_change_state/1,         % +Module:Goal
            prints/1                    % +Goal
          ]).

/** <module> The side effects of goals, and how a proof stays true in spite of them

A proof is read after the last goal has run. By then, S in `S \== [1, 1]` may be bound to [1, 1], and setarg/3 may have
changed a term. So a proof keeps a copy of any goal that a later goal could make look false.
*/

:- set_module(base(system)).

:- use_module(brackets).
:- use_module(introspection).

:- dynamic changes_in_place/0, changes_state/2.

%!  note_changes_in_place(+Goal) is det.
%
%   Note whether Goal or the agent's code mentions a predicate that changes a term in place, such as setarg/3. Copying
%   every goal is slow, so as_called/2 copies only in that case.
note_changes_in_place(Goal) :-
    retractall(changes_in_place),
    (   in_place(Name), ( mentions(Name) ; sub_term(Part, Goal), callable(Part), goal_functor(Part, Name, _) )
    ->  assertz(changes_in_place)
    ;   true
    ).

in_place(Name) :-
    member(Name, [ setarg, nb_setarg, nb_linkarg, b_set_dict, nb_set_dict, nb_link_dict, add_nb_set, ht_put, ht_put_new,
                   ht_update, ht_del, nb_rb_insert, nb_rb_set_node_value ]).

%!  as_called(+Goal, -Shown) is det.
%
%   Shown is Goal as it is now. It shares Goal's variables, but a later change in place to Goal does not affect it.
as_called(Goal, Shown) :-
    (   changes_in_place
    ->  term_variables(Goal, Variables),
        copy_term_nat(Variables-Goal, Plain),
        duplicate_term(Plain, Variables-Shown)
    ;   Shown = Goal
    ).

%!  as_answered(+Goal, +Called, -Shown) is det.
%
%   Shown is the form of Goal to keep in the proof. Goal is a library call that has just succeeded, and Called is what
%   as_called/2 gave for it before the call.
as_answered(Goal, Called, Shown) :-
    as_called(Called, Kept),
    (   stays_true(Goal) -> Shown = Kept ; copy_term_nat(Kept, Shown) ).

stays_true(Module:Goal) :-
    callable(Goal),
    goal_functor(Goal, Name, _),
    (   memberchk(Name, [=, ==, is, <, >, =<, >=, =:=, =\=, arg, length, member, memberchk, append, nth0, nth1, select, reverse, dif])
    ->  true
    ;   predicate_property(Module:Goal, imported_from(Library)),
        memberchk(Library, [assoc, heaps, rbtrees, clpfd])
    ).

%!  may_change_state(+Goal) is semidet.
%
%   Goal's clauses mention a side effect other than printing, either directly or through other predicates of the agent.
may_change_state(_:Goal) :-
    goal_functor(Goal, Name, _),
    (   changes_state(Name, Changes)
    ->  true
    ;   ( reaches_effect([Name], []) -> Changes = true ; Changes = false ),
        assertz(changes_state(Name, Changes))
    ),
    Changes == true.

reaches_effect([Name|Names], Seen) :-
    (   memberchk(Name, Seen)
    ->  reaches_effect(Names, Seen)
    ;   is_effect(Name)
    ->  true
    ;   findall(Named, named_by(Name, Named), More),
        append(More, Names, All),
        sort(All, Next),
        reaches_effect(Next, [Name|Seen])
    ).

named_by(Name, Named) :-
    agent_module(Module),
    current_predicate(Name, Module:Head),
    \+ predicate_property(Module:Head, imported_from(_)),
    catch(clause(Module:Head, Body), error(permission_error(_, _, _), _), fail),
    sub_term(Part, Body),
    callable(Part),
    goal_functor(Part, Named, _).

is_effect(Name) :- in_place(Name).
is_effect(Name) :-
    memberchk(Name, [flag, set_flag, erase, abolish, gensym, maybe, set_random, b_setval, nb_setval, nb_linkval, open, tell, shell]).
is_effect(Name) :-
    member(Start, [assert, retract, record, random]),
    sub_atom(Name, 0, _, _, Start).

%!  prints(+Goal) is semidet.
prints(Goal) :-
    callable(Goal),
    goal_functor(Goal, Name, Arity),
    (   Name/Arity == format/3
    ->  arg(1, Goal, Output), atomic(Output)
    ;   memberchk(Name, [ format, write, writeln, writeq, print, write_canonical, write_term, writef, nl, tab, put_char,
                          print_message, portray_clause, listing, flush_output, ttyflush, ansi_format ])
    ).
