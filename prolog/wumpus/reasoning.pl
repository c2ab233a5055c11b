:- module(wumpus_reasoning,
          [ start_game/0, next_action/3, place/3,
            on_gold/1, has_gold/1, frontier/2, safe_frontier/2, certain_pits/2, wumpus_suspects/2,
            scenarios/2, safe_in_all/3, opening_shot/3, best_shot/4, best_gamble/4,
            (are)/2, square_of/2,
            op(700, xfx, are), op(500, yfx, with), op(500, yfx, within), op(500, yfx, without)
          ]).

/** <module> The knowledge base behind an interface of sets of squares and aims

This is the interface of version 1.0, which docs/prolog-library.md describes. It does no reasoning itself, and only
translates to the other modules. A set is an ordered list of squares, and scenarios are the models of models.pl. The
Knowledge argument is a placeholder: every predicate reads the current facts of kb.pl.
*/

:- use_module(conclusions, []).
:- use_module(gambles, []).
:- use_module(kb).
:- use_module(models).
:- use_module(plan).
:- use_module(routes).
:- use_module(shots).

:- meta_predicate next_action(2, +, -).

start_game :- new_game.

next_action(Choose, Percepts, Action) :- follow_plan(plan_for(Choose), Percepts, Action).

plan_for(Choose, Actions, Reason) :- call(Choose, knowledge, Aim), aim_plan(Aim, Actions, Reason).

aim_plan(take(Why), [take], Reason) :- string_concat("Taking the gold: ", Why, Reason).
aim_plan(leave(Why), Actions, Reason) :- way_out(Actions), string_concat("Leaving: ", Why, Reason).
aim_plan(shoot(Square, Why), Actions, shoot(Square, Why)) :- way_to_shoot(Square, Actions).
aim_plan(enter(Squares, Why), Actions, enter(Square, Why)) :-
    way_to_enter(Squares, Square, Actions).

place(_, [X, Y], Place) :- ( game_rule(home_in_corner, true) -> Place = (X, Y) ; Place = home+(X, Y) ).

on_gold(_) :- at(Here), glitter(Here).
has_gold(_) :- has_gold.
frontier(_, Squares) :- findall(Square, frontier(Square), Squares).
safe_frontier(_, Squares) :- setof(Square, ( frontier(Square), safe(Square) ), Squares).
certain_pits(_, Squares) :- wumpus_kb:proved_pits(Squares).
wumpus_suspects(_, Squares) :- wumpus_kb:wumpus_suspects(Suspects), sort(Suspects, Squares).

scenarios(_, Models) :- models(Models).
safe_in_all(_, _, Squares) :- safe_in_every_model(Squares).
opening_shot(_, _, Square) :- opening_shot(Square).
best_shot(_, Models, Square, Points) :- best_shot(Models, Square, Points).
best_gamble(_, Models, Square, prospect(Points, Risk)) :- wumpus_gambles:best_gamble(Models, Square, Risk, Points).

Set are only(Square) => Set = [Square].
Set are Left with Right => A are Left, B are Right, ord_union(A, B, Set).
Set are Left within Right => A are Left, B are Right, ord_intersection(A, B, Set).
Set are Left without Right => A are Left, B are Right, ord_subtract(A, B, Set).
Set are Squares => Set = Squares.

square_of(Squares, Square) :- member(Square, Squares).
