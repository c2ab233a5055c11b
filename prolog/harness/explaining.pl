:- module(wumpus_explaining,
          [ begin_observing/0,
            observed/2,                 % +Module:Goal, ?Action
            last_decision/1,            % -Decision
            last_proof/1,               % -Proof
            ask/3                       % +Module, +Text, -Result
          ]).

/** <module> Proofs and failures, as lists of text for Python

  | a proof   | [Goal, File, Line, Step, Folded, Chose, Children] |
  | a failure | [Goal, File, Line, Note, Failures]                |

They are `Proof` and `Failure` in wumpus/host/player.py. Step is -1 unless Goal is an asserted fact.
*/

:- set_module(base(system)).

:- use_module(brackets).
:- use_module(claims, [explorer/1]).
:- use_module(effects).
:- use_module(facts).
:- use_module(faults).
:- use_module(harness, []).
:- use_module(interpreter).
:- use_module(introspection).

:- dynamic
    step/1,
    plan_made_at/3.             % plan_made_at(Step, Predicate, Origin): Step only followed a plan from Origin

limit(answers, 20).
limit(inferences, 20_000_000).
limit(nodes, 3000).
limit(children, 40).
limit(levels, 40).
limit(recursion, 3).

% library(apply_macros), which clpfd loads, rewrites forall, maplist and others. The agent's goals are kept as written,
% but for those with a lambda, whose variables can mean something else once it is compiled.
:- multifile system:term_expansion/2.

system:term_expansion((system:Head :- Body), (system:Head :- \+ wumpus_explaining:stays_as_written(Goal), Body)) :-
    prolog_load_context(module, apply_macros),
    Head =.. [goal_expansion, Goal|_].

:- public stays_as_written/1.

stays_as_written(Goal) :-
    prolog_load_context(module, Module),
    agent_module(Module),
    \+ has_part(Goal, '>>'(_, _)).

%!  begin_observing is det.
%
%   Start to keep the proofs of a game. Call it just after the agent's reset.
begin_observing :-
    retractall(plan_made_at(_, _, _)),
    set_step(0).

set_step(Step) :- retractall(step(_)), assertz(step(Step)), date_facts(Step).

%!  observed(+Goal, ?Action) is semidet.
%
%   Make a decision through the interpreter.
observed(Goal, Action) :-
    step(Last),
    Step is Last + 1,
    retractall(chosen_at(_)),
    retractall(failed_at(_, _)),
    nb_setval('$wumpus_decision', none),
    Tried = tried(_),
    nb_setarg(1, Tried, []),
    (   prove(Goal, Action, Tried, [Node])
    ->  follow_copies(Node, Action),
        nb_setval('$wumpus_decision', proved(Node)),
        note_choice(Node, Action, Step),
        note_own_rule(Node),
        set_step(Step)
    ;   nb_setval('$wumpus_decision', failed(Tried)),
        set_step(Step),
        last_proof([_, Failures]),
        only_failure(Failures, [Text, File, Line|_]),
        assertz(failed_at(Text, File:Line)),
        fail
    ).

% Note where the action came from. That is the clause that bound the action, if the action is written in that clause.
% Otherwise it is a plan that an earlier step stored, if the plan has this action next.
note_choice(Node, Action, Step) :-
    (   var(Action), Node = node(_, clause(Clause), _, _)
    ->  forall(clause_place(Clause, Place), assertz(chosen_at(Place)))
    ;   binder(Node, none, Clause), clause(Head, Body, Clause), has_part(Head-Body, Action)
    ->  forall(clause_place(Clause, Place), assertz(chosen_at(Place)))
    ;   descendant(Node, node(Goal, fact(Asserted), Binds, _)), Asserted < Step,
        ( Goal = retract(Fact) -> true ; Fact = Goal ),
        ( Binds == true ; compound(Fact), arg(_, Fact, Plan), nonvar(Plan), Plan = [Next|_], Next == Action )
    ->  goal_functor(Fact, Name, _),
        (   plan_made_at(Asserted, Name, Origin) -> true ; Origin = Asserted ),
        assertz(plan_made_at(Step, Name, Origin))
    ;   true
    ).

