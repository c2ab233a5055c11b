:- module(wumpus_interpreter,
          [ prove/4,                    % +Module:Goal, ?Watched, +Tried, -Nodes
            raised_in/1,                % -Calls
            date_facts/1,               % +Step
            fact_step/2                 % +Clause, -Step
          ]).

/** <module> A meta-interpreter that runs the agent's own clauses, and keeps the proof

It makes the same calls in the same order as Prolog would, side effects included. A proof is a list of

    node(Goal, How, Binds, Children)

How says how the goal was proved:

  | clause(Ref)    | by this clause                                               |
  | fact(Step)     | by a fact that was asserted at this step                     |
  | library        | by a call that the interpreter did not look into             |
  | deep           | by a call that was too deep to look into                     |
  | table          | by a tabled answer, of which no proof was found              |
  | refuted(Tried) | the goal is a negation, and Tried says why its goal fails    |
  | threw(Ball)    | the goal threw an exception, which the agent caught          |

Binds is `true` in the node where the watched variable got its value. In other nodes it is free(Arguments), with the
arguments that were unbound at the call.

In the top levels of a proof, the interpreter also notes where clauses fail. These notes must outlive backtracking, so
they go into a mutable term tried(List). Each element is gave_up(Clause, Index, Goal, Tried): Goal is the furthest goal of
the clause's body that failed, and Tried has the same notes for the clauses of Goal. Clause is `inner` for the goals inside
a library call. For a negation that failed, the list is [held(Nodes)], where Nodes is the proof of the negated goal.
*/

:- set_module(base(system)).

:- use_module(brackets).
:- use_module(effects).
:- use_module(facts).
:- use_module(introspection).
:- use_module(sources).

:- dynamic asserted_at/2, dated/2, step/1.

% Below the top levels, calls are no longer looked into once there have been too many.
limit(top_levels, 7).
limit(depth, 300).
limit(calls, 100_000).
limit(calls_before_a_negation, 2000).

%!  prove(+Goal, ?Watched, +Tried, -Nodes) is nondet.
%
%   Tried starts as tried([]). Goal itself counts as the body of a clause called `query`.
prove(Module:Goal, Watched, Tried, Nodes) :-
    flag('$wumpus_calls', _, 0),
    nb_setval('$wumpus_raised', []),
    note_changes_in_place(Goal),
    numbered(Goal, query, Tried, Body),
    opaque(Body, Module, context(0, Watched, untracked, []), Nodes, []).

%!  raised_in(-Calls) is det.
%
%   Calls are the goals that the last exception came out of, each as call(Clause, Index, Goal), outermost first.
raised_in(Calls) :- nb_getval('$wumpus_raised', Calls).

% A context is context(Depth, Watched, Tried, TabledAncestors). Cut is the choice point that `!` goes back to.
opaque(Goal, Module, Context) -->
    { prolog_current_choice(Cut) },
    solve(Goal, Module, Cut, Context).

solve(Goal, _, _, _) --> { var(Goal) }, !, { instantiation_error(Goal) }.
solve(true, _, _, _) --> !.
solve(Goal, M, Cut, C) --> { without_brackets(Goal, Plain), Plain \== Goal }, !, solve(Plain, M, Cut, C).
solve(!, _, Cut, _) --> !, { prolog_cut_to(Cut) }.
solve((A, B), M, Cut, C) --> !, solve(A, M, Cut, C), solve(B, M, Cut, C).
solve((If -> Then ; Else), M, Cut, C) --> !, ( opaque(If, M, C) -> solve(Then, M, Cut, C) ; solve(Else, M, Cut, C) ).
solve((If *-> Then ; Else), M, Cut, C) --> !, ( opaque(If, M, C) *-> solve(Then, M, Cut, C) ; solve(Else, M, Cut, C) ).
solve((A ; B), M, Cut, C) --> !, ( solve(A, M, Cut, C) ; solve(B, M, Cut, C) ).
solve((If -> Then), M, Cut, C) --> !, ( opaque(If, M, C) -> solve(Then, M, Cut, C) ).
solve((If *-> Then), M, Cut, C) --> !, opaque(If, M, C), solve(Then, M, Cut, C).
solve(M:Goal, _, Cut, C) --> { atom(M) }, !, solve(Goal, M, Cut, C).
solve('$goal'(Clause, Index, Tried, Goal), M, Cut, context(Depth, Watched, _, Tabled)) --> !,
    { Inner = tried(_), nb_setarg(1, Inner, []) },
    (   noting_errors(call(Clause, Index, Goal), tracked(Goal, M, Cut, context(Depth, Watched, Inner, Tabled)))
    *-> []
    ;   { gave_up(Tried, Clause, Index, Goal, Inner), fail }
    ).
