:- module(wumpus_dead_ends,
          [ reached_fail/2,             % -Name/Arity, -Hint
            missing_else/1              % -Line
          ]).

/** <module> Common reasons for a decision that failed, from what the interpreter saw of it
*/

:- set_module(base(system)).

:- use_module(introspection).

% Clause gave up at its goal number Index, and no other clause shares the blame. The innermost comes first.
gave_up(Clause, Index, Goal) :-
    nb_current('$wumpus_decision', failed(Tried)),
    gave_up(Tried, Clause, Index, Goal),
    blob(Clause, clause),
    agent_clause(Clause).

gave_up(tried([gave_up(Outer, At, Called, Inner)]), Clause, Index, Goal) :-
    (   gave_up(Inner, Clause, Index, Goal) ; Clause-Index-Goal = Outer-At-Called ).

%!  reached_fail(-Predicate, -Hint) is semidet.
%
%   The decision failed because a clause of Predicate came to the goal `fail`.
reached_fail(Name/Arity, Hint) :-
    once(gave_up(Clause, Index, Goal)),
    ( Goal == fail ; Goal == false ),
    !,
    clause_property(Clause, predicate(_:Name/Arity)),
    clause(_, Body, Clause),
    body_goals(Body, Goals),
    (   Index > 1, length(Goals, Index), \+ ( member(Cut, Goals), Cut == ! )
    ->  Hint = ' A loop by failure fails when it is done: add a clause after it that succeeds, or use forall/2.'
    ;   Hint = ''
    ).

%!  missing_else(-Line) is semidet.
%
%   The decision failed in the condition, on Line, of an if-then that has no else.
missing_else(Line) :-
    gave_up(Clause, Index, _),
    clause(_, Body, Clause),
    phrase(roles(Body, other), Roles),
    nth1(Index, Roles, lone_condition),
    !,
    (   written_goal(Clause, Index, _, _, _:Line) -> true ; clause_place(Clause, _:Line) ).

% One role for each goal, in the order of body_goals/2.
roles(Body, Role) -->
    (   { var(Body) } -> [Role]
    ;   { Body = (Left ; Else), if_then(Left, If, Then) } -> roles(If, other), roles(Then, Role), roles(Else, Role)
    ;   { if_then(Body, If, Then) } -> roles(If, lone_condition), roles(Then, Role)
    ;   { Body = (A, B) ; Body = (A ; B) } -> roles(A, Role), roles(B, Role)
    ;   [Role]
    ).

if_then(Body, If, Then) :- nonvar(Body), ( Body = (If -> Then) ; Body = (If *-> Then) ).
