:- module(wumpus_debugger, []).

/** <module> `wumpus debug`: SWI-Prolog's own toplevel, with the agent loaded and a game under way

A Python process (wumpus/tutor/debugger.py) simulates the game. This module sends it one request a line, and reads a
term in reply.
*/

:- set_prolog_flag(generate_debug_info, false).
:- set_module(base(system)).

:- use_module(library(process)).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module(harness, []).

:- dynamic next/2.              % next(Step, Senses): the step to come; there is none once the game is over

:- public start/0, explain_halt/0.

start :-
    current_prolog_flag(argv, Arguments),
    append(_, [Python, Request], Arguments),
    process_create(Python, ['-P', '-m', 'wumpus.tutor.debugger', Request], [stdin(pipe(To)), stdout(pipe(From))]),
    set_stream(To, alias(wumpus_requests)),
    set_stream(From, alias(wumpus_replies)),
    request(agent, agent(PathCodes, Games, Stop)),
    atom_codes(Path, PathCodes),
    create_prolog_flag(wumpus_debugging, true, []),
    wrap_predicate(system:halt(_), wumpus, Halt, ( wumpus_debugger:explain_halt, Halt )),
    wumpus_harness:load_and_connect(Path, [], Module, _),
    with_output_to(string(_), ( forall(between(2, Games, _), play_until(inf)), play_until(Stop) )),
    set_module(wumpus_commands:base(system)),
    forall(member(Command, [step, step(_), cave, tests]), assertz(wumpus_commands:(Command :- wumpus_debugger:Command))),
    add_import_module(user, wumpus_commands, end),
    module(Module),
    cave,
    writeln('step. makes that decision, and step(N). makes N. trace, step. traces it; spy/1 and listing/1 work too.'),
    writeln('cave. draws the cave, tests. runs the agent''s plunit tests, and halt. ends.').

% The user may type halt, so here it does end the process. If the agent called it, say why the toplevel is gone.
explain_halt :-
    prolog_current_frame(Frame),
    (   prolog_frame_attribute(Frame, parent_goal, wumpus_debugger:decide(_))
    ->  writeln(user_error, 'The agent called halt, which ends `wumpus debug`. To end a game, climb out.')
    ;   true
    ).

request(Request, Reply) :-
    format(wumpus_requests, '~w~n', [Request]),
    flush_output(wumpus_requests),
    read(wumpus_replies, Reply).

play_until(Stop) :-
    request(begin, begin(Rules, Seed)),
    wumpus_harness:set_rules(Rules),
    set_random(seed(Seed)),
    retractall(next(_, _)),
    (   wumpus_harness:agent_reset -> carry_out(look) ; writeln(user_error, 'The reset failed.') ),
    forall(( repeat, ( next(Step, _), Step < Stop -> true ; !, fail ) ), once(decide(true))).

carry_out(Request) :-
    request(Request, Reply),
    retractall(next(_, _)),
    (   Reply = next(_, _) -> assertz(Reply) ; true ).

:- public step/0, step/1, cave/0, tests/0.

step :- step(1).

step(Count) :-
    \+ is_of_type(nonneg, Count),
    !,
    writeln('step(N) takes a number of steps, as in step(5).'),
    fail.
step(Count) :-
    (   tracing -> notrace, Before = trace ; Before = true ),
    forall(between(1, Count, _), decide(Before)),
    say(state).

decide(Before) :-
    next(Step, Senses),
    wumpus_harness:decision_goal(Senses, Goal, Action),
    (   call(Before), call(Goal) -> notrace, Answer = Action ; notrace, Answer = '$failed' ),
    (   wumpus_harness:action_code(Answer, Code)
    ->  format('Step ~d: ~w~n', [Step, Answer]),
        carry_out(Code)
    ;   Answer == '$failed'
    ->  format('Step ~d: the decision failed.~n', [Step]),
        carry_out(failed)
    ;   format('Step ~d: ~q is not an action.~n', [Step, Answer]),
        carry_out(unknown)
    ).
decide(_) :- \+ next(_, _).

cave :- say(cave), say(state).

say(What) :- request(What, text(Codes)), format('~s~n', [Codes]).

tests :-
    use_module(library(plunit)),
    Load = load_test_files([]), Find = current_test(_, _, _, _, _), Run = run_tests,
    user:Load,
    (   plunit:Find
    ->  user:Run
    ;   writeln('No tests were found. Put them between :- begin_tests(name). and :- end_tests(name).')
    ).
