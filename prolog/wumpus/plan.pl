:- module(wumpus_plan,
          [ new_game/0,
            follow_plan/3               % :Choose, +Percepts, -Action
          ]).

/** <module> The agent's loop: tell the knowledge base the percepts, ask it for a plan, and follow the plan

A plan is a list of actions. Only the last action of a plan can reveal something new, since the other actions stay on
visited squares. So the agent needs to think only when its plan has run out.
*/

:- use_module(percepts).
:- use_module(reasons).

:- meta_predicate follow_plan(2, +, -).

:- dynamic
    plan/2,                     % plan(LastAction, Actions): the action just chosen, and those still to come
    reason/1.                   % reason(Text): why the current plan was chosen

plan(start, []).

%!  new_game is det.
new_game :-
    forget,
    retractall(plan(_, _)),
    retractall(reason(_)),
    assertz(plan(start, [])).

%!  follow_plan(:Choose, +Percepts, -Action) is semidet.
%
%   Tell the knowledge base the Percepts, and give the next Action of the current plan. If the plan has run out, the
%   first answer of call(Choose, Actions, Reason) becomes the new plan. Reason is text, or a term that reasons.pl puts
%   into words. The reason is printed at each step.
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
