:- module(wumpus_faults,
          [ watch_agent/1,              % +StackDumpPath
            keep_frames/0,
            guarded/2,                  % :Goal, +Occasion
            halted_at/1,                % -File:Line
            note_trouble/1,             % +Trouble
            take_trouble/2,             % -Trouble, -Role
            explain_trouble/6,          % +Trouble, +Entry, -Kind, -File:Line, -Text, -Subject
            place_of_choice/2,          % +Word, -File:Line
            chosen_at/1, failed_at/2,   % explaining.pl asserts where the last decision chose or failed
            message_text/2              % +Message, -Text
          ]).

/** <module> What went wrong in a call to the agent, and on which line

A trouble is what went wrong in one call: failed(Occasion), threw(Ball), halted or chose(NoAction).
*/

:- set_module(base(system)).

:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module(brackets).
:- use_module(holder).
:- use_module(introspection).
:- use_module(live_calls).
:- use_module(overtime).
:- use_module(sources).
:- use_module(streams).

:- meta_predicate guarded(0, +).

:- dynamic
    trouble/2,                  % trouble(Trouble, Role)
    watching/0,
    chosen_at/1,                % chosen_at(File:Line)
    failed_at/2,                % failed_at(GoalText, File:Line)
    deep_at/1,                  % deep_at(File:Line): where the agent was when its stacks had grown large
    thrown_at/1,                % thrown_at(File:Line)
    halted_at/1.                % halted_at(File:Line)

%!  watch_agent(+StackDumpPath) is det.
%
%   Start to watch for an agent that hangs, halts or fills its stacks.
%
%   Before Python kills a worker that hangs, it writes to the file StackDumpPath. A thread notices that the file has
%   grown, and appends the line that the agent is running. If it appends `Studying`, then Python should wait: a line
%   that starts with `Account: ` will follow, after a more exact place if one is found.
watch_agent(StackDumpPath) :-
    open(StackDumpPath, append, _, [alias(wumpus_stack_dump), encoding(utf8), close_on_abort(false)]),
    catch(on_signal(usr1, _, dump_place), _, true),             % Windows has no such signal
    assertz(watching),
    wrap_predicate(system:halt(_), wumpus, _, wumpus_faults:refuse_halt),
    set_prolog_gc_thread(false),                                % a worker keeps to one core
    set_stack_limit,
    thread_create(watch, _, [detached(true)]).

watch :-
    repeat,
    sleep(0.02),
    (   seek(wumpus_stack_dump, 0, eof, Size), Size > 0
    ->  !, thread_signal(main, begin_study), study_main_thread(dump_account)
    ;   thread_statistics(main, localused, Local),
        thread_statistics(main, globalused, Global),
        ( Local > 4_000_000 ; Global > 16_000_000 ),
        thread_signal(main, note_depth),
        fail
    ).

:- public dump_place/1, begin_study/0.

begin_study :-
    format(wumpus_stack_dump, 'Studying~n', []),
    dump_place(asked).

dump_account(Place, Text) :-
    format(wumpus_stack_dump, 'Studied~n', []),
    dump(Place),
    format(wumpus_stack_dump, 'Account: ~w~n', [Text]),
    flush_output(wumpus_stack_dump).

dump_place(_Signal) :-
    prolog_current_frame(Frame),
    agent_place(Frame, Place),
    dump(Place).

dump(File:Line) :-
    format(wumpus_stack_dump, '  File "~w", line ~d in prolog~n', [File, Line]),
    (   has_read_keyboard -> format(wumpus_stack_dump, '  File "<keyboard>", line 0~n', []) ; true ),
    flush_output(wumpus_stack_dump).

:- public refuse_halt/0.

% This runs in place of halt/0 and halt/1, so the agent neither ends the worker nor runs on past the call. A hook
% with cancel_halt/1 would not do: a cancelled halt fails in SWI-Prolog 9, but succeeds in SWI-Prolog 10.
% The place is asserted, and not only thrown, because the agent may catch the exception.
refuse_halt :-
    prolog_current_frame(Frame),
    (   agent_place(Frame, Place), Place \= '':_ -> true ; place_of_halt(Place) ),
    ( halted_at(_) -> true ; assertz(halted_at(Place)) ),
    throw(halt_refused).

% An initialization goal runs with last-call optimisation, which drops the frame of a clause that ends in halt. In
% that case, look for a clause that has halt in its body.
place_of_halt(Place) :-
    (   member(Halt, [halt, halt(_)]), clause_with(Halt, Clause), clause_place(Clause, Place) -> true ; Place = '':0 ).

