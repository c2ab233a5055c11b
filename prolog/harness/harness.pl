:- module(wumpus_harness, []).

/** <module> The predicates that Python calls

wumpus/host/prolog/bridge.py calls these predicates by name. They take and return only integers, text, and lists of
integers and text, so none of the agent's terms ever reaches Python.

If a call to the agent goes wrong, the predicate here fails, and trouble/1 then says why.

The harness inherits from `system` and not from `user`, because an agent may define its own member/2 in `user`.
*/

:- set_module(base(system)).

:- use_module('../wumpus/rules', []).
:- use_module(claims).
:- use_module(faults).
:- use_module(streams).
:- use_module(seeding).
:- use_module(showing).
:- use_module(saving).
:- use_module(holder).
:- use_module(loading).
:- use_module(outline).
:- use_module(snapshot).
:- use_module(introspection).

:- dynamic
    entry/2,                    % entry(Role, Module:Name/Arity)
    is_observed/0,
    agent_reset/0,
    agent_process/2,            % agent_process(Percepts, Action)
    action_word/2,              % action_word(Word, Code): the actions in the agent's dialect
    percepts/2.                 % percepts(Senses, Percepts)

%!  load(+Path, +Companions, +OutputPath, +StackDumpPath, +Observed, -Problems) is det.
%
%   Load the agent in a worker. If Observed is 1, its decisions go through the interpreter, which keeps their proofs.
load(Path, Companions, OutputPath, StackDumpPath, Observed, Problems) :-
    prepare_streams(OutputPath),
    watch_agent(StackDumpPath),
    (   Observed == 1 -> observe ; true ),
    load_and_connect(Path, Companions, _, Problems).

%!  load_and_connect(+Path, +Companions, -Module, -Problems) is det.
%
%   Load the agent, and connect the harness to its entry points. Companions are the other files that the agent needs.
%   Each problem is [Severity, File, Line, Column, Message].
load_and_connect(Path, Companions, Module, Problems) :-
    file_directory_name(Path, Folder),
    working_directory(_, Folder),
    set_rules([]),                                      % no game has begun
    set_random(seed(0)),                                % for numbers that the agent draws while it loads
    format(string(Directive), ':- ensure_loaded(~q).', [Companions]),
    outline(Path, Own),
    outline_of_text(Path, Directive, Others),
    append(Own, Others, Outline),
    expect_holder_agent(Outline),
    load_agent(Path, Companions, Outline, Module),
    connect(Module),
    require_rules,
    load_problems(Problems).

observe :-
    % Turn off clpfd's goal expansion, so that a proof shows constraints as they were written. The flag has one name in
    % SWI-Prolog 9.0, and another in 9.2.
    forall(member(Flag, [clpfd_goal_expansion, optimise_clpfd]), create_prolog_flag(Flag, false, [])),
    module_property(wumpus_harness, file(Here)),
    absolute_file_name(explaining, File, [relative_to(Here), file_type(prolog), access(read)]),
    use_module(File, []),
    assertz(is_observed).

% A file of rules leaves process/2 to library(wumpus/explorer), which calls the file's safe/1 or safe/2.
require_rules :-
    (   entry(process, wumpus_explorer:_), agents_module(Module)
    ->  (   member(Arity, [1, 2]), defines(Module, safe/Arity, _) -> true ; note_missing_entry(safe/1) ),
        give_percepts
    ;   true
    ).

:- public observing_module/1.

% The interpreter's module is loaded only if the agent is observed.
observing_module(wumpus_interpreter) :- is_observed.

% The predicates that an agent defines show whether it was written for Holder's simulator or for this one.
connect(Module) :-
    \+ ( defines(Module, process/2, _), defines(Module, reset_agent_state/0, _) ),
    (   defines(Module, run_agent/2, _)
    ;   defines(Module, init_agent/0, _), \+ defines(Module, process/2, _), \+ defines(Module, reset_agent_state/0, _)
    ),
    !,
    supply_holder_helpers,
    connect(Module, init_agent, run_agent, holder_percepts, holder_action).
connect(Module) :-
    connect(Module, reset_agent_state, process, =, =).

% Both lists are in the order of their integer codes, which is the order of `Action` and `Percept` in Python.
actions([forward, left, right, take, fire, climb]).
percept_names([stench, breeze, glitter, bump, scream]).