binder(node(_, How, Binds, Children), Parent, Clause) :-
    (   Binds == true
    ->  ( How = clause(Clause) ; How \= fact(_), Parent = clause(Clause) )
    ;   member(Child, Children), binder(Child, How, Clause)
    ).

%!  last_decision(-Decision) is det.
%
%   If the last step only followed a stored plan, Decision is the step that made the plan. Otherwise it is -1.
last_decision(Origin) :-
    (   \+ by_own_rule(_, _), step(Step), plan_made_at(Step, _, Origin) -> true ; Origin = -1 ).

%!  last_proof(-Proof) is det.
%
%   Proof is [Proofs, Failures] of the last decision. If the decision threw an exception, Failures is the chain of
%   calls that led to the exception.
last_proof([Proofs, Failures]) :-
    by_own_rule(Proofs, Failures),
    !.
last_proof([Proofs, Failures]) :-
    nb_getval('$wumpus_decision', Decision),
    (   Decision = proved(Node) -> exported([Node], Exported), worded(Exported, Proofs), Failures = []
    ;   Decision = failed(Tried) -> Proofs = [], query_failures(Tried, [], Failures)
    ;   Proofs = [], raised_in(Calls), call_chain(Calls, Failures)
    ).

% A file of rules decides only which squares are safe. So each step of a plan is explained by the proof of its safe/1
% or, if the agent is going home for lack of a safe square, by where safe/1 fails on each frontier square.
note_own_rule(Node) :-
    (   explorer(_), descendant(Node, node(choose(_, Reason), _, _, Goals))
    ->  (   last(Goals, Safe) -> nb_setval('$wumpus_own_rule', Reason-Safe) ; true )
    ;   true
    ).

by_own_rule(Proofs, Failures) :-
    nb_getval('$wumpus_decision', proved(_)),
    nb_current('$wumpus_own_rule', Reason-Node),
    (   Reason = enter(_, _)
    ->  exported([Node], Exported), worded(Exported, Proofs), Failures = []
    ;   Reason == nothing_safe,
        explorer(Explorer),
        limit(children, Most),
        once(findnsols(Most, Failure, ( Explorer:frontier_goal(Goal), snapshot(why_unsafe(Goal, Failure)) ), Failures)),
        Failures \== [], Proofs = []
    ).

why_unsafe(Module:Goal, [Text, '', 0, '', Failures]) :-
    with_output_to(string(_), answers(Module:Goal, [], [done, _, [], Failures])),
    goal_text(Goal, Text).

call_chain([], []).
call_chain([call(Clause, Index, Goal)|Calls], Failures) :-
    call_chain(Calls, Deeper),
    (   Clause == query, Deeper \== []
    ->  Failures = Deeper
    ;   placed_goal(Clause, Index, Goal, Text, File:Line),
        (   Calls == [] -> Note = 'was stopped by the error' ; Note = 'was called' ),
        Failures = [[Text, File, Line, Note, Deeper]]
    ).

% Follow the failures down for as long as only one goal is to blame. Failure is the deepest such goal.
only_failure(Failures, Failure) :-
    findall(Each, ( member(Each, Failures), Each = [_, _, _, '', _] ), [Only]),
    last(Only, Deeper),
    (   only_failure(Deeper, Failure) -> true ; Failure = Only ).


                 /*******************************
                 *            ASKING            *
                 *******************************/

