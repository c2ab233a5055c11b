:- module(wumpus_seeding,
          [ seed_game/1,                % +Seed
            note_reset/0,
            missed_its_seed/0,
            drew_random/0
          ]).

/** <module> The agent's random numbers

Seeding takes as long as a whole game. So it stops once the first games have left the generator's state as it was.
If a later game moves that state after all, it has missed its seed, and is played again; from then on, every game
is seeded.
*/

:- set_module(base(system)).

:- dynamic
    seeded_games/1,             % seeded_games(Count), or seeded_games(all)
    unseeded/0,                 % this game was not seeded
    state_at_start/1,
    state_after_reset/1,
    seeds_itself/0.             % the last two resets left the same state, from different seeds

seeded_games(0).

first_games(20).

%!  seed_game(+Seed) is det.
seed_game(Seed) :-
    seeded_games(Count0),
    (   ( Count0 == all ; has_drawn ) -> Count = all ; first_games(Count0) -> Count = none ; Count is Count0 + 1 ),
    (   Count == none
    ->  ( unseeded -> true ; assertz(unseeded) )
    ;   retractall(unseeded),
        replace(seeded_games, Count),
        set_random(seed(Seed)),
        random_state(State),
        replace(state_at_start, State)
    ).

replace(Name, Value) :-
    functor(Old, Name, 1),
    retractall(Old),
    New =.. [Name, Value],
    assertz(New).

% A build that does not show the state is taken to draw in every game.
random_state(State) :-
    (   catch(random_property(state(State)), _, fail) -> true ; State is random(1 << 60) ).

has_drawn :- state_at_start(Before), random_state(Now), Now \== Before.

%!  missed_its_seed is semidet.
missed_its_seed :- unseeded, has_drawn.

%!  note_reset is det.
note_reset :-
    (   unseeded
    ->  true
    ;   random_state(State),
        retractall(seeds_itself),
        (   state_after_reset(Before), Before \== State -> true ; assertz(seeds_itself) ),
        replace(state_after_reset, State)
    ).

%!  drew_random is semidet.
%
%   This game has drawn a number that depends on its seed.
drew_random :- \+ seeds_itself, has_drawn.
