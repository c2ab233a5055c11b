:- module(wumpus_scenarios,
          [ scenarios/2,                % +Knowledge, -Scenarios
            scenarios/3,                % +Knowledge, +Focus, -Scenarios
            few_doubts/1,               % +Knowledge
            safe_in_all/3,              % +Knowledge, +Scenarios, -Squares
            after_shot/4                % +Scenarios, +Target, -Hit, -Missed
          ]).

/** <module> All the ways that the cave could be

A scenario is one guess at the board, at the wumpus, and at which pits cause the breezes. No cave fits two
scenarios, and the true cave fits one. So what holds in all of them is proved, and their chances add up.

    scenario(Chance, Cave, Wumpus, Pits, Open, Density)

Wumpus has the living wumpus's square, once it has been smelt. Pits has the pits that the scenario names.
Each square in Open has a pit with the odds Density, and all other squares have none. Cave is

    cave(Unknown, Size, WallOdds)

where Unknown has the untried squares on the board, Size is how many of them really exist (fewer, if the
board is only a rough bound), and WallOdds is the chance that one of them is an inner wall.
*/

:- set_prolog_flag(optimise, true).

:- use_module(caves).
:- use_module(grid).
:- use_module(knowledge).
:- use_module(rules).
:- use_module(sets).

%!  scenarios(+Knowledge, -Scenarios) is det.
%
%   The focus is where a shot would go, or else where the agent stands.
scenarios(Knowledge, Scenarios) :-
    wumpus_suspects(Knowledge, Suspects),
    (   first_square(Suspects, Focus) -> true ; get_dict(here, Knowledge, Focus) ),
    scenarios(Knowledge, Focus, Scenarios).

%!  scenarios(+Knowledge, +Focus, -Scenarios) is det.
%
%   Unless few_doubts/1 holds, only the breezes closest to the square Focus are explained. To ignore a breeze
%   only admits more caves, so a proof stays a proof.
scenarios(Knowledge, Focus, Scenarios) :-
    get_dict(grid, Knowledge, Grid),
    doubts(Knowledge, Certain, Suspects, Doubts),
    (   few(Certain, Doubts) -> Breezes = Doubts ; closest(Grid, Focus, Doubts, 4, Breezes) ),
    pit_rule(Rule),
    findall(Pits-Open, explanation(Breezes, Grid, Rule, Certain, Suspects, Pits, Open), Explanations),
    caves(Knowledge, Caves),
    wumpus_places(Knowledge, Wumpuses),
    game_rule(pits_share, Share),
    findall(Each, weighed(Caves, Explanations, Wumpuses, Rule, Share, Each), Weighed),
    share_out(Weighed, Scenarios).

weighed(Caves, Explanations, Wumpuses, Rule, Share, Log-scenario(_, Cave, Wumpus, Pits, Open, Density)) :-
    member(CaveLog-Cave, Caves),
    Cave = cave(Unknown, _, _),
    member(Pits-Open0, Explanations),
    none(Pits without Unknown),
    Open1 are Open0 within Unknown,
    wumpus(Wumpuses, Share, Unknown, Pits, Open1, Wumpus, Open, Ways),
    pit_weight(Rule, Cave, Pits, Open1, Open, PitLog, Density),
    Log is CaveLog + PitLog + log(Ways).

%!  few_doubts(+Knowledge) is semidet.
%
%   So few breezes, or so few pits, are unaccounted for that scenarios/3 explains them all, whatever its focus.
few_doubts(Knowledge) :-
    doubts(Knowledge, Certain, _, Doubts),
    few(Certain, Doubts).

few(_, Doubts) :- size(Doubts, Count), Count =< 6, !.
few(Certain, _) :- game_rule(pits, Pits), size(Certain, Found), Pits - Found =< 4.

% Doubts are the breezes that no certain pit explains. Suspects may hold further pits.
doubts(Knowledge, Certain, Suspects, Doubts) :-
    _{grid:Grid, breezy:Breezy} :< Knowledge,
    certain_pits(Knowledge, Certain),
    unknown(Knowledge, Unknown),
    pit_free(Knowledge, Free),
    Suspects are Unknown without Free without Certain,
    around(Grid, Certain, Explained),
    Doubts are Breezy without Explained.

% Where neither is told, the odds are those of the preset that the rules resemble.
pit_rule(count(Pits)) :- game_rule(pits, Pits), !.
pit_rule(odds(Odds)) :- game_rule(pit_odds, Told), !, Odds is min(0.999, max(0.001, Told)).
pit_rule(odds(0.2)) :- game_rule(pits_share, true), !.
pit_rule(odds(0.14)).

% Take a breeze. Its first suspect has a pit; or that one has none, and the next has; and so on.
explanation(Breezes, Grid, Rule, Pits0, Open0, Pits, Open) :-
    (   first_square(Breezes, Breeze)
    ->  \+ ( Rule = count(Count), size(Pits0, Count) ),
        One are only(Breeze),
        around(Grid, One, Around),
        Suspects are Around within Open0,
        first_pit(Suspects, Open0, Pit, Open1),
        Pits1 are Pits0 with Pit,
        around(Grid, Pit, Explained),
        Others are Breezes without Explained,
        explanation(Others, Grid, Rule, Pits1, Open1, Pits, Open)
    ;   Pits = Pits0, Open = Open0
    ).

