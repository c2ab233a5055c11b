:- module(wumpus_seeding,
          [ seed_game/1,                % +Seed
            note_reset/0,
            drew_random/0
          ]).

/** <module> The agent's random numbers

Every game is seeded. A change in the generator's state shows that the agent has drawn a number.
*/

:- set_module(base(system)).

:- dynamic
    state_at_start/1,           % state_at_start(State): just after this game was seeded
    state_after_reset/1,
    seeds_itself/0.             % the last two resets left the same state, from different seeds

%!  seed_game(+Seed) is det.
%
%   Seed the generator, unless Seed is -1. Seeding takes as long as a short game, so an agent that is known to draw no
%   numbers gets -1.
seed_game(Seed) :-
    retractall(state_at_start(_)),
    (   Seed == -1
    ->  true
    ;   set_random(seed(Seed)),
        random_state(State),
        assertz(state_at_start(State))
    ).

% If this build of SWI-Prolog cannot show the generator's state, the agent is assumed to draw numbers in every game.
random_state(State) :-
    (   catch(random_property(state(State)), _, fail) -> true ; State is random(1 << 60) ).

%!  note_reset is det.
note_reset :-
    (   state_at_start(_)
    ->  random_state(State),
        retractall(seeds_itself),
        (   retract(state_after_reset(Before)), Before \== State -> true ; assertz(seeds_itself) ),
        assertz(state_after_reset(State))
    ;   true
    ).

%!  drew_random is semidet.
%
%   This game has drawn a number that depends on its seed.
drew_random :-
    state_at_start(Before),
    \+ seeds_itself,
    random_state(Now),
    Now \== Before.
