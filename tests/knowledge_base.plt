% The library behind careful and hunter. test_agents.py runs this file.

:- use_module(library(plunit)).
:- use_module(library(wumpus/kb)).
:- use_module(library(wumpus/planning)).
:- use_module(library(wumpus/percepts)).

:- findall(Name-Value, game_rule(Name, Value), Rules), assertz(textbook_rules(Rules)).

% after(+Changes, +Moves): by the textbook's rules but for Changes, where `none` withholds a rule. A move is
% Facing-Action-Percepts, or to(Square) for a walk over visited squares; the first is the percepts at the start.
after(Changes, [Start|Moves]) :-
    textbook_rules(Rules),
    retractall(game_rule(_, _)),
    forall(( member(Name-Value, Changes) ; member(Name-Value, Rules), \+ memberchk(Name-_, Changes) ),
           ( Value == none -> true ; assertz(game_rule(Name, Value)) )),
    new_game,
    once(tell_kb(start, Start)),
    once(maplist(move, Moves)).

move(to(Square)) :- retractall(at(_)), assertz(at(Square)).
move(Facing-Action-Percepts) :- retractall(facing(_)), assertz(facing(Facing)), tell_kb(Action, Percepts).

textbook :- after([], [[], east-forward-[breeze], to([1, 1]), north-forward-[stench]]).
two_breezes(Changes) :- after(Changes, [[], east-forward-[breeze], to([1, 1]), north-forward-[breeze]]).

:- begin_tests(rules).

test(calm_proves_neighbours_safe, all(S == [[1,1], [1,2], [2,1]])) :- after([], [[]]), safe(S).
test(a_breeze_proves_nothing_safe, all(S == [[1,1]])) :- after([], [[breeze]]), safe(S).
test(textbook_pit, all(S == [[3,1]])) :- textbook, pit(S).
test(textbook_wumpus, all(S == [[1,3]])) :- textbook, wumpus(S).
test(textbook_safe, all(S == [[1,1], [1,2], [2,1], [2,2]])) :- textbook, safe(S).
test(a_pit_with_two_proofs_comes_once, all(S == [[2,2]])) :-
    after([width-3, height-3], [[], east-forward-[breeze], east-forward-[], to([1, 1]), north-forward-[breeze], north-forward-[]]),
    pit(S).
test(given_or_unbound, [forall(member(Rule, [no_pit, no_wumpus, pit, wumpus, safe, frontier])), Found == Given]) :-
    textbook,
    findall(S, call(Rule, S), Found),
    findall([X, Y], ( between(0, 5, X), between(0, 5, Y), call(Rule, [X, Y]) ), Given).
test(adjacent_both_ways, all(S == [[1,2], [2,1]])) :- textbook, adjacent(S, [1, 1]), adjacent([1, 1], S).
test(a_wall_is_not_safe, fail) :- after([walls-1], [[], east-forward-[bump]]), safe([2, 1]).
test(a_miss_is_evidence, all(S == [[1,1], [2,1]])) :- after([], [[stench], east-fire-[stench]]), safe(S).
test(a_scream_says_nothing_of_pits_that_share, fail) :-
    after([], [[stench, breeze], east-fire-[stench, breeze, scream]]), safe([2, 1]).
test(a_scream_rules_out_a_pit_that_lies_alone, all(S == [[1,1], [2,1]])) :-
    after([pits_share-false], [[stench, breeze], east-fire-[stench, breeze, scream]]), safe(S).
test(reasons_for_every_square, all(S == [[1,1], [1,2], [2,1], [2,2]])) :- textbook, safe(S, _).
test(a_square_is_a_list, error(type_error(_, (2, 1)))) :- safe((2, 1)).
test(a_misspelt_percept_changes_nothing, all(S == [])) :-
    new_game, catch(follow_plan(=, [breez], _), error(_, _), true), visited(S).
test(home_may_be_anywhere, all(S == [[-1,0], [0,-1], [0,0], [0,1], [1,0]])) :-
    after([home_in_corner-false], [[]]), safe(S).

:- end_tests(rules).

:- begin_tests(models).

test(counting_pits, Safe == [[1,3], [3,1]]) :- two_breezes([pits-1, pit_odds-none]), safe_in_every_model(Safe).
test(odds_prove_nothing, fail) :- two_breezes([]), safe_in_every_model(_).
test(the_textbooks_chances, all(Percent == [31, 86, 31, 20, 0])) :-
    two_breezes([]),
    member(Square, [[1,3], [2,2], [3,1], [4,4], [1,1]]),
    pit_chance(Square, Chance),
    Percent is round(100 * Chance).
test(the_chances_add_up_to_the_count, true(abs(Sum - 3) < 1e-9)) :-
    two_breezes([pits-3, pit_odds-none]),
    aggregate_all(sum(Chance), pit_chance(_, Chance), Sum).
test(an_even_risk_is_not_taken, fail) :- after([], [[breeze]]), models(Models), best_gamble(Models, _, _, _).
test(no_shot_that_can_open_nothing, fail) :- after([], [[stench, breeze]]), opening_shot(_).

:- end_tests(models).

:- begin_tests(routes).

ring :- after([], [[], east-forward-[], north-forward-[], west-forward-[], south-forward-[]]).

test(turns_count, Square-Actions == [3,1]-[left, forward, forward]) :- ring, way_to_enter([[1,3], [3,1]], Square, Actions).
test(only_visited_squares_are_walked, fail) :- ring, way_to_enter([[4,4]], _, _).

:- end_tests(routes).
