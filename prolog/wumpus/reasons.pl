:- module(wumpus_reasons,
          [ reason_text/2               % +Reason, -Text
          ]).

/** <module> Putting the reasons that the rules give into words
*/

:- use_module(noticed).
:- use_module(rules).

%!  proved(?Conclusion) is nondet.
%
%   Some reasons cite a conclusion of the knowledge base. The clauses for this predicate are in conclusions.pl and not
%   here, so that an agent with rules of its own can give reasons without loading kb.pl.
:- multifile proved/1.

%!  reason_text(+Reason, -Text) is det.
reason_text(Reason, Text) :-
    (   reason(Reason, Parts, []) -> atomics_to_string(Parts, Text) ; format(string(Text), '~w', [Reason]) ).

reason(glitter) --> ['Taking the gold: it glitters here.'].
reason(has_gold) --> ['Leaving: I have the gold.'].
reason(nothing_safe) --> ['Leaving: no square is left that I can prove safe.'].
reason(too_risky([])) --> ['Leaving: there is no square left to try.'].
reason(too_risky(Risks)) --> ['Leaving: no step promises enough for its chance of death: '], risks(Risks), ['.'].
reason(enter(Square, Why)) --> ['Going to '], square(Square), [': '], why(Why, Square).
reason(shoot(Square, Why)) --> ['Shooting at '], square(Square), [': '], why(Why, Square).

why(safe(NoPit, NoWumpus), _) -->
    ['no pit, since '], clue(NoPit), ['; no wumpus, since '], clue(NoWumpus), ['.'].
why(every_model, Square) -->
    { proved(no_pit(Square, NoPit)) -> true ; NoPit = counting },
    { proved(no_wumpus(Square, NoWumpus)) -> true ; NoWumpus = no_model },
    why(safe(NoPit, NoWumpus), Square).
why(gamble(Risk, Points), _) -->
    { Worth is round(Points) },
    ['a gamble. The chance of death is '], percent(Risk), [', and the step is worth about ', Worth, ' points.'].
why(opening, Square) --> suspicion(Square), ['; the shot may make a square safe.'].
why(better_odds, Square) --> { game_rule(score_kill, Reward), Reward > 0 }, why(reward, Square).
why(better_odds, Square) --> suspicion(Square), ['; the shot makes the odds better.'].
why(reward, Square) --> suspicion(Square), ['; the shot is worth its price.'].
why(Other, _) --> { format(string(Text), '~w', [Other]) }, [Text].

clue(no_breeze(Square)) --> square(Square), [' has no breeze'].
clue(no_stench(Square)) --> square(Square), [' has no stench'].
clue(far_from(Square)) --> ['it must be next to the stench at '], square(Square).
clue(wumpus_died_there) --> ['the wumpus died there'].
clue(scream) --> ['I heard its scream'].
clue(screams) --> ['I heard them all scream'].
clue(hit) --> ['my arrow left none alive there'].
clue(missed) --> ['my arrow met none there'].
clue(counting) --> { game_rule(pits, 0) }, ['the cave has none'].
clue(counting) --> { game_rule(pits, Pits) }, ['in every model the cave''s pits, ', Pits, ' in all, lie elsewhere'].
clue(counting) --> clue(no_model).
clue(no_model) --> ['no model of the cave has one there'].

suspicion(Square) -->
    { findall(Stench, ( stench(Stench), adjacent(Stench, Square) ), Stenches) },
    (   { proved(wumpus(Square)), ( game_rule(wumpuses, 1) ; Stenches = [_] ) } -> ['only that square can explain'] ; ['it may explain'] ),
    (   { Stenches = [_] } -> [' the stench at '] ; [' the stenches at '] ),
    squares(Stenches).

risks([Risk-Square|Risks]) -->
    percent(Risk), [' at '], square(Square),
    (   { Risks == [] } -> [] ; [', '], risks(Risks) ).

percent(Share) --> { Percent is round(100 * Share) }, ( { Percent =:= 0 } -> ['under 1%'] ; [Percent, '%'] ).

squares([Square|Squares]) -->
    square(Square),
    (   { Squares == [] } -> [] ; ( { Squares = [_] } -> [' and '] ; [', '] ), squares(Squares) ).

square([X, Y]) --> ['(', X, ', ', Y, ')'].