%!  ask(+Module, +Text, -Result) is det.
%
%   Result is [Ending, Detail, Answers, Failures], where each answer is [Goal, Proofs], and Ending is `done`, `more`,
%   `endless`, `malformed` or `error`. Equal answers are given once.
ask(Module, Text, Result) :-
    catch(term_string(Goal, Text, [module(Module), variable_names(Names)]), Error, true),
    (   nonvar(Error)
    ->  Error = error(Formal, _), message_text(error(Formal, _), Detail), Result = [malformed, Detail, [], []]
    ;   \+ callable(Goal)
    ->  Result = [malformed, 'A goal starts with a small letter, as in safe([1, 2]).', [], []]
    ;   reveal_facts(Module, Goal),
        answers(Module:Goal, Names, Result)
    ).

% A goal may name any fact that is shown, even if it belongs to a module from which the agent does not import it.
reveal_facts(Module, Goal) :-
    dynamic_predicates(Predicates),
    forall(( member(Owner:Head, Predicates), has_part(Goal, Head),
             functor(Head, Name, Arity), \+ current_predicate(Module:Name/Arity) ),
           ( Owner:export(Name/Arity), Module:import(Owner:Name/Arity) )).

answers(Module:Goal, Names, [Ending, Detail, Answers, Failures]) :-
    Found = found(_), Tried = tried(_),
    nb_setarg(1, Found, []), nb_setarg(1, Tried, []),
    limit(inferences, Most),
    catch(( call_with_inference_limit(collect(Module:Goal, Tried, Found, Stop), Most, Limit),
            ( Limit == inference_limit_exceeded -> Ending = endless ; Ending = Stop ),
            Detail = ''
          ),
          Ball,
          ( trouble(Ball, Ending, Text), with_place(Text, Detail) )),
    retractall(halted_at(_)),
    arg(1, Found, Answers),
    (   Answers == [], Ending == done -> query_failures(Tried, Goal-Names, Failures) ; Failures = [] ).

collect(Module:Goal, Tried, Found, Stop) :-
    (   ground(Goal) -> Enough = 1, Full = done ; limit(answers, Enough), Full = more ),
    (   prove(Module:Goal, done, Tried, Nodes),
        goal_text(Goal, Text),
        arg(1, Found, Old),
        \+ memberchk([Text, _], Old),
        exported(Nodes, Proofs),
        worded(Proofs, Worded),
        append(Old, [[Text, Worded]], New),
        nb_setarg(1, Found, New),
        length(New, Enough)
    ->  Stop = Full
    ;   Stop = done
    ).

with_place(Text, Placed) :-
    (   Text \== '', raised_in(Calls), reverse(Calls, Outwards), member(call(Clause, Index, _), Outwards),
        \+ memberchk(Clause, [query, inner]), agent_clause(Clause),
        written_goal(Clause, Index, _, _, File:Line)
    ->  file_base_name(File, Name), format(string(Placed), 'It came from the call at ~w:~d. ~w', [Name, Line, Text])
    ;   Placed = Text
    ).

trouble(halt_refused, error, 'It called halt.') :- !.
trouble(error(resource_error(_), _), endless, '') :- !.
trouble(error(existence_error(procedure, Missing), _), error, Text) :- !,
    strip_module(Missing, _, Indicator),
    (   similar_predicate(Indicator, _:Similar), Similar \== Indicator
    ->  format(string(Text), '~q is not defined. Did you mean ~q?', [Indicator, Similar])
    ;   format(string(Text), '~q is not defined.', [Indicator])
    ).
trouble(Ball, error, Text) :-
    (   Ball = error(Formal, _) -> Message = error(Formal, _) ; Message = format('It threw ~q.', [Ball]) ),
    message_text(Message, Text).


                 /*******************************
                 *            PROOFS            *
                 *******************************/

exported(Nodes, Proofs) :-
    flag('$wumpus_nodes', _, 0),
    maplist(exported(1), Nodes, Proofs).

exported(_, printing([First|More]), [Text, File, Line, -1, Folded, 0, []]) :-
    !,
    First = node(Goal, How, _, _),
    goal_text(Goal, Text),
    (   How = clause(Clause), clause_place(Clause, File:Line) -> true ; File:Line = '':0 ),
    length([First|More], Count),
    (   More == [] -> Folded = 'only prints' ; format(string(Folded), 'the first of ~D goals that only print', [Count]) ).