solve(Goal, M, _, C) --> { is_interpreted(M:Goal, Owner) }, !, own_goal(Goal, M, Owner, C).
solve(once(Goal), M, _, C) --> !, ( opaque(Goal, M, C) -> [] ).
solve(ignore(Goal), M, _, C) --> !, ( opaque(Goal, M, C) -> [] ; [] ).
solve(catch(Goal, Ball, Recovery), M, _, C, Nodes0, Nodes) :- callable(Goal), !,
    catch(opaque(Goal, M, C, Nodes0, Nodes), Ball, recovered(Goal, Ball, Recovery, M, C, Nodes0, Nodes)).
solve(Goal, M, _, C) --> { called(Goal, M, Called) }, !, opaque(Called, M, C).
solve(Goal, M, _, C) -->
    [node(Shown, How, Binds, Children)],
    { arg(2, C, Watched),
      as_called(Goal, Called),
      free_arguments(Goal, Free),
      watching(Watched, other_goal(Goal, M, C, How, Children), Bound),
      binds(Bound, Free, Binds),
      as_answered(M:Goal, Called, Shown)
    }.

free_arguments(Goal, Free) :-
    (   compound(Goal) -> compound_name_arguments(Goal, _, Arguments), include(var, Arguments, Free) ; Free = [] ).

binds(true, _, true).
binds(false, Free, free(Free)).

recovered(Goal, Ball, Recovery, M, C) -->
    { copy_term(Goal, AsCalled, _), nb_setval('$wumpus_raised', []) },
    [node(AsCalled, threw(Ball), free([]), [])],
    opaque(Recovery, M, C).

watching(Watched, Goal, Binds) :-
    (   var(Watched)
    ->  call(Goal), ( var(Watched) -> Binds = false ; Binds = true )
    ;   Binds = false, call(Goal)
    ).

called(Goal, Module, Owner:Called) :-
    compound(Goal),
    compound_name_arguments(Goal, call, [Closure|More]),
    strip_module(Module:Closure, Owner, Written),
    callable(Written),
    without_brackets(Written, Plain),
    Plain =.. Start,
    append(Start, More, Whole),
    Called =.. Whole.

% A proof looks into the rules of inference and the agent's loop in library(wumpus/...). The rest of that library is
% folded, like any other library.
is_interpreted(Module:Goal, Owner) :-
    callable(Goal),
    goal_functor(Goal, Name, Arity),
    current_predicate(Module:Name/Arity),
    predicate_property(Module:Goal, implementation_module(Owner)),
    shown_module(Owner),
    \+ is_folded(Owner, Name),
    \+ predicate_property(Owner:Goal, foreign),
    \+ ( predicate_property(Owner:Goal, transparent), \+ predicate_property(Owner:Goal, meta_predicate(_)) ).

is_folded(wumpus_noticed, square).
is_folded(wumpus_noticed, adjacent) :- current_module(wumpus_explorer).     % a file of rules takes it as given
is_folded(wumpus_explorer, safe_goal).
is_folded(wumpus_explorer, adjacent).

:- dynamic is_shown/2.

shown_module(Module) :-
    (   is_shown(Module, Shown)
    ->  true
    ;   (   (   memberchk(Module, [wumpus_noticed, wumpus_kb, wumpus_plan, wumpus_explorer])
            ;   agent_module(Module), \+ is_our_module(Module)
            )
        ->  Shown = true
        ;   Shown = false
        ),
        assertz(is_shown(Module, Shown))
    ),
    Shown == true.


                 /*******************************
                 *       THE AGENT'S GOALS      *
                 *******************************/

own_goal(Goal, Module, Owner, context(Depth0, Watched, Tried, Tabled)) -->
    [node(Shown, How, Binds, Children)],
    { Depth is Depth0 + 1,
      Context = context(Depth, Watched, Tried, Tabled),
      as_called(Goal, Called),
      free_arguments(Goal, Free),
      (   is_too_deep(Depth)
      ->  How = deep, Children = [], watching(Watched, Module:Goal, Bound)
      ;   predicate_property(Owner:Goal, tabled)
      ->  watching(Watched, Module:Goal, Bound), tabled_proof(Owner:Goal, Context, How, Children)
      ;   qualified(Goal, Module, Owner, Head),
          by_clauses(Owner:Head, Context, How, Bound, Children)
      ),
      binds(Bound, Free, Binds),
      as_called(Called, Shown)
    }.

