% The library behind careful and hunter. test_agents.py runs this file.

:- use_module(library(plunit)).
:- use_module(library(wumpus/grid)).
:- use_module(library(wumpus/knowledge)).
:- use_module(library(wumpus/odds)).
:- use_module(library(wumpus/routes)).
:- use_module(library(wumpus/rules)).
:- use_module(library(wumpus/scenarios)).
:- use_module(library(wumpus/sets)).

% knowing(+Changes, +Moves, -Knowledge): in a 4x4 cave with the textbook's rules but for Changes, after Moves.
% A move is the percepts at the start, or Facing-Action-Percepts, or to(X, Y) for a walk over visited squares.
knowing(Changes, [Start|Moves], Knowledge) :-
    retractall(wumpus_rules:game_rule(_, _)),
    append(Changes, [ width-4, height-4, walls-0, wumpuses-1, pit_odds-0.2, home_in_corner-true, facing-east,
                      pits_share-true, score_action-(-1), score_arrow-(-10), score_gold-1000, score_death-(-1000) ],
           Rules),
    forall(( member(Name-Value, Rules), \+ game_rule(Name, _) ), assertz(wumpus_rules:game_rule(Name, Value))),
    first_knowledge(Blank),
    learn(start, Start, Blank, AtHome),
    foldl(move, Moves, AtHome, Knowledge),
    !.

move(to(X, Y), Knowledge0, Knowledge) :-
    square(Knowledge0, (X, Y), Square),
    put_dict(here, Knowledge0, Square, Knowledge).
move(Facing-Action-Percepts, Knowledge0, Knowledge) :-
    put_dict(facing, Knowledge0, Facing, Turned),
    learn(Action, Percepts, Turned, Knowledge).

square(Knowledge, (Column, Row), Square) :-
    get_dict(grid, Knowledge, Grid),
    X is Column - 1, Y is Row - 1,
    square_at(Grid, X, Y, Square).

named(Knowledge, Squares, Names) :-
    get_dict(grid, Knowledge, Grid),
    findall(Name, ( square_of(Squares, Square), square_name(Grid, Square, Name) ), Unsorted),
    msort(Unsorted, Names).

proves(Rule, Moves, Names) :-
    knowing([], Moves, Knowledge),
    call(Rule, Knowledge, Squares),
    named(Knowledge, Squares, Names).

textbook([[], east-forward-[breeze], to(1, 1), north-forward-[stench]]).

:- begin_tests(deduction).

test(calm_proves_neighbours_safe, Safe == [(1,2), (2,1)]) :-
    proves(safe_frontier, [[]], Safe).
test(a_breeze_proves_nothing_safe, fail) :-
    proves(safe_frontier, [[breeze]], _).
test(textbook_pit, Pits == [(3,1)]) :-
    textbook(Moves), proves(certain_pits, Moves, Pits).
test(textbook_wumpus, Suspects == [(1,3)]) :-
    textbook(Moves), proves(wumpus_suspects, Moves, Suspects).
test(textbook_safe_square, Safe == [(2,2)]) :-
    textbook(Moves), proves(safe_frontier, Moves, Safe).
test(a_miss_is_evidence, Safe == [(2,1)]) :-
    proves(safe_frontier, [[stench], east-fire-[stench]], Safe).
test(a_scream_says_nothing_of_pits_that_share, fail) :-
    proves(safe_frontier, [[stench, breeze], east-fire-[stench, breeze, scream]], _).
test(a_scream_rules_out_a_pit_that_lies_alone, Safe == [(2,1)]) :-
    knowing([pits_share-false], [[stench, breeze], east-fire-[stench, breeze, scream]], Knowledge),
    safe_frontier(Knowledge, Squares),
    named(Knowledge, Squares, Safe).
test(counting_pits, Safe == [(1,3), (3,1)]) :-
    knowing([pits-1], [[], east-forward-[breeze], to(1, 1), north-forward-[breeze]], Knowledge),
    scenarios(Knowledge, Scenarios),
    safe_in_all(Knowledge, Scenarios, Squares),
    named(Knowledge, Squares, Safe).

:- end_tests(deduction).

:- begin_tests(odds).

% The textbook works these out as 31% for each end square, and 86% for the one in the middle.
test(two_breezes, Percents == [31, 86, 31]) :-
    knowing([], [[], east-forward-[breeze], to(1, 1), north-forward-[breeze]], Knowledge),
    scenarios(Knowledge, Scenarios),
    maplist(pit_percent(Knowledge, Scenarios), [(1,3), (2,2), (3,1)], Percents).
test(an_even_risk_is_not_taken, fail) :-
    knowing([], [[breeze]], Knowledge),
    scenarios(Knowledge, Scenarios),
    best_gamble(Knowledge, Scenarios, _, _).
test(no_shot_that_can_open_nothing, fail) :-
    knowing([], [[stench, breeze]], Knowledge),
    scenarios(Knowledge, Scenarios),
    opening_shot(Knowledge, Scenarios, _).

pit_percent(Knowledge, Scenarios, Name, Percent) :-
    square(Knowledge, Name, Square),
    aggregate_all(sum(Chance * Odds),
                  ( member(scenario(Chance, _, _, Pits, Open, Density), Scenarios),
                    ( Square in Pits -> Odds = 1 ; Square in Open, Odds = Density ) ),
                  Sum),
    Percent is round(100 * Sum).

:- end_tests(odds).

:- begin_tests(routes).

ring(Knowledge) :-
    knowing([], [[], east-forward-[], north-forward-[], west-forward-[], south-forward-[]], Knowledge).

test(turns_count, Actions == [left, forward, forward]) :-
    ring(Knowledge),
    square(Knowledge, (3,1), East), square(Knowledge, (1,3), North),
    Targets are only(East) with only(North),
    route_to_face(Knowledge, Targets, [forward], East, Actions).
test(only_visited_squares_are_walked, fail) :-
    ring(Knowledge),
    square(Knowledge, (4,4), Far),
    Targets are only(Far),
    route_to_face(Knowledge, Targets, [], _, _).

:- end_tests(routes).