:- multifile user:prolog_trace_interception/4.

user:prolog_trace_interception(_Port, _Frame, _Choice, nodebug) :- watching.

%!  keep_frames is det.
%
%   Turn last-call optimisation off, because it drops the frames that tell the line of an error. A long loop needs
%   the optimisation, so note_depth/0 turns it on again for the rest of any game in which the stack grows deep.
keep_frames :-
    set_prolog_flag(last_call_optimisation, false).

most_stack(134_217_728).        % 128 MiB

% Since SWI-Prolog 9.3.4, an endless recursion slows almost to a stop at half of the stack limit, so Prolog's error
% comes too late. On those versions Prolog's limit is raised, and note_depth/0 provokes the error by asking for too much.
set_stack_limit :-
    most_stack(Most),
    (   current_prolog_flag(version, Version), Version >= 90304 -> Limit is 4 * Most ; Limit = Most ),
    set_prolog_flag(stack_limit, Limit).

is_over_stack_limit :-
    most_stack(Most),
    statistics(localused, Local),
    statistics(globalused, Global),
    Local + Global > Most.

:- public note_depth/0.

note_depth :-
    is_over_stack_limit,
    garbage_collect,
    is_over_stack_limit,
    !,
    current_prolog_flag(stack_limit, Limit),
    functor(_, too_large, Limit).
note_depth :-
    (   current_prolog_flag(last_call_optimisation, false)
    ->  set_prolog_flag(last_call_optimisation, true),
        prolog_current_frame(Frame),
        agent_place(Frame, Place),
        retractall(deep_at(_)),
        assertz(deep_at(Place)),
        forget_calls,
        note_deep_calls
    ;   true
    ).

%!  guarded(:Goal, +Occasion) is semidet.
%
%   Call Goal once. If it fails, throws or halts, note the trouble and fail. Occasion is `reset` or
%   process(Percepts).
guarded(Goal, Occasion) :-
    (   catch(Goal, Ball, note_trouble(threw(Ball), Occasion)),
        \+ halted_at(_)
    ->  true
    ;   halted_at(_)
    ->  note_trouble(halted, Occasion)
    ;   \+ trouble(_, _),
        note_trouble(failed(Occasion), Occasion)
    ).

%!  note_trouble(+Trouble) is failure.
note_trouble(Trouble) :-
    note_trouble(Trouble, process).

note_trouble(Trouble, Occasion) :-
    functor(Occasion, Role, _),
    retractall(trouble(_, _)),
    (   acyclic_term(Trouble)
    ->  copy_term(Trouble, Plain, _)
    ;   Trouble =.. [Name, _], Plain =.. [Name, 'a cyclic term']
    ),
    assertz(trouble(Plain, Role)),
    fail.

%!  take_trouble(-Trouble, -Role) is det.
take_trouble(Trouble, Role) :-
    (   retract(trouble(Trouble, Role)) -> true ; Trouble = threw('$aborted'), Role = process ).

% This hook sees an exception while its frames still exist. SWI-Prolog 9.1 renamed the hook, so both names are defined.
:- multifile user:prolog_exception_hook/4, prolog:prolog_exception_hook/5.
:- dynamic user:prolog_exception_hook/4, prolog:prolog_exception_hook/5.

user:prolog_exception_hook(Ball, _, Frame, Catcher) :- note_throw(Ball, Frame, Catcher).
prolog:prolog_exception_hook(Ball, _, Frame, Catcher, _) :- note_throw(Ball, Frame, Catcher).

note_throw(Ball, Frame, Catcher) :-
    integer(Catcher),
    prolog_frame_attribute(Catcher, predicate_indicator, Indicator),
    strip_module(Indicator, _, guarded/2),
    \+ ( subsumes_term(error(resource_error(_), _), Ball), repeats(_) ),
    agent_place(Frame, Place),
    retractall(thrown_at(_)),
    assertz(thrown_at(Place)),
    note_unbound(Ball, Frame),
    fail.

% Place is the line of the innermost call on the stack of Frame that is in the agent's own code. Since SWI-Prolog
% 9.3.15, every look at a frame walks the whole stack. So the nearest frames are tried first, and after an endless
% recursion, none is looked at.
agent_place(Frame, Place) :-
    member(Frames, [6, 200]),
    get_prolog_backtrace(Frames, Stack, [frame(Frame), goal_term_depth(0)]),
    member(Call, Stack),
    arg(2, Call, clause(Clause, Counter)),
    agent_clause(Clause),
    !,
    goal_place(Clause, Counter, Place).