exported(_, node(Goal, refuted(tried(Entries)), _, _), [Text, '', 0, -1, '', 0, Proofs]) :-
    !,
    goal_text(Goal, Text),
    maplist(failure, Entries, Failures),
    maplist(refutation, Failures, Proofs).
exported(Level, Node, [Text, File, Line, Step, Folded, Chose, Proofs]) :-
    Node = node(Goal, How, _, All),
    (   Goal = follow_plan(_, _, _) -> exclude(is_bookkeeping, All, Kept) ; Kept = All ),
    printing_folded(Kept, Children),
    (   chooser(Node, _) -> Chose = 1 ; Chose = 0 ),
    goal_text(Goal, Text),
    (   How = clause(Clause), clause_place(Clause, File:Line) -> true ; How = erased(File:Line) -> true ; File:Line = '':0 ),
    (   How = fact(Step) -> true ; Step = -1 ),
    shown_children(Level, Node, Children, Shown, Folded),
    Deeper is Level + 1,
    maplist(exported(Deeper), Shown, Proofs).

% A negation holds because its goal fails. Convert the failure of that goal to the form of a proof.
refutation([Text, File, Line, Note, Deeper], [Text, File, Line, -1, failure(Note), 0, Proofs]) :-
    maplist(refutation, Deeper, Proofs).

% Python takes only text, so each failure(Note) in these nested lists is put into words.
worded(Term, Worded) :-
    (   is_list(Term) -> maplist(worded, Term, Worded)
    ;   Term = failure(Note) -> ( Note == '' -> Worded = fails ; Worded = Note )
    ;   Worded = Term
    ).

% Consecutive goals that only print are folded into printing(Nodes). A single call to a library is not folded.
printing_folded([], []).
printing_folded([Node|Nodes], [Shown|Folded]) :-
    (   printing_run([Node|Nodes], Run, Rest), Run \== [], Run \= [node(_, library, _, _)]
    ->  Shown = printing(Run)
    ;   Shown = Node, Rest = Nodes
    ),
    printing_folded(Rest, Folded).

printing_run([Node|Nodes], [Node|Run], Rest) :- only_prints(Node), !, printing_run(Nodes, Run, Rest).
printing_run(Rest, [], Rest).

only_prints(node(Goal, How, free(Arguments), Children)) :-
    (   How == library
    ->  ( Goal = forall(_, Each) -> body_goals(Each, Goals), maplist(prints, Goals) ; prints(Goal) )
    ;   How = clause(_), Arguments == [], Children \== [], maplist(only_prints, Children)
    ).

is_bookkeeping(node(Goal, How, _, _)) :- ( How == library ; Goal = reason(_) ), Goal \= tell_kb(_, _).

shown_children(Level, Node, Children, Shown, Folded) :-
    length(Children, Count),
    flag('$wumpus_nodes', Nodes, Nodes + Count),
    (   arg(2, Node, threw(Ball))
    ->  Shown = [], ( Ball = error(What, _) -> true ; What = Ball ),
        goal_text(What, Text), format(string(Folded), 'threw ~w, which was caught', [Text])
    ;   arg(2, Node, (table))
    ->  Shown = [], Folded = 'from its table'
    ;   ( arg(2, Node, deep) ; Count > 0, Level > 3, ( limit(levels, Levels), Level >= Levels ; limit(nodes, Most), Nodes > Most ) )
    ->  only_chooser(Node, Shown), Folded = 'too much to show'
    ;   recursion(Node, Calls), limit(recursion, Most), Calls > Most
    ->  only_chooser(Node, Shown), format(string(Folded), 'a recursion of ~D calls', [Calls])
    ;   arg(2, Node, library), limit(children, Most), Count > Most
    ->  length(Shown, Most), append(Shown, Left, Children), length(Left, More),
        format(string(Folded), 'and ~D more goals', [More])
    ;   Shown = Children, Folded = ''
    ).

