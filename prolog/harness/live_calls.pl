:- module(wumpus_live_calls,
          [ note_deep_calls/0,
            deep_call/2,                % ?Module:Name/Arity, -Text
            repeats/1,                  % ?Module:Name/Arity
            note_unbound/2,             % +Ball, +Frame
            unbound_words/1,            % -Text
            forget_calls/0
          ]).

/** <module> The arguments of the agent's calls, read from the stack before an error unwinds it
*/

:- set_module(base(system)).

:- use_module(introspection).
:- use_module(sources).

:- dynamic
    deep_call/2,                % deep_call(Predicate, Text): a call of Predicate, seen when the stacks were large
    repeats/1,                  % repeats(Predicate): Predicate was on the stack three times or more at that moment
    unbound_words/1.            % unbound_words(Text): describes the goal that threw an instantiation error

forget_calls :-
    retractall(deep_call(_, _)),
    retractall(repeats(_)),
    retractall(unbound_words(_)).

% Frame is Start, or one of the Most nearest frames above Start.
frame_above(Start, _, Start).
frame_above(Start, Most, Frame) :-
    Most > 0,
    prolog_frame_attribute(Start, parent, Parent),
    Fewer is Most - 1,
    frame_above(Parent, Fewer, Frame).

agents_frame(Frame, Clause) :-
    prolog_frame_attribute(Frame, clause, Clause),
    agent_clause(Clause).

%!  note_deep_calls is det.
note_deep_calls :-
    prolog_current_frame(Here),
    findall(Predicate-Frame,
            ( frame_above(Here, 24, Frame), agents_frame(Frame, Clause), clause_property(Clause, predicate(Predicate)) ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    forall(member(Predicate-Frames, Groups), note_frames(Predicate, Frames)).

note_frames(Predicate, Frames) :-
    (   Frames = [_, _, _|_], \+ repeats(Predicate) -> assertz(repeats(Predicate)) ; true ),
    (   member(Frame, Frames), call_text(Frame, Text)
    ->  retractall(deep_call(Predicate, _)), assertz(deep_call(Predicate, Text))
    ;   true
    ).

% Fails if the garbage collector has wiped an argument, which it does once the clause no longer needs that argument.
call_text(Frame, Text) :-
    prolog_frame_attribute(Frame, goal, Qualified),
    strip_module(Qualified, _, Goal),
    compound(Goal),
    \+ ( arg(_, Goal, Argument), Argument == '<garbage_collected>' ),
    outline_of(5, Goal, Outline),
    format(string(Text), '~W', [Outline, [quoted(true), numbervars(true), spacing(next_argument), max_depth(8)]]).

% Outline is the top Depth levels of a term that may be huge, with `_` for each variable.
outline_of(Depth, Term, Outline) :-
    (   var(Term) -> Outline = '$VAR'('_')
    ;   atomic(Term) -> Outline = Term
    ;   Depth =:= 0 -> Outline = '...'
    ;   compound_name_arity(Term, _, Arity), Arity > 20 -> Outline = '...'
    ;   compound_name_arguments(Term, Name, Arguments),
        Less is Depth - 1,
        maplist(outline_of(Less), Arguments, Outlines),
        compound_name_arguments(Outline, Name, Outlines)
    ).

%!  note_unbound(+Ball, +Frame) is det.
%
%   Frame has thrown Ball. If Ball is an instantiation error, compare the agent's goal as it was written with the goal
%   as it was called, and note which of its variables had no value.
note_unbound(Ball, Frame) :-
    retractall(unbound_words(_)),
    (   subsumes_term(error(instantiation_error, _), Ball), catch(unbound_in(Frame, Text), error(_, _), fail)
    ->  assertz(unbound_words(Text))
    ;   true
    ).

unbound_in(Thrower, Text) :-
    once(( frame_above(Thrower, 50, Frame), prolog_frame_attribute(Frame, parent, Parent), agents_frame(Parent, Clause) )),
    prolog_frame_attribute(Frame, pc, Counter),
    goal_source(Clause, Counter, Source),
    clause_property(Clause, module(Module)),
    term_string(Written, Source, [variable_names(Names), module(Module)]),
    prolog_frame_attribute(Frame, goal, Qualified),
    strip_module(Qualified, _, Called),
    (   Written = (_ is Inputs) -> Called = (_ is Values) ; Inputs = Written, Values = Called ),
    findall(Lack, ( member(Name=Variable, Names), once(value_in(Inputs, Values, Variable, Value)), lack(Name, Value, Lack) ),
            Lacks),
    normalize_space(string(Goal), Source),
    (   Lacks == []
    ->  format(string(Text), 'The goal is `~w`.', [Goal])
    ;   atomic_list_concat(Lacks, ' and ', All),
        format(string(Text), 'In `~w`, ~w.', [Goal, All])
    ).

goal_source(Clause, Counter, Source) :-
    prolog_stack:subgoal_position(Clause, Counter, File, Start, End),
    Start > 0,
    source_text(File, Text),
    Length is End - Start,
    sub_string(Text, Start, Length, _, Source).

% Value is the part of Called at a position where Written has Variable.
value_in(Written, Called, Variable, Called) :- Written == Variable.
value_in(Written, Called, Variable, Value) :-
    compound(Written),
    compound(Called),
    compound_name_arity(Written, Name, Arity),
    compound_name_arity(Called, Name, Arity),
    arg(Index, Written, WrittenPart),
    arg(Index, Called, CalledPart),
    value_in(WrittenPart, CalledPart, Variable, Value).

lack(Name, Value, Text) :-
    (   var(Value)
    ->  format(string(Text), '~w has no value yet', [Name])
    ;   \+ ground(Value),
        outline_of(4, Value, Outline),
        format(string(Text), '~w is only ~W', [Name, Outline, [quoted(true), numbervars(true)]])
    ).
