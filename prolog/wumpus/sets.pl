:- module(wumpus_sets,
          [ (are)/2,                    % -Set, +Expression
            (in)/2,                     % +Square, +Expression
            none/1,                     % +Expression
            some/1,                     % +Expression
            size/2,                     % +Expression, -Size
            square_of/2,                % +Set, -Square
            first_square/2,             % +Set, -Square
            op(700, xfx, are),
            op(700, xfx, in),
            op(500, yfx, with),
            op(500, yfx, within),
            op(500, yfx, without)
          ]).

/** <module> Sets of squares

A square is a small integer (grid.pl numbers them), and a set of squares is an
integer with those bits set. So a rule can be applied to every square at once,
and written much as it is said:

    Safe are Frontier within PitFree without Suspects

An expression is read from left to right. It is made of sets, `only(Square)`,
`with` (union), `within` (intersection) and `without` (difference). The empty set is 0.
*/

:- set_prolog_flag(optimise, true).

%!  are(-Set, +Expression) is det.
Set are Expression :- run(Set are Expression).

%!  in(+Square, +Expression) is semidet.
Square in Expression :- run(Square in Expression).

%!  none(+Expression) is semidet.
none(Expression) :- run(none(Expression)).

%!  some(+Expression) is semidet.
some(Expression) :- run(some(Expression)).

%!  size(+Expression, -Size) is det.
size(Expression, Size) :- run(size(Expression, Size)).

%!  square_of(+Set, -Square) is nondet.
square_of(Set, Square) :-
    Set > 0,
    First is lsb(Set),
    (   Square = First
    ;   Rest is Set /\ (Set - 1),
        square_of(Rest, Square)
    ).

%!  first_square(+Set, -Square) is semidet.
first_square(Set, Square) :-
    Set > 0,
    Square is lsb(Set).

run(Goal) :-
    arithmetic(Goal, Arithmetic),
    call(Arithmetic).

arithmetic(Set are E,    Set is Bits)                :- bits(E, Bits).
arithmetic(Square in E,  getbit(Bits, Square) =:= 1) :- bits(E, Bits).
arithmetic(none(E),      Bits =:= 0)                 :- bits(E, Bits).
arithmetic(some(E),      Bits =\= 0)                 :- bits(E, Bits).
arithmetic(size(E, N),   N is popcount(Bits))        :- bits(E, Bits).

bits(Set, Set) :- var(Set), !.
bits(only(Square), 1 << Square) :- !.
bits(A with B,    X \/ Y)   :- !, bits(A, X), bits(B, Y).
bits(A within B,  X /\ Y)   :- !, bits(A, X), bits(B, Y).
bits(A without B, X /\ \ Y) :- !, bits(A, X), bits(B, Y).
bits(Set, Set).

% In a file that imports this one, the goals above are compiled straight to their arithmetic.
:- multifile user:goal_expansion/2.
:- dynamic user:goal_expansion/2.

user:goal_expansion(Goal, Arithmetic) :-
    arithmetic(Goal, Arithmetic),
    prolog_load_context(module, Module),
    predicate_property(Module:Goal, imported_from(wumpus_sets)).
