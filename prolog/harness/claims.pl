:- module(wumpus_claims,
          [ is_file_of_rules/0,
            explorer/1,                 % -Module
            usual_goals/1,              % -Goals
            objection_to/2,             % +Text, -Objection
            goal_about/3,               % +Text, +Square, -Instance
            suppose/1,                  % +Tried
            values_of/4                 % +Text, +IsChance, +Squares, -Values
          ]).

/** <module> The questions that `wumpus verify` puts to a Prolog agent

In this module, Text is a goal that names its square by the variables X and Y. Lists of squares arrive as text, because
text is quicker to pass from Python than terms are.
*/

:- set_module(base(system)).

:- use_module(facts, [collect_erased_clauses/0]).
:- use_module(faults).
:- use_module(introspection).

%!  is_file_of_rules is semidet.
is_file_of_rules :- explorer(_).

%!  explorer(-Module) is semidet.
%
%   Module is that of library(wumpus/explorer), if it plays the agent. The harness itself must not load that library.
explorer(Module) :- wumpus_harness:entry(process, Module:_), Module == wumpus_explorer.

%!  usual_goals(-Goals) is det.
%
%   Goals has a pair [Claim, Text] for each claim that the agent defines under the claim's usual name.
usual_goals(Goals) :-
    wumpus_harness:agents_module(Module),
    findall([Claim, Text], ( usual_claim(Claim), once(usual_goal(Module, Claim, Text)) ), Goals).

usual_claim(safe).
usual_claim(Claim) :- is_file_of_rules, member(Claim, [pit, wumpus]).

usual_goal(Module, Name, Text) :- current_predicate(Module:Name/1), atom_concat(Name, '([X, Y])', Text).
usual_goal(Module, Name, Text) :- current_predicate(Module:Name/2), atom_concat(Name, '(X, Y)', Text).

%!  objection_to(+Text, -Objection) is semidet.
%
%   Objection says why the goal Text cannot be asked. Fails if the goal can be asked.
objection_to(Text, Objection) :-
    catch(( read_goal(Text, _, Module:Goal) -> true ; Error = no_square ), Error, true),
    (   Error == no_square
    ->  Objection = "It must be a goal that names its square by X and Y, such as ok(X, Y)."
    ;   nonvar(Error)
    ->  Error = error(Formal, _), message_text(error(Formal, _), Objection)
    ;   \+ predicate_property(Module:Goal, defined),
        functor(Goal, Name, Arity),
        \+ may_define(Name/Arity),
        wumpus_faults:undefined_message(Name/Arity, Objection)
    ).

read_goal(Text, Square, Goal) :- read_goal(Text, Square, Goal, _).

read_goal(Text, [X, Y], Module:Goal, Names) :-
    wumpus_harness:agents_module(Module),
    term_string(Goal, Text, [module(Module), variable_names(Names)]),
    callable(Goal),
    memberchk('X' = X, Names),
    memberchk('Y' = Y, Names).

%!  goal_about(+Text, +Square, -Instance) is det.
goal_about(Text, Square, Instance) :-
    read_goal(Text, Square, Module:Goal, Names),
    include(is_unbound, Names, Unbound),
    Options = [quoted(true), spacing(next_argument), variable_names(Unbound), module(Module)],
    format(string(Instance), '~W', [Goal, Options]).

is_unbound(_ = Value) :- var(Value).

%!  suppose(+Tried) is det.
%
%   Tried is the text of a list of [Square, Senses]. A file of rules forgets all, and notices them as it would in play.
suppose(Text) :-
    term_to_atom(Tried, Text),
    explorer(Explorer),
    Explorer:forget,
    collect_erased_clauses,
    forall(( member([Square, Senses], Tried), wumpus_harness:percepts(Senses, Percepts) ),
           Explorer:step_towards(Square, Percepts)),
    abolish_all_tables,
    forall(wumpus_harness:observing_module(Module), Module:date_facts(-1)).  % no step asserted these facts

%!  values_of(+Text, +IsChance, +Squares, -Values) is semidet.
%
%   Values has a word for each of the Squares: `none` if the goal fails, and otherwise its P if IsChance is 1, or else 1.
%   snapshot/1 undoes whatever one call of the goal asserts. It also undoes the harness's notes about an error, so if
%   the goal throws, it is called again without snapshot/1.
values_of(Text, IsChance, SquaresText, Values) :-
    keep_frames,
    read_goal(Text, Square, Goal, Names),
    (   IsChance == 1 -> memberchk('P' = Value, Names) ; Value = 1 ),
    term_to_atom(Squares, SquaresText),
    (   catch(values(snapshot(Goal), Square-Value, Squares, Values), _, fail)
    ->  true
    ;   guarded(values(Goal, Square-Value, Squares, Values), process([]))
    ).

values(Goal, Square-Value, Squares, Values) :-
    findall(Word, ( member(Square, Squares), ( call(Goal) -> as_word(Value, Word) ; Word = none ) ), Words),
    atomic_list_concat(Words, ' ', Values).

as_word(Value, Word) :-
    (   number(Value) -> true ; throw(error(format('P is ~q, which is not a number. Work it out with `is`.', [Value]), _)) ),
    Float is float(Value),
    format(atom(Word), '~15g', [Float]).