is_too_deep(Depth) :-
    flag('$wumpus_calls', Calls, Calls + 1),
    limit(top_levels, Top),
    Depth > Top,
    (   limit(depth, Most), Depth > Most -> true ; limit(calls, Most), Calls > Most ).

qualified(Goal, Module, Owner, Head) :-
    (   predicate_property(Owner:Goal, meta_predicate(Modes))
    ->  Goal =.. [Name|Arguments0], Modes =.. [_|Kinds],
        maplist(qualified_argument(Module), Kinds, Arguments0, Arguments),
        Head =.. [Name|Arguments]
    ;   Head = Goal
    ).

qualified_argument(Module, Kind, Argument, Qualified) :-
    (   ( integer(Kind) ; memberchk(Kind, [:, ^, //]) )
    ->  strip_module(Module:Argument, Owner, Plain), Qualified = Owner:Plain
    ;   Qualified = Argument
    ).

by_clauses(Owner:Head, context(Depth, Watched, Tried, Tabled), How, Binds, Children) :-
    prolog_current_choice(Cut),
    watching(Watched, matching_clause(Owner:Head, Body0, Clause), Binds),
    origin(Clause, How),
    (   Tried \== untracked, limit(top_levels, Top), Depth =< Top -> numbered(Body0, Clause, Tried, Body) ; Body = Body0 ),
    solve(Body, Owner, Cut, context(Depth, Watched, untracked, Tabled), Children, []).

matching_clause(Owner:Head, Body, Clause) :-
    \+ predicate_property(Owner:Head, ssu),
    !,
    clause(Owner:Head, Body, Clause).
matching_clause(Owner:Head, (Guard, !, Body), Clause) :-
    functor(Head, Name, Arity),
    functor(Any, Name, Arity),
    rule(Owner:Any, Rule, Clause),
    (   Rule = '=>'((Written, Guard), Body) -> true ; Rule = '=>'(Written, Body), Guard = true ),
    strip_module(Written, _, Pattern),
    subsumes_term(Pattern, Head),
    Pattern = Head.
matching_clause(Owner:Head, _, _) :-
    existence_error(matching_rule, Owner:Head).

origin(Clause, How) :-
    (   clause_property(Clause, file(_))
    ->  How = clause(Clause)
    ;   fact_step(Clause, Step)
    ->  How = fact(Step)
    ;   How = library
    ).

% The table gives the answer. A proof of the answer is looked for afterwards, and must not rest on the answer itself.
% This search runs the clauses again, so it is skipped if they have side effects.
tabled_proof(Goal, _, (table), []) :- may_change_state(Goal), !.
tabled_proof(Goal, context(Depth, _, _, Tabled), How, Children) :-
    \+ ( member(Ancestor, Tabled), Ancestor =@= Goal ),
    copy_term(Goal, Copy, _),
    Search = by_clauses(Copy, context(Depth, done, untracked, [Goal|Tabled]), How, _, Children),
    (   Tabled \== []
    ->  once(Search)
    ;   catch(call_with_inference_limit(snapshot(with_output_to(string(_), Search)), 500_000, Result), _, fail),
        Result \== inference_limit_exceeded
    ->  true
    ;   How = (table), Children = []
    ).


                 /*******************************
                 *         OTHER GOALS          *
                 *******************************/

other_goal(findall(Template, Goal, List), M, C, library, Children) :- !,
    findall(Template-Nodes, inner(Goal, M, C, Nodes), Pairs),
    pairs_keys(Pairs, List),
    proofs_of(Pairs, Children).
other_goal(bagof(Template, Goal, List), M, C, library, Children) :- !,
    bag(Template, Goal, M, C, Pairs),
    pairs_keys(Pairs, List),
    proofs_of(Pairs, Children).
other_goal(setof(Template, Goal, List), M, C, library, Children) :- !,
    bag(Template, Goal, M, C, Bag),
    sort(1, @<, Bag, Pairs),
    pairs_keys(Pairs, List),
    proofs_of(Pairs, Children).
other_goal(retract(Fact), M, _, How, []) :-
    callable(Fact), Fact \= (_ :- _), Fact \= _:_, predicate_property(M:Fact, dynamic),
    without_brackets(Fact, Fact),       % retract/1 does not match `seen()` as clause/3 does, so that is left to Prolog
    !,
    clause(M:Fact, true, Clause),
    origin(Clause, Origin),
    (   Origin = clause(_), clause_place(Clause, Place) -> How = erased(Place) ; How = Origin ),
    ignore(catch(erase(Clause), error(existence_error(_, _), _), true)).     % it may have been erased meanwhile
other_goal(Negation, M, context(Depth, _, _, []), refuted(Tried), []) :-
    ( Negation = (\+ Goal) ; Negation = not(Goal) ),
    is_worth_refuting(M:Goal, Depth),
    !,
    Tried = tried(_), nb_setarg(1, Tried, []),
    numbered(Goal, inner, Tried, Body),
    \+ opaque(Body, M, context(Depth, done, untracked, []), _, []).
other_goal(Goal, M, _, library, []) :-
    call(M:Goal).

% Noting where goals give up is slow, so it is done only early, near the top, and for rules that the agent's author wrote.
is_worth_refuting(Module:Body, Depth) :-
    limit(top_levels, Top), Depth < Top,
    flag('$wumpus_calls', Calls, Calls), limit(calls_before_a_negation, Most), Calls < Most,
    body_goals(Body, Goals),
    member(Written, Goals),
    without_brackets(Written, Goal),
    is_interpreted(Module:Goal, Owner),
    predicate_property(Owner:Goal, number_of_rules(Rules)), Rules > 0,
    nth_clause(Owner:Goal, 1, Clause),
    agent_clause(Clause).

inner(Goal, Module, context(Depth, _, _, Tabled), Nodes) :-
    opaque(Goal, Module, context(Depth, done, untracked, Tabled), Nodes, []).

bag(Template, Goal, Module, context(Depth, _, _, Tabled), Pairs) :-
    bag(Template, [], Goal, Module, Depth-Tabled, Pairs).

bag(Template, Bound, Qualified, Caller, Depth-Tabled, Pairs) :-
    strip_module(Caller:Qualified, Module, Goal),
    (   nonvar(Goal), Goal = More^Inner
    ->  bag(Template, Bound-More, Inner, Module, Depth-Tabled, Pairs)
    ;   bagof(Template-Nodes, (Bound-Tabled)^inner(Goal, Module, context(Depth, _, _, Tabled), Nodes), Pairs)
    ).

proofs_of(Pairs, Children) :-
    pairs_values(Pairs, Proofs),
    append(Proofs, Children).


                 /*******************************
                 *     WHERE A CLAUSE GIVES UP  *
                 *******************************/

numbered(Body, Clause, Tried, Numbered) :-
    phrase(goals(Body, Numbered), Pairs),
    foldl(number_goal(Clause, Tried), Pairs, 1, _).

number_goal(Clause, Tried, Written-Hole, Index, Next) :-
    without_brackets(Written, Goal),
    (   ( Goal == ! ; Goal == true ) -> Hole = Goal ; Hole = '$goal'(Clause, Index, Tried, Goal) ),
    Next is Index + 1.

noting_errors(Call, Solve, Nodes0, Nodes) :-
    catch(call(Solve, Nodes0, Nodes), Ball, ( raised_in(Calls), nb_setval('$wumpus_raised', [Call|Calls]), throw(Ball) )).

% Calls such as forall/2 are looked into only for a goal that the user asked. A decision must keep its time limit.
tracked(Goal, M, Cut, C) -->
    (   { arg(2, C, Watched), Watched == done, nonvar(Goal), \+ is_interpreted(M:Goal, _), opened(Goal, M, How) }
    ->  [node(Shown, Kind, free([]), Children)],
        { as_called(Goal, Called), look_into(How, M, C, Kind, Children), as_answered(M:Goal, Called, Shown) }
    ;   solve(Goal, M, Cut, C)
    ).

opened(\+ Goal, _, none(Goal)).
opened(not(Goal), _, none(Goal)).
opened(forall(Each, Goal), _, all(Each, Goal)).
opened(bagof(Template, Goal, List), _, some(bagof, Template, Goal, List)).
opened(setof(Template, Goal, List), _, some(setof, Template, Goal, List)).
opened(maplist(Closure, List), M, body(Body)) :-
    is_list(List),
    reverse(List, Backwards),
    foldl(applied(M, Closure), Backwards, true, Body).
opened(phrase(Rule, List), M, How) :- opened(phrase(Rule, List, []), M, How).
opened(phrase(Rule, List, Rest), M, body(Goal)) :-
    is_of_type(list_or_partial_list, List),
    is_of_type(list_or_partial_list, Rest),
    called(call(Rule, List, Rest), M, M:Goal),
    is_interpreted(M:Goal, _).

applied(M, Closure, Element, Rest, (Goal, Rest)) :- called(call(Closure, Element), M, M:Goal), is_interpreted(M:Goal, _).

look_into(none(Goal), M, C, Kind, []) :-
    C = context(Depth, _, Tried, []),
    is_worth_refuting(M:Goal, Depth),
    !,
    Kind = refuted(Inner), Inner = tried(_), nb_setarg(1, Inner, []),
    numbered(Goal, inner, Inner, Body),
    \+ ( inner(Body, M, C, Nodes), nb_setarg(1, Tried, [held(Nodes)]) ).
look_into(How, M, C, library, Nodes) :- look_into(How, M, C, Nodes).

look_into(some(Name, Template, Goal, List), M, C, Nodes) :-
    arg(3, C, Tried),
    numbered_inside(Goal, Tried, Body),
    Collect =.. [Name, Template, Body, Found],
    other_goal(Collect, M, C, _, Nodes),
    nb_setarg(1, Tried, []),            % it has answers, so its goals are not to blame
    List = Found.
look_into(none(Goal), M, C, []) :-
    \+ ( inner(Goal, M, C, Nodes), arg(3, C, Tried), nb_setarg(1, Tried, [held(Nodes)]) ).
look_into(all(Each, Goal), M, C, []) :-
    forall(M:Each, look_into(body(Goal), M, C, _)).
look_into(body(Goal), M, context(Depth, Watched, Tried, Tabled), Nodes) :-
    nb_setarg(1, Tried, []),
    numbered(Goal, inner, Tried, Body),
    opaque(Body, M, context(Depth, Watched, untracked, Tabled), Nodes, []).

numbered_inside(Goal, Tried, Body) :-
    (   nonvar(Goal), Goal = Bound^Inner
    ->  Body = Bound^Rest, numbered_inside(Inner, Tried, Rest)
    ;   nonvar(Goal), Goal = Module:Inner
    ->  Body = Module:Rest, numbered_inside(Inner, Tried, Rest)
    ;   numbered(Goal, inner, Tried, Body)
    ).

gave_up(Tried, Clause, Index, Goal, Inner) :-
    arg(1, Tried, Old),
    (   memberchk(gave_up(Clause, Further, _, _), Old), Further >= Index
    ->  true
    ;   exclude(is_about(Clause), Old, Others),
        append(Others, [gave_up(Clause, Index, Goal, Inner)], New),
        nb_setarg(1, Tried, New)
    ).

is_about(Clause, gave_up(Clause, _, _, _)).


                 /*******************************
                 *    WHEN A FACT WAS ASSERTED  *
                 *******************************/

%!  date_facts(+Step) is det.
%
%   Step is over, so record that every fact without a step was asserted in Step. The reset is step 0.
date_facts(Step) :-
    (   Step =< 0 -> retractall(asserted_at(noticed(_), _)) ; true ),
    dynamic_predicates(Predicates),
    forall(( member(Predicate, Predicates), has_changed(Predicate), clause(Predicate, _, Clause),
             identity(Clause, Fact), \+ asserted_at(Fact, _) ),
           assertz(asserted_at(Fact, Step))),
    Next is Step + 1,
    retractall(step(_)),
    assertz(step(Next)).

% The library asserts these facts again to keep them in order, which does not make them newer.
identity(Clause, Fact) :-
    (   clause_property(Clause, predicate(wumpus_noticed:Name/1)), memberchk(Name, [visited, breeze, stench, wall]),
        clause(wumpus_noticed:Head, true, Clause)
    ->  Fact = noticed(Head)
    ;   Fact = Clause
    ).

has_changed(Predicate) :-
    predicate_property(Predicate, last_modified_generation(Generation)),
    \+ dated(Predicate, Generation),
    retractall(dated(Predicate, _)),
    assertz(dated(Predicate, Generation)).

%!  fact_step(+Clause, -Step) is semidet.
%
%   Clause was asserted in Step. Fails for a clause that date_facts/1 does not watch, such as one of the harness's own.
fact_step(Clause, Step) :-
    (   identity(Clause, Fact), asserted_at(Fact, Step)
    ->  true
    ;   clause_property(Clause, predicate(Module:Name/Arity)),
        functor(Head, Name, Arity),
        predicate_property(Module:Head, dynamic),
        once(agent_predicate(Module:Head)),
        step(Step)
    ).