connect(Module, Reset, Process, TheirPercepts, TheirAction) :-
    actions(Actions),
    forall(( nth0(Code, Actions, Action), call(TheirAction, Action, Word) ), assertz(action_word(Word, Code))),
    forall(( between(0, 31, Senses), senses_list(Senses, List), call(TheirPercepts, List, Percepts) ),
           assertz(percepts(Senses, Percepts))),
    connect_entry(Module, reset, Reset, agent_reset),
    connect_entry(Module, process, Process, agent_process(_, _)).

senses_list(Senses, Percepts) :-
    percept_names(Names),
    findall(Percept, ( nth0(Bit, Names, Percept), Senses >> Bit /\ 1 =:= 1 ), Percepts).

connect_entry(Module, Role, Name, Head) :-
    Head =.. [_|Arguments],
    length(Arguments, Arity),
    (   defines(Module, Name/Arity, Owner)
    ->  Goal =.. [Name|Arguments],
        assertz(entry(Role, Owner:Name/Arity)),
        entry_body(Role, Owner:Goal, Body),
        assertz((Head :- Body))
    ;   note_missing_entry(Name/Arity)
    ).

entry_body(_, Goal, Goal) :- \+ is_observed, !.
entry_body(reset, Goal, (Goal, wumpus_explaining:begin_observing)).
entry_body(process, Owner:Goal, wumpus_explaining:observed(Owner:Goal, Action)) :- arg(2, Goal, Action).

defines(Module, Name/Arity, Owner) :-
    functor(Head, Name, Arity),
    current_predicate(Module:Name/Arity),
    predicate_property(Module:Head, implementation_module(Owner)),
    !.

%!  set_rules(+Rules) is det.
%
%   Make Rules, a list of [Name, Value], the answers of game_rule/2.
set_rules(Rules) :-
    retractall(wumpus_rules:game_rule(_, _)),
    forall(member([Name, Value], Rules), assertz(wumpus_rules:game_rule(Name, Value))).

%!  begin(+Seed) is semidet.
%
%   Seed the generator, unless Seed is -1, and call the agent's reset.
begin(Seed) :-
    keep_frames,
    seed_game(Seed),
    guarded(agent_reset, reset),
    note_reset.

%!  step(+Senses, -Code) is semidet.
step(Senses, Code) :-
    percepts(Senses, Percepts),
    guarded(agent_process(Percepts, Action), process(Percepts)),
    (   action_code(Action, Code) -> true ; note_trouble(chose(Action)) ).

action_code(Action, Code) :-
    atom(Action),
    (   action_word(Action, Code) -> true ; downcase_atom(Action, Word), action_word(Word, Code) ).

%!  decision_goal(+Senses, -Goal, -Action) is det.
decision_goal(Senses, Goal, Action) :-
    percepts(Senses, Percepts),
    clause(agent_process(Percepts, Action), Goal).

%!  agents_module(-Module) is det.
%
%   Module is the module in which the agent's own predicates are called.
agents_module(Module) :-
    entry(process, Owner:_),
    (   Owner == wumpus_explorer -> Owner:rules_module(Module) ; Module = Owner ).

%!  trouble(-Trouble) is det.
%
%   Trouble is [Kind, File, Line, Text, Subject] for the call to the agent that has just failed.
trouble([Kind, File, Line, Text, Subject]) :-
    take_trouble(Trouble, Role),
    entry(Role, Entry),
    explain_trouble(Trouble, Entry, Kind, File:Line, Text, Subject).

%!  vocabulary(-Vocabulary) is det.
%
%   Vocabulary is a list: the name of the agent's deciding predicate, followed by the words that it may answer with.
vocabulary([Decider|Words]) :-
    (   entry(process, _:Name/Arity) -> format(atom(Decider), '~w/~w', [Name, Arity]) ; Decider = '' ),
    findall(Word, action_word(Word, _), Words).

%!  place_of_word(+Word, -Place) is det.
%
%   Place is the [File, Line] at which the agent chose Word as its action, or ['', 0] if that is not known.
place_of_word(Word, [File, Line]) :-
    (   place_of_choice(Word, File:Line) -> true ; File:Line = '':0 ).