% When part of a proof is left out, the goal that chose the action is still shown.
only_chooser(node(_, _, _, Children), Shown) :-
    (   member(Child, Children), chooser_with_its_clause(Child, Chooser) -> Shown = [Chooser] ; Shown = [] ).

chooser_with_its_clause(Node, Shown) :-
    chooser(Node, Chooser),
    (   arg(2, Chooser, library), descendant(Node, Shown), arg(4, Shown, Goals), memberchk(node(_, _, true, _), Goals)
    ->  true
    ;   Shown = Chooser
    ).

recursion(node(Goal, _, _, Children), Calls) :-
    goal_functor(Goal, Name, Arity),
    (   member(Child, Children), arg(1, Child, Inner), goal_functor(Inner, Name, Arity)
    ->  recursion(Child, More), Calls is More + 1
    ;   Calls = 1
    ).

goal_text(Goal, Text) :-
    copy_term(Goal, Copy, _),
    numbervars(Copy, 0, _, [singletons(true)]),
    format(string(Text), '~W', [Copy, [quoted(true), numbervars(true), spacing(next_argument), max_depth(14), portray(false)]]).


                 /*******************************
                 *           FAILURES           *
                 *******************************/

% If the query is one goal, Failures says where each of its clauses failed, or else names the goal itself. If the query
% has several goals, Failures names the goal that failed. It is empty for a user's query only if no clause's head matches.
query_failures(tried(Entries), Query, Failures) :-
    (   Entries = [gave_up(query, Index, Goal, Inner)]
    ->  failures(Goal, Inner, Deeper),
        (   Query = Body-Names, ( body_goals(Body, [_, _|_]) ; is_to_blame(Goal, Inner, Deeper) )
        ->  named_text(Body, Index, Names, Goal, Text), Failures = [[Text, '', 0, '', Deeper]]
        ;   Failures = Deeper
        )
    ;   Failures = []
    ).

is_to_blame(Goal, tried(Entries), Deeper) :-
    (   Entries = [First|_] -> ( First = held(_) ; First = gave_up(inner, _, _, _) )
    ;   Deeper == [], \+ fits_no_head(Goal)
    ).

fits_no_head(Goal) :-
    goal_functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    once(agent_predicate(_:Head)),
    \+ ( agent_predicate(Module:Head), clause(Module:Goal, _) ).

failures(_, tried([held(Nodes)]), Failures) :-
    !,
    exported(Nodes, Proofs),
    maplist(held, Proofs, Failures).
failures(Goal, tried(Entries), Failures) :-
    maplist(failure, Entries, Tried),
    findall(Failure, mismatch(Goal, Failure), Mismatches),
    append(Tried, Mismatches, All),
    map_list_to_pairs(nth1(3), All, ByLine),
    keysort(ByLine, Sorted),
    pairs_values(Sorted, Failures).

failure(gave_up(Clause, Index, Goal, Inner), [Text, File, Line, '', Deeper]) :-
    placed_goal(Clause, Index, Goal, Text, File:Line),
    failures(Goal, Inner, Deeper).

placed_goal(Clause, Index, Goal, Text, File:Line) :-
    (   memberchk(Clause, [inner, query])
    ->  goal_text(Goal, Text), File:Line = '':0
    ;   written_goal(Clause, Index, Body, Names, File:Line), named_text(Body, Index, Names, Goal, Text)
    ->  true
    ;   goal_text(Goal, Text), ( clause_place(Clause, File:Line) -> true ; File:Line = '':0 )
    ).

% A negation fails because its goal holds. Convert the proof of that goal to the form of a failure.
held([Text, File, Line, Step, Folded, _, Proofs], [Text, File, Line, Note, Deeper]) :-
    (   Step > 0 -> format(string(Holds), 'holds, asserted at step ~d', [Step])
    ;   Step =:= 0 -> Holds = 'holds, asserted before step 1'
    ;   Holds = holds
    ),
    (   Folded == '' -> Note = Holds
    ;   Folded = failure(Note) -> true
    ;   format(string(Note), '~w, ~w', [Holds, Folded])
    ),
    maplist(held, Proofs, Deeper).