agent_place(Frame, Place) :-
    place_under_library(Frame, Place),
    !.
agent_place(_, Place) :-
    (   source_location(File, Line) -> Place = File:Line ; Place = '':0 ).

% A loop in a library leaves the agent's frame too deep in the stack for a backtrace to reach. But Prolog can search the
% stack for a predicate. So find the agent's innermost predicate, and then the only goal in its clauses that is running.
place_under_library(Frame, Place) :-
    aggregate_all(max(Caller, Module:Head), ( agent_predicate(Module:Head), is_running(Frame, Module:Head, Caller) ),
                  max(Outer, Module:Head)),
    findall(Clause-Index,
            ( clause(Module:Head, Body, Clause), body_goals(Body, Goals), nth1(Index, Goals, Goal),
              is_running(Frame, Module:Goal, Inner), Inner > Outer ),
            [Clause-Index]),
    agent_clause(Clause),
    (   written_goal(Clause, Index, _, _, Place) -> true ; clause_place(Clause, Place) ).

is_running(Frame, Module:Goal, Caller) :-
    callable(Goal),
    goal_functor(Goal, Name, Arity),
    functor(Any, Name, Arity),
    catch(Module:prolog_frame_attribute(Frame, parent_goal(Caller), Module:Any), _, fail).

%!  explain_trouble(+Trouble, +Entry, -Kind, -Place, -Text, -Subject) is det.
%
%   Describe Trouble for the user. Entry is the agent's predicate that was called. Kind and Subject are the fields of
%   Python's `Fault`. For an unknown action, Subject is the term that the agent chose, and Text is only a hint.
explain_trouble(Trouble, Entry, Kind, Place, Text, Subject) :-
    Entry = _:Indicator,
    once(words(Trouble, Indicator, Kind, Format-Arguments)),
    format(string(Plain), Format, Arguments),
    (   hint(Trouble, Entry, Hint) -> string_concat(Plain, Hint, Text) ; Text = Plain ),
    once(subject(Trouble, Subject)),
    once(( place(Trouble, Entry, Place), Place \= '':_ ; default_place(Trouble, Entry, Place) )),
    retractall(thrown_at(_)),
    forget_calls,
    retractall(deep_at(_)),
    retractall(halted_at(_)).

% Where the line is not known, it is better to name none than a wrong one.
default_place(Trouble, Entry, Place) :-
    (   Trouble = failed(_) -> predicate_place(Entry, Place) ; Place = '':0 ).

% A hint is a sentence about the likely cause, which is added to the message.
hint(_, _, ' It asked the keyboard, where nobody is typing.') :- has_read_keyboard.
hint(failed(process(_)), _:process/2,
     ' Percepts lists only the percepts that hold, such as [stench, breeze] or []. It does not have five slots.') :-
    agent_predicate(Module:Head),
    compound(Head),
    catch(clause(Module:Head, _), _, fail),
    arg(1, Head, Slots),
    is_list(Slots),
    length(Slots, 5),
    \+ ground(Slots).
hint(failed(process(Percepts)), Module:run_agent/2, Hint) :-
    length(Percepts, Given),
    catch(clause(Module:run_agent(Slots, _), _, Clause), _, fail),
    is_list(Slots),
    length(Slots, Expected),
    Expected =\= Given,
    clause_place(Clause, _:Line),
    format(string(Hint), ' The lengths differ: there are ~d percepts, but the list on line ~d has ~d.', [Given, Line, Expected]).
