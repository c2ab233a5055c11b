:- module(wumpus_introspection,
          [ mark_known_predicates/0,
            agent_module/1,             % ?Module
            harness_module/1,           % +Module
            agent_predicate/1,          % ?Module:Head
            is_agents/1,                % +Module:Head
            body_goals/2,               % +Body, -Goals
            goals//2,                   % +Body, -Frame
            has_part/2,                 % +Term, +Part
            written_goal/5,             % +Clause, +Index, -Body, -Names, -File:Line
            agent_clause/1,             % +Clause
            mentions/1,                 % ?Word
            may_define/1,               % +Name/Arity
            clause_with/2,              % +Term, -Clause
            clause_place/2,             % +Clause, -File:Line
            goal_place/3,               % +Clause, +ProgramCounter, -File:Line
            predicate_place/2,          % +Module:Name/Arity, -File:Line
            sum_in_head/4,              % +Module:Name/Arity, -Name/Arity, -Sum, -File:Line
            similar_predicate/2,        % +Name/Arity, -Module:Name/Arity
            undefined_predicates/1      % -Rows
          ]).

/** <module> Questions about the agent's code

The agent's code is all that was loaded after mark_known_predicates/0, outside
SWI-Prolog's libraries.
*/

:- set_module(base(system)).

:- use_module(brackets).
:- use_module(sources).

:- multifile prolog_stack:subgoal_position/5.       % library(prolog_stack) is loaded at the first fault

:- dynamic known/2, word/1, words_collected/0, undefined/3.

%!  mark_known_predicates is det.
%
%   Record the predicates that the module `user` has now. They come from SWI-Prolog and pyswip, and not from the agent.
mark_known_predicates :-
    forall(current_predicate(user:Name/Arity), assertz(known(Name, Arity))).

agent_module(Module) :-
    current_module(Module),
    '$module_property'(Module, class(user)),
    \+ ours(Module).

ours(wumpus_rules).
ours(wumpus_commands).
ours(prolog).
ours(Module) :- harness_module(Module).

%!  harness_module(+Module) is semidet.
harness_module(Module) :-
    module_property(Module, file(File)),
    module_property(wumpus_introspection, file(Here)),
    file_directory_name(Here, Folder),
    file_directory_name(File, Folder).

%!  agent_predicate(?Predicate) is nondet.
agent_predicate(Module:Head) :-
    agent_module(Module),
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    is_agents(Module:Head).

%!  is_agents(+Predicate) is semidet.
%
%   Predicate, which is visible in one of the agent's modules, is the agent's own.
is_agents(Module:Head) :-
    functor(Head, Name, Arity),
    \+ ( Module == user, known(Name, Arity) ),
    \+ sub_atom(Name, 0, _, _, '$'),
    \+ predicate_property(Module:Head, imported_from(_)),
    \+ predicate_property(Module:Head, foreign),
    \+ ( Module == user, is_librarys_hook(Head) ).

is_librarys_hook(Head) :-
    predicate_property(user:Head, multifile),
    source_file(user:Head, File),
    is_prologs_own(File).

%!  agent_clause(+Clause) is semidet.
agent_clause(Clause) :-
    clause_property(Clause, predicate(Module:_)),
    agent_module(Module),
    clause_property(Clause, file(File)),
    \+ is_our_library(File).

code(Head, Body, Clause) :-
    agent_predicate(Module:Head),
    catch(clause(Module:Head, Body, Clause), error(permission_error(_, _, _), _), fail).

%!  mentions(?Word) is nondet.
%
%   Word is an atom, or the name of a term, somewhere in the agent's clauses as they were loaded. Our own library is not
%   searched, because it keeps no state outside its dynamic facts.
mentions(Word) :-
    (   words_collected
    ->  true
    ;   findall(Each, ( code(Head, Body, Clause), \+ in_our_library(Clause), word_in(Head-Body, Each) ), All),
        sort(All, Words),
        forall(member(Each, Words), assertz(word(Each))),
        assertz(words_collected)
    ),
    word(Word).

