:- module(wumpus_percepts,
          [ forget/0,
            must_be_percepts/1,         % @Percepts
            tell_kb/2,                  % +LastAction, +Percepts
            step_towards/2              % +Square, +Percepts
          ]).

/** <module> From actions and percepts to the facts of the knowledge base
*/

:- use_module(boards).
:- use_module(grid).
:- use_module(noticed).
:- use_module(rules).

%!  forget is det.
%
%   Clear the facts for a new game: the agent stands at home, and has noticed nothing yet.
forget :-
    maplist(retractall, [ visited(_), breeze(_), stench(_), glitter(_), wall(_), shot(_, _), hit(_, _), scream,
                          after_scream(_), at(_), facing(_), taken(_), has_gold ]),
    home(Home),
    game_rule(facing, Facing),
    assertz(at(Home)),
    assertz(facing(Facing)),
    reset_limits.

%!  must_be_percepts(@Percepts) is det.
%
%   Raise an error unless Percepts is a list of percepts. Without this check, a misspelt `breeze` would count as no
%   breeze, and the rules would prove something false.
must_be_percepts(Percepts) :-
    Names = [stench, breeze, glitter, bump, scream],
    (   ground(Percepts), all_among(Percepts, Names) -> true ; must_be(list(oneof(Names)), Percepts) ).

all_among([], _).
all_among([Percept|Percepts], Names) :- memberchk(Percept, Names), all_among(Percepts, Names).

%!  tell_kb(+LastAction, +Percepts) is nondet.
%
%   Update the facts with the effect of LastAction and with the Percepts that followed it. At the start of a game,
%   LastAction is `start`. The caller must take only the first answer.
tell_kb(start, Percepts) :-
    at(Home),
    notice(Home, Percepts).
tell_kb(forward, Percepts) :-
    square_ahead(Square),
    step_towards(Square, Percepts).
tell_kb(left, _) :-
    retract(facing(Facing)),
    sides(Facing, Left, _),
    assertz(facing(Left)).
tell_kb(right, _) :-
    retract(facing(Facing)),
    sides(Facing, _, Right),
    assertz(facing(Right)).
tell_kb(take, _) :-
    at(Here),
    (   retract(glitter(Here)) -> assertz(taken(Here)), note(has_gold) ; true ).
tell_kb(fire, Percepts) :-
    at(Here),
    square_ahead(Square),
    (   has_arrow -> assertz(shot(Here, Square)) ; true ),
    (   memberchk(scream, Percepts) -> assertz(hit(Here, Square)), note(scream) ; true ).
tell_kb(climb, _).

%!  step_towards(+Square, +Percepts) is det.
step_towards(Square, Percepts) :-
    (   memberchk(bump, Percepts)
    ->  ( wall(Square) -> true ; add(wall(Square)) ),
        narrow_limits
    ;   retractall(at(_)),
        assertz(at(Square)),
        notice(Square, Percepts)
    ).

notice(Square, Percepts) :-
    (   visited(Square)
    ->  true
    ;   add(visited(Square)),
        (   scream -> assertz(after_scream(Square)) ; true ),
        maplist(notice_one(Square), Percepts),
        extend_span(Square)
    ).

notice_one(Square, Percept) :-
    (   fact(Percept, Square, Fact) -> add(Fact) ; true ).

% A file of rules gets its facts sorted by square. So its answers depend on what it has noticed, and never on the route
% that it took, and `wumpus verify` can ask it about a situation without trying every route. Caves that are too large to
% verify are spared the work.
add(Fact) :-
    functor(Fact, Name, 1),
    functor(Other, Name, 1),
    (   current_module(wumpus_explorer), predicate_property(visited(_), number_of_clauses(Visited)), Visited =< 256
    ->  findall(Other, ( clause(Other, true, Clause), Other @> Fact, erase(Clause) ), Later)
    ;   Later = []
    ),
    maplist(assertz, [Fact|Later]).

fact(stench, Square, stench(Square)).
fact(breeze, Square, breeze(Square)).
fact(glitter, Square, glitter(Square)).

note(Fact) :-
    (   call(Fact) -> true ; assertz(Fact) ).

square_ahead(Square) :-
    at(Here),
    facing(Facing),
    ahead(Here, Facing, Square).
