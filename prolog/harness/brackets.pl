:- module(wumpus_brackets,
          [ without_brackets/2,         % ?Goal, -Plain
            goal_functor/3              % +Goal, -Name, -Arity
          ]).

/** <module> Goals with empty brackets

SWI-Prolog calls `forget()` as forget/0, but functor/3 and =../2 raise an error for that term, and it does not unify
with `forget`. So a goal that an agent or a user wrote passes through this module before it is taken apart or compared.
*/

:- set_module(base(system)).

%!  without_brackets(?Goal, -Plain) is det.
%
%   Plain is `forget` for `forget()`, and Goal itself for any other term.
without_brackets(Goal, Plain) :-
    (   compound(Goal), compound_name_arity(Goal, Name, 0) -> Plain = Name ; Plain = Goal ).

%!  goal_functor(+Goal, -Name, -Arity) is det.
goal_functor(Goal, Name, Arity) :-
    without_brackets(Goal, Plain),
    functor(Plain, Name, Arity).

% The compiler drops the empty brackets. Without this hook, library(prolog_clause) could not match such a clause to its
% source text, and so could not find the place of a goal in it.
:- multifile prolog_clause:unify_clause_hook/5, prolog_clause:unify_clause/5.

prolog_clause:unify_clause_hook(Read, Compiled, Module, Position0, Position) :-
    without_any_brackets(Read, PlainRead),
    PlainRead \== Read,
    without_any_brackets(Compiled, PlainCompiled),
    prolog_clause:unify_clause(PlainRead, PlainCompiled, Module, Position0, Position).

without_any_brackets(Term, Plain) :-
    (   compound(Term), compound_name_arguments(Term, Name, Arguments), Arguments \== []
    ->  maplist(without_any_brackets, Arguments, PlainArguments),
        compound_name_arguments(Plain, Name, PlainArguments)
    ;   without_brackets(Term, Plain)
    ).
