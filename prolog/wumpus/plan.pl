:- module(wumpus_plan,
          [ new_game/0,
            follow_plan/3               % :Choose, +Percepts, -Action
          ]).

/** <module> The agent's loop: tell the knowledge base, ask it for a plan, and follow that

A plan is a list of actions. Only its last one can bring news, since the others stay on visited squares. So the
agent thinks only when a plan has run out.
*/

:- use_module(percepts).
:- use_module(reasons).

:- meta_predicate follow_plan(2, +, -).

:- dynamic
    plan/2,                     % plan(LastAction, Actions): the action just chosen, and those still to come
    reason/1.                   % reason(Text): why

plan(start, []).

%!  new_game is det.
new_game :-
    forget,
    retractall(plan(_, _)),
    retractall(reason(_)),
    assertz(plan(start, [])).

%!  follow_plan(:Choose, +Percepts, -Action) is semidet.
%
%   Whenever a plan has run out, the first answer of call(Choose, Actions, Reason) is the next one. Reason is
%   text, or a term that reasons.pl puts into words. It is printed at each step.
follow_plan(Choose, Percepts, Action) :-
    must_be_percepts(Percepts),
    plan(Last, Planned),
    once(tell_kb(Last, Percepts)),
    (   Planned = [Action|Later]
    ->  reason(Text)
    ;   once(call(Choose, [Action|Later], Reason)),
        reason_text(Reason, Text),
        retractall(reason(_)),
        assertz(reason(Text))
    ),
    retractall(plan(_, _)),
    assertz(plan(Action, Later)),
    writeln(Text).