%!  may_define(+Indicator) is semidet.
%
%   One of the agent's clauses asserts this predicate, passes it to retractall/1, or mentions it as Name/Arity, which is
%   the form that dynamic/1 and current_predicate/1 take.
may_define(Name/Arity) :-
    functor(Head, Name, Arity),
    code(_, Body, Clause),
    Body \== true,
    \+ in_our_library(Clause),
    member(Use, [assert(Head), asserta(Head), assertz(Head), retractall(Head), Name/Arity]),
    has_part(Body, Use),
    !.

in_our_library(Clause) :-
    clause_property(Clause, file(File)),
    is_our_library(File).

word_in(Term, Word) :-
    part_of(Term, Part),
    (   atom(Part) -> Word = Part ; compound(Part), compound_name_arity(Part, Word, _), atom(Word) ).

part_of(Term, Term).
part_of(Term, Part) :-
    compound(Term),
    arg(_, Term, Argument),
    part_of(Argument, Part).

%!  clause_with(+Term, -Clause) is nondet.
clause_with(Term, Clause) :-
    code(Head, Body, Clause),
    clause_property(Clause, file(_)),
    has_part(Head-Body, Term).

%!  has_part(+Term, +Wanted) is semidet.
has_part(Term, Wanted) :-
    once(( part_of(Term, Part), nonvar(Part), subsumes_term(Wanted, Part) )).

%!  clause_place(+Clause, -Place) is semidet.
clause_place(Clause, File:Line) :-
    clause_property(Clause, file(File)),
    clause_property(Clause, line_count(Line)).

%!  goal_place(+Clause, +ProgramCounter, -Place) is semidet.
%
%   Place is the line of the goal at ProgramCounter or, if that is not known, the line of the clause. The lines are
%   counted here, because library(prolog_stack) gives a number that is one too low for a last line without a newline.
goal_place(Clause, Counter, File:Line) :-
    catch(( prolog_stack:subgoal_position(Clause, Counter, File, Offset, _), line_of(File, Offset, Line) ), _, fail),
    !.
goal_place(Clause, _, Place) :-
    clause_place(Clause, Place).

%!  written_goal(+Clause, +Index, -Body, -Names, -Place) is semidet.
%
%   Body is the body of Clause, and Names are the names that its variables have in the source. Place is the place of the
%   body's goal number Index.
written_goal(Clause, Index, Body, Names, File:Line) :-
    catch(clause_info(Clause, File, Position, _, [body(Body), variable_names(Names)]), _, fail),
    Position = term_position(_, _, _, _, [_, BodyPosition]),
    phrase(goal_offsets(Body, BodyPosition), Offsets),
    nth1(Index, Offsets, Offset),
    line_of(File, Offset, Line).

goal_offsets(Body, Position) -->
    (   { nonvar(Position), Position = parentheses_term_position(_, _, Inner) }
    ->  goal_offsets(Body, Inner)
    ;   { is_control(Body) }
    ->  { nonvar(Position), Position = term_position(_, _, _, _, [First, Second]), Body =.. [_, A, B] },
        goal_offsets(A, First), goal_offsets(B, Second)
    ;   { nonvar(Position), arg(1, Position, Offset), integer(Offset) }, [Offset]
    ).

%!  body_goals(+Body, -Goals) is det.
%
%   Goals are the goals of Body from left to right, without its control structures.
body_goals(Body, Goals) :- phrase(goals(Body, _), Pairs), pairs_keys(Pairs, Goals).

%!  goals(+Body, -Frame)// is det.
%
%   List a pair Goal-Hole for each goal of Body. Frame is a copy of Body's control structures, with the variable Hole in
%   the place of each Goal.
goals(Body, Frame) -->
    (   { is_control(Body) }
    ->  { Body =.. [Name, A, B], Frame =.. [Name, FrameA, FrameB] },
        goals(A, FrameA), goals(B, FrameB)
    ;   [Body-Frame]
    ).

is_control(Body) :- compound(Body), compound_name_arity(Body, Name, 2), memberchk(Name, [',', ;, ->, *->]).