hint(failed(process(_)), _, Hint) :-
    failed_at(_, _),
    missing_else(Line),
    format(string(Hint), ' The ( If -> Then ) on line ~d has no else, so it fails when its condition does. \c
                          To go on in that case, write ( If -> Then ; true ).', [Line]).
hint(threw(error(instantiation_error, _)), _, Hint) :-
    unbound_words(Words),
    string_concat('. ', Words, Hint).
hint(threw(error(resource_error(_), Details)), _, Hint) :-
    once(recursive_predicate(Details, Predicate)),
    findall(Sentence, recursion_hint(Predicate, Sentence), Sentences),
    atomic_list_concat(Sentences, Hint).
hint(threw(error(permission_error(_, Type, Culprit), _)), _, Hint) :-
    memberchk(Type, [static_procedure, private_procedure]),
    strip_module(Culprit, _, Name/Arity),
    (   current_predicate(system:Name/Arity)
    ->  format(string(Hint), '. ~q is built in, so give your fact another name.', [Name/Arity])
    ;   format(string(Hint), '. To change a fact that is written in the file, add `:- dynamic ~q.` above it.', [Name/Arity])
    ).

recursion_hint(Predicate, Sentence) :-
    deep_call(Predicate, Call),
    format(string(Sentence), ' One of its calls was ~w.', [Call]).
recursion_hint(Predicate, Sentence) :-
    once(sum_in_head(Predicate, Holder, Sum, _:Line)),
    format(string(Sentence), ' The head of ~q on line ~d has ~W, which stays a term there: 1+1 does not match 2. \c
                              Only `is` evaluates arithmetic.', [Holder, Line, Sum, [numbervars(true)]]).

words(failed(process(Percepts)), Entry, failed,
      '~w failed for the percepts ~q, because ~q came to `fail`.~w'-[Entry, Percepts, Predicate, Hint]) :-
    failed_at(_, _),
    reached_fail(Predicate, Hint).
words(failed(process(Percepts)), Entry, failed, '~w failed for the percepts ~q, because ~w has no answer.'-[Entry, Percepts, Goal]) :-
    failed_at(Goal, _).
words(failed(reset), Entry, failed, '~w failed. It must succeed before every game.'-[Entry]).
words(failed(process(Percepts)), Entry, failed,
      '~w failed for the percepts ~q. It must give an action for any percepts.'-[Entry, Percepts]).
words(halted, Entry, exit, '~w called halt. To end a game, climb out.'-[Entry]).
words(chose(Action), _, unknown_action, ' Actions start with a small letter, and every clause must bind one.'-[]) :-
    var(Action).
words(chose(Action), _, unknown_action, ' An action is an atom, without double quotes.'-[]) :-
    string(Action).
words(chose(Action), _, unknown_action, ' An action is an atom, without brackets.'-[]) :-
    compound(Action),
    compound_name_arity(Action, _, 0).
words(chose(_), _, unknown_action, ''-[]).
words(threw(Ball), Entry, exit, '~w called abort.'-[Entry]) :-
    memberchk(Ball, ['$aborted', unwind(abort)]).
words(threw(error(resource_error(_), Details)), _, memory,
      '~w used up the stack. Is the recursion endless?'-[Culprit]) :-
    recursive_predicate(Details, _:Culprit).
words(threw(error(resource_error(_), _)), Entry, memory, '~w ran out of memory. Is there an endless loop?'-[Entry]).
words(threw(error(existence_error(procedure, Missing), _)), _, undefined, '~w'-[Text]) :-
    strip_module(Missing, _, Indicator),
    undefined_message(Indicator, Text).
words(threw(error(assertion_error(_, Goal), _)), _, exception, 'the assertion ~W failed.'-[Goal, [max_depth(8)]]).
words(threw(Ball), Entry, exception, '~w threw an error: ~w'-[Entry, Text]) :-
    Ball = error(_, _),
    message_text(Ball, Text).
words(threw(Ball), Entry, exception, '~w threw ~W.'-[Entry, Ball, [quoted(true), max_depth(8)]]).

subject(chose(Action), 'an unbound variable') :- var(Action).
subject(chose(Action), Text) :- format(string(Text), '~W', [Action, [quoted(true), max_depth(6)]]).
subject(threw(error(existence_error(procedure, Missing), _)), Text) :-
    strip_module(Missing, _, Indicator),
    term_to_atom(Indicator, Text).
subject(threw(error(Formal, _)), Name) :- callable(Formal), goal_functor(Formal, Name, _).
subject(_, '').

place(halted, _, Place) :- halted_at(Place).
place(threw(error(resource_error(_), Details)), _, Place) :-
    recursive_predicate(Details, Predicate),
    predicate_place(Predicate, Place).
place(threw(_), _, Place) :- thrown_at(Place).
place(threw(error(resource_error(_), _)), _, Place) :- deep_at(Place).
place(failed(process(_)), _, Place) :- failed_at(_, Place).
place(chose(Action), _, Place) :- place_of_choice(Action, Place).

% The innermost frame may belong to a helper predicate, so prefer a predicate that was seen to call itself.
recursive_predicate(Details, Predicate) :-
    (   overflowed_in(Details, Predicate), repeats(Predicate) ; overflowed_in(Details, Predicate) ; repeats(Predicate) ).

overflowed_in(Details, Module:Name/Arity) :-
    is_dict(Details),
    member(Key, [non_terminating, cycle, stack]),
    get_dict(Key, Details, Frames),
    member(frame(_, Module:Goal, _), Frames),
    goal_functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    agent_predicate(Module:Head).

%!  place_of_choice(+Word, -Place) is semidet.
%
%   Place is the line of the clause that was seen to choose Word, or else of the only clause that contains Word.
place_of_choice(Word, Place) :-
    (   chosen_at(Place)
    ->  true
    ;   nonvar(Word), findall(Clause, clause_with(Word, Clause), [Only]), clause_place(Only, Place)
    ).

:- public undefined_message/2.

undefined_message(Indicator, Text) :-
    simulators_own(Indicator),
    !,
    format(string(Text), '~q is not defined. It belongs to the course''s simulator: an agent has only its percepts.', [Indicator]).
undefined_message(Indicator, Text) :-
    (   similar_predicate(Indicator, _:Similar), Similar \== Indicator
    ->  format(string(Hint), ' Did you mean ~q?', [Similar])
    ;   library_exports(Library, Exports), memberchk(Indicator, Exports)
    ->  format(string(Hint), ' A library has it: `:- use_module(library(~q)).`', [Library])
    ;   Hint = ''
    ),
    format(string(Text), '~q is not defined.~w If it is a fact that starts out empty, add `:- dynamic ~q.`',
           [Indicator, Hint, Indicator]).

%!  message_text(+Message, -Text) is det.
%
%   Text is SWI-Prolog's own wording of Message, on one line.
message_text(Message, Text) :-
    (   catch('$messages':translate_message(Message, Lines, []), _, fail),
        catch(with_output_to(string(Raw), print_message_lines(current_output, '', Lines)), _, fail)
    ->  normalize_space(string(Text), Raw)
    ;   format(string(Text), '~W', [Message, [quoted(true), max_depth(8)]])
    ).


                 /*******************************
                 *    WHY A DECISION FAILED     *
                 *******************************/

% Clause failed at its goal number Index, and was the only clause that gave up there. The innermost clause comes first.
gave_up(Clause, Index, Goal) :-
    nb_current('$wumpus_decision', failed(Tried)),
    gave_up(Tried, Clause, Index, Goal),
    blob(Clause, clause),
    agent_clause(Clause).

gave_up(tried([gave_up(Outer, At, Called, Inner)]), Clause, Index, Goal) :-
    (   gave_up(Inner, Clause, Index, Goal) ; Clause-Index-Goal = Outer-At-Called ).

%!  reached_fail(-Predicate, -Hint) is semidet.
%
%   The decision failed because a clause of Predicate came to the goal `fail`.
reached_fail(Name/Arity, Hint) :-
    once(gave_up(Clause, Index, Goal)),
    ( Goal == fail ; Goal == false ),
    !,
    clause_property(Clause, predicate(_:Name/Arity)),
    clause(_, Body, Clause),
    body_goals(Body, Goals),
    (   Index > 1, length(Goals, Index), \+ ( member(Cut, Goals), Cut == ! )
    ->  Hint = ' A loop by failure fails when it is done: add a clause after it that succeeds, or use forall/2.'
    ;   Hint = ''
    ).

%!  missing_else(-Line) is semidet.
%
%   The decision failed because the condition of an if-then without an else failed. That condition is on Line.
missing_else(Line) :-
    gave_up(Clause, Index, _),
    clause(_, Body, Clause),
    phrase(roles(Body, other), Roles),
    nth1(Index, Roles, lone_condition),
    !,
    (   written_goal(Clause, Index, _, _, _:Line) -> true ; clause_place(Clause, _:Line) ).

% List one role for each goal, in the order of body_goals/2. The role is `lone_condition` for a goal in the condition of
% an if-then without an else, and `other` for any other goal.
roles(Body, Role) -->
    (   { var(Body) } -> [Role]
    ;   { Body = (Left ; Else), if_then(Left, If, Then) } -> roles(If, other), roles(Then, Role), roles(Else, Role)
    ;   { if_then(Body, If, Then) } -> roles(If, lone_condition), roles(Then, Role)
    ;   { Body = (A, B) ; Body = (A ; B) } -> roles(A, Role), roles(B, Role)
    ;   [Role]
    ).

if_then(Body, If, Then) :- nonvar(Body), ( Body = (If -> Then) ; Body = (If *-> Then) ).