first_pit(Suspects, Open0, Pit, Open) :-
    first_square(Suspects, Square),
    Open1 are Open0 without only(Square),
    (   Pit are only(Square), Open = Open1
    ;   Others are Suspects without only(Square), first_pit(Others, Open1, Pit, Open)
    ).

wumpus_places(Knowledge, Places) :-
    _{grid:Grid, visited:Visited, smelly:Smelly, wumpus:Wumpus} :< Knowledge,
    (   Wumpus = dead(_)
    ->  Places = dead
    ;   some(Smelly)
    ->  wumpus_suspects(Knowledge, Suspects),
        Places = among(Suspects)
    ;   around(Grid, Visited, Near),
        Places = beyond(Near)
    ).

% Ways counts the wumpus's possible squares. Where pits lie alone, its square is closed to them.
wumpus(dead, _, _, _, Open, 0, Open, 1).
wumpus(among(Suspects), Share, Unknown, Pits, Open0, Wumpus, Open, 1) :-
    Places are Suspects within Unknown,
    square_of(Places, Square),
    Wumpus are only(Square),
    (   Share == true -> Open = Open0 ; none(Pits within Wumpus), Open are Open0 without Wumpus ).
wumpus(beyond(Near), _, Unknown, _, Open, 0, Open, Ways) :-
    size(Unknown without Near, Far),
    (   Far > 0 -> Ways = Far ; \+ game_rule(wumpuses, 1), Ways = 1 ).

% Log is the logarithm of the scenario's weight, since on a large board the weight is too large for a float.
pit_weight(count(Count), cave(Unknown, Size, _), Pits, _, Open, Log, Density) :-
    size(Pits, Named),
    Left is Count - Named,
    size(Open, OpenSize),
    Left =< OpenSize,
    (   Left =:= 0
    ->  Log = 0, Density = 0
    ;   size(Unknown, Bound),
        Places is max(Left, OpenSize - (Bound - Size)),
        log_choose(Places, Left, Log),
        Density is Left / float(Places)
    ).
pit_weight(odds(Odds), cave(Unknown, _, _), Pits, Undecided, _, Log, Odds) :-
    size(Pits, Named),
    size(Unknown without Undecided without Pits, Clear),
    Log is Named * log(Odds) + Clear * log(1 - Odds).

share_out([], []).
share_out([Log-Scenario|Weighed], Scenarios) :-
    largest(Weighed, Log, Largest),
    total_weight([Log-Scenario|Weighed], Largest, 0, Total),
    Scale is Largest + log(Total),
    with_chances([Log-Scenario|Weighed], Scale, Scenarios).

largest([], Largest, Largest).
largest([Log-_|Weighed], Largest0, Largest) :-
    Largest1 is max(Largest0, Log),
    largest(Weighed, Largest1, Largest).

total_weight([], _, Total, Total).
total_weight([Log-_|Weighed], Largest, Total0, Total) :-
    Total1 is Total0 + exp(Log - Largest),
    total_weight(Weighed, Largest, Total1, Total).

with_chances([], _, []).
with_chances([Log-Scenario|Weighed], Scale, [Scenario|Scenarios]) :-
    Chance is exp(Log - Scale),
    arg(1, Scenario, Chance),
    with_chances(Weighed, Scale, Scenarios).

%!  safe_in_all(+Knowledge, +Scenarios, -Squares) is semidet.
%
%   The frontier squares that are deadly in no scenario, and on the board in some. Fails if there are none.
safe_in_all(Knowledge, Scenarios, Safe) :-
    frontier(Knowledge, Frontier),
    never_deadly(Scenarios, Frontier, 0, Safe).

never_deadly([], Harmless, OnBoard, Safe) :-
    Safe are Harmless within OnBoard,
    some(Safe).
never_deadly([scenario(_, cave(Unknown, _, _), Wumpus, Pits, Open, Density)|Scenarios], Harmless0, OnBoard0, Safe) :-
    (   Density =:= 0
    ->  Harmless are Harmless0 without Wumpus without Pits
    ;   Harmless are Harmless0 without Wumpus without Pits without Open
    ),
    some(Harmless),
    OnBoard are OnBoard0 with Unknown,
    never_deadly(Scenarios, Harmless, OnBoard, Safe).

%!  after_shot(+Scenarios, +Target, -Hit, -Missed) is det.
%
%   The scenarios that a scream would leave, with the wumpus gone, and those that silence would leave.
after_shot([], _, [], []).
after_shot([Scenario|Scenarios], Target, Hit, Missed) :-
    Scenario = scenario(Chance, Cave, Wumpus, Pits, Open, Density),
    (   Target in Wumpus
    ->  Hit = [scenario(Chance, Cave, 0, Pits, Open, Density)|MoreHit], Missed = MoreMissed
    ;   Hit = MoreHit, Missed = [Scenario|MoreMissed]
    ),
    after_shot(Scenarios, Target, MoreHit, MoreMissed).
