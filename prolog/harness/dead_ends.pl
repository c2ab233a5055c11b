:- module(wumpus_dead_ends,
          [ reached_fail/2,             % -Name/Arity, -Hint
            missing_else/1              % -Line
          ]).

/** <module> Common reasons why a decision failed, found in the interpreter's record of that decision
*/

:- set_module(base(system)).

:- use_module(introspection).

% Clause failed at its goal number Index, and was the only clause that gave up there. The innermost clause comes first.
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
%   The decision failed because the condition of an if-then without an else failed. That condition is on Line.
missing_else(Line) :-
    gave_up(Clause, Index, _),
    clause(_, Body, Clause),
    phrase(roles(Body, other), Roles),
    nth1(Index, Roles, lone_condition),
    !,
    (   written_goal(Clause, Index, _, _, _:Line) -> true ; clause_place(Clause, _:Line) ).

% List one role for each goal, in the order of body_goals/2. The role is `lone_condition` for a goal in the condition of
% an if-then without an else, and `other` for any other goal.
roles(Body, Role) -->
    (   { var(Body) } -> [Role]
    ;   { Body = (Left ; Else), if_then(Left, If, Then) } -> roles(If, other), roles(Then, Role), roles(Else, Role)
    ;   { if_then(Body, If, Then) } -> roles(If, lone_condition), roles(Then, Role)
    ;   { Body = (A, B) ; Body = (A ; B) } -> roles(A, Role), roles(B, Role)
    ;   [Role]
    ).

if_then(Body, If, Then) :- nonvar(Body), ( Body = (If -> Then) ; Body = (If *-> Then) ).
