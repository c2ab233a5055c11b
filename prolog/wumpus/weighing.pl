:- module(wumpus_weighing,
          [ weigh_gambles/2             % -Steps, -Best
          ]).

/** <module> Choosing between a gamble, a shot and leaving, with numbers that are short enough to read in a proof
*/

:- use_module(gambles).
:- use_module(models).
:- use_module(shots).

%!  weigh_gambles(-Steps, -Best) is det.
%
%   Steps has a term step(Square, Risk, Gain) for each frontier square that was weighed, the greatest gain first. Best
%   is the first of these steps, or shot(Target) if a shot is worth more, or leave(Risks) if neither a step nor a shot
%   pays. Risks are rounded to two digits and gains to whole points, but Best is chosen from the exact numbers.
weigh_gambles(Steps, Best) :-
    models(Models),
    prospects(Models, Prospects),
    maplist(rounded_step, Prospects, Steps),
    (   Prospects = [Prospect|_], pays(Prospect)
    ->  arg(1, Prospect, Points),
        (   shot_worth_more(Points, Models, Target) -> Best = shot(Target) ; Steps = [Best|_] )
    ;   shot_worth_more(0, Models, Target)
    ->  Best = shot(Target)
    ;   risks(Models, Exact),
        maplist(rounded_risk, Exact, Risks),
        Best = leave(Risks)
    ).

shot_worth_more(Points, Models, Target) :-
    best_shot(Models, Target, ShotPoints),
    ShotPoints > Points.

rounded_step(prospect(Points, Exact, Square), step(Square, Risk, Gain)) :-
    rounded_risk(Exact-Square, Risk-Square),
    Gain is round(Points).

rounded_risk(Exact-Square, Risk-Square) :-
    Risk is round(100 * Exact) / 100.0.