% Offset 0 is rejected: no goal starts a file, and macro expansion gives that offset to the goals that it makes.
line_of(File, Offset, Line) :-
    Offset > 0,
    source_text(File, Text),
    sub_string(Text, 0, Offset, _, Before),
    split_string(Before, "\n", "", Lines),
    length(Lines, Line).

%!  predicate_place(+Predicate, -Place) is det.
%
%   Place is the place of Predicate's first clause, or '':0 if there is none.
predicate_place(Module:Name/Arity, Place) :-
    functor(Head, Name, Arity),
    (   nth_clause(Module:Head, 1, Clause), clause_place(Clause, Place) -> true ; Place = '':0 ).

%!  sum_in_head(+Predicate, -Holder, -Sum, -Place) is nondet.
%
%   Holder is Predicate, or a predicate that Predicate calls. The head of Holder's clause at Place has an argument Sum,
%   such as X+1 or X-1.
sum_in_head(Module:Name/Arity, HolderName/HolderArity, Sum, Place) :-
    functor(Caller, Name, Arity),
    code(Caller, Body, _),
    body_goals(Body, Goals),
    member(Goal, [Caller|Goals]),
    compound(Goal),
    compound_name_arity(Goal, HolderName, HolderArity),
    compound_name_arity(Head, HolderName, HolderArity),
    agent_predicate(Module:Head),
    catch(clause(Module:Head, _, Clause), error(permission_error(_, _, _), _), fail),
    agent_clause(Clause),
    arg(Index, Head, Found),
    compound(Found),
    ( Found = Variable+Number ; Found = Variable-Number ),
    var(Variable),
    number(Number),
    clause_place(Clause, Place),
    (   catch(clause_info(Clause, _, _, _, [head(Written), variable_names(Names)]), _, fail),
        strip_module(Written, _, Plain), arg(Index, Plain, Sum), is_list(Names)
    ->  maplist(name_variable, Names)
    ;   Sum = Found, Variable = '$VAR'('_')
    ).

name_variable(Name='$VAR'(Name)).

%!  similar_predicate(+Wanted, -Similar) is nondet.
%
%   The agent defines the predicate Similar, whose name is the same as Wanted's, or nearly the same.
similar_predicate(Wanted/_, Module:Name/Arity) :-
    member(Likeness, [==, dwim_match, begins_like]),
    agent_predicate(Module:Head),
    functor(Head, Name, Arity),
    call(Likeness, Wanted, Name).

begins_like(Wanted, Name) :-
    atom_length(Name, Length),
    Length >= 5,
    sub_atom(Wanted, 0, 5, _, Start),
    sub_atom(Name, 0, _, _, Start).

%!  undefined_predicates(-Rows) is det.
%
%   Rows has [File, Line, Message, Subject] for each predicate that the agent calls, but neither defines nor asserts. A
%   predicate is left out if the agent guards it with catch/3 or current_predicate/1.
undefined_predicates(Rows) :-
    retractall(undefined(_, _, _)),
    forall(agent_module(Module),
           prolog_walk_code([ module(Module), undefined(trace), source(false), on_trace(note_undefined) ])),
    findall([File, Line, Message, Subject],
            ( undefined(Name, Arity, File:Line),
              \+ is_provided_for(Name, Arity),
              wumpus_faults:undefined_message(Name/Arity, Message),
              term_to_atom(Name/Arity, Subject)
            ),
            Rows).

is_provided_for(Name, Arity) :-
    (   functor(Head, Name, Arity) ; compound_name_arity(Head, Name, Arity) ),      % `seen` may be written `seen()`
    member(Use, [assert(Head), asserta(Head), assertz(Head), catch(Head, _, _), current_predicate(Name/_)]),
    clause_with(Use, _).

:- public note_undefined/3.

note_undefined(_:Goal, _, Location) :-
    goal_functor(Goal, Name, Arity),
    (   \+ undefined(Name, Arity, _),
        Location = clause(Clause),
        agent_clause(Clause),
        clause_place(Clause, Place)
    ->  assertz(undefined(Name, Arity, Place))
    ;   true
    ).
