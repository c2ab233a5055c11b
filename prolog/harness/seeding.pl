:- module(wumpus_seeding,
          [ seed_game/1,                % +Seed
            note_reset/0,
            drew_random/0
          ]).

/** <module> The agent's random numbers

Every game is seeded. A change in the generator's state shows that the agent has drawn a number. The states
are kept in global variables, which outlast the game.
*/

:- set_module(base(system)).

%!  seed_game(+Seed) is det.
%
%   Seed the generator, unless Seed is -1. Seeding takes as long as a short game, so an agent that is known to draw no
%   numbers gets -1.
seed_game(Seed) :-
    (   Seed == -1 -> State = unseeded ; set_random(seed(Seed)), random_state(State) ),
    nb_setval('$wumpus_seeded', State).

% If this build of SWI-Prolog cannot show the generator's state, the agent is assumed to draw numbers in every game.
random_state(State) :-
    (   catch(random_property(state(State)), _, fail) -> true ; State is random(1 << 60) ).

%!  note_reset is det.
%
%   An agent is taken to seed the generator itself, unless its last two resets left different states.
note_reset :-
    random_state(State),
    (   nb_current('$wumpus_reset', Before-_), Before \== State -> Seeder = game ; Seeder = agent ),
    nb_setval('$wumpus_reset', State-Seeder).

%!  drew_random is semidet.
%
%   This game has drawn a number that depends on its seed.
drew_random :-
    nb_current('$wumpus_seeded', Before),
    Before \== unseeded,
    \+ nb_current('$wumpus_reset', _-agent),
    random_state(Now),
    Now \== Before.
