:- module(wumpus_chance,
          [ prepare_chance/0,
            seed_chance/1,              % +Seed
            note_chance_after_reset/0,
            may_use_chance/0,
            used_chance/0
          ]).

/** <module> The agent's random numbers

Seeding takes as long as a whole game, so it is done only for an agent whose code could ask for a random number.
*/

:- set_module(base(system)).

:- use_module(survey).

:- dynamic
    may_use_chance/0,
    seeds_itself/0.             % the last two resets left the same random state, from different seeds

%!  prepare_chance is det.
prepare_chance :-
    (   mentions(Word), hints_at_chance(Word) -> assertz(may_use_chance) ; true ),
    nb_setval('$wumpus_after_reset', none),
    reseed(0).

hints_at_chance(Word) :- sub_atom(Word, _, _, _, rand).
hints_at_chance(Word) :- sub_atom(Word, 0, _, _, maybe).
hints_at_chance(Word) :-        % code that is loaded or read later may do anything
    memberchk(Word, [consult, ensure_loaded, load_files, use_module, term_to_atom, atom_to_term, read_term]).

%!  seed_chance(+Seed) is det.
seed_chance(Seed) :-
    (   may_use_chance -> reseed(Seed) ; true ).

reseed(Seed) :-
    set_random(seed(Seed)),
    random_state(State),
    nb_setval('$wumpus_seeded', State).

random_state(State) :-
    (   catch(random_property(state(State)), _, fail) -> true ; State = unknown ).

%!  note_chance_after_reset is det.
note_chance_after_reset :-
    (   may_use_chance, mentions(set_random)
    ->  random_state(State),
        nb_getval('$wumpus_after_reset', Before),
        nb_setval('$wumpus_after_reset', State),
        retractall(seeds_itself),
        (   memberchk(Before, [none, State]) -> assertz(seeds_itself) ; true )
    ;   true
    ).

%!  used_chance is semidet.
%
%   The agent has drawn a number that depends on the game's seed.
used_chance :-
    \+ seeds_itself,
    nb_getval('$wumpus_seeded', Seeded),
    (   Seeded == unknown -> may_use_chance ; \+ random_state(Seeded) ).