% Text shows the goal with the values that it had. An unbound variable is shown by its name in the source.
named_text(Body, Index, Names, Goal, Text) :-
    body_goals(Body, Goals),
    nth1(Index, Goals, Written),
    copy_term(Written-Names, Named-Bindings, _),
    without_brackets(Named, Plain),
    copy_term(Goal, Plain, _),
    maplist(name_variable, Bindings),
    goal_text(Named, Text).

name_variable(Name = Variable) :- ignore(Variable = '$VAR'(Name)).

% Find a clause of the agent's file whose head does not match Goal. A long table of facts is not listed.
mismatch(Goal, [Text, File, Line, 'the head does not match', []]) :-
    callable(Goal),
    goal_functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    once(agent_predicate(Module:Head)),
    predicate_property(Module:Head, number_of_clauses(Count)),
    Count =< 12,
    clause(Module:Head, _, Clause),
    Head \= Goal,
    clause_place(Clause, File:Line),
    goal_text(Head, Text).


                 /*******************************
                 *       WHICH GOAL CHOSE       *
                 *******************************/

% The binder is the goal at which the action variable got its value.

%!  follow_copies(!Node, ?Action) is det.
%
%   If the binder only copied the action, as `Action = Choice` does, also mark the earlier goal that produced the value.
%   If several earlier goals produced that same value, none of them is marked.
follow_copies(Node, Action) :-
    (   nonvar(Action), path_to_binder(Node, [], Path), is_copy(Path, Action), source(Path, Action, Source)
    ->  mark(Source, Action)
    ;   true
    ).

% Path leads from the binder up to the root, and each of its elements is Node-EarlierSiblings.
path_to_binder(Node, Above, Path) :- path_to_binder(Node, [], Above, Path).

path_to_binder(Node, Earlier, Above, Path) :-
    Node = node(_, _, Binds, Children),
    (   Binds == true
    ->  Path = [Node-Earlier|Above]
    ;   append(Before, [Child|_], Children), path_to_binder(Child, Before, [Node-Earlier|Above], Path)
    ).

is_copy([node(_ = _, library, _, _)-_, Parent-_|_], Action) :- \+ spells_out(Parent, Action).
is_copy([Node-_|_], Action) :-
    Node = node(_, clause(Clause), _, _),
    clause(Head, _, Clause),
    \+ ground(Head),
    \+ spells_out(Node, Action).

spells_out(node(_, clause(Clause), _, _), Action) :- clause(Head, Body, Clause), has_part(Head-Body, Action).

source([_-Earlier|Above], Action, Source) :-
    include(gave(Action), Earlier, Givers),
    (   Givers == []
    ->  Above = [_, Caller-_|_], \+ spells_out(Caller, Action), source(Above, Action, Source)
    ;   Givers = [Source]
    ).

gave(Action, node(Goal, _, free(Arguments), _)) :-
    Goal \= (_ = _),
    once(( member(Argument, Arguments), Argument == Action )).

mark(Node, Action) :-
    (   \+ spells_out(Node, Action), Node = node(_, clause(_), _, Children), include(gave(Action), Children, [Source])
    ->  mark(Source, Action)
    ;   setarg(3, Node, true)
    ).

%!  chooser(+Node, -Chooser) is semidet.
%
%   Chooser is the first goal, at Node or below, that gave the action its value.
chooser(Node, Chooser) :- once(( descendant(Node, Chooser), arg(3, Chooser, true) )).

%!  descendant(+Node, -Descendant) is multi.
descendant(Node, Node).
descendant(node(_, _, _, Children), Node) :- member(Child, Children), descendant(Child, Node).
