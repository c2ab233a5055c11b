:- module(wumpus_overtime,
          [ study_main_thread/1         % :Report
          ]).

/** <module> Finding out what a call is doing when it has exceeded its time limit

By now the call has been judged too slow, and the worker is about to be killed. So the call can be watched while it runs
a moment longer, and games that keep to the limit pay nothing for this. A single look at the stack would name whichever
small predicate happened to be running. So several looks are taken: the calls that appear in every look are the calls
that do not return.
*/

:- set_module(base(system)).

:- use_module(introspection).
:- use_module(sources).

:- meta_predicate study_main_thread(2).

:- dynamic
    look/1,                     % look(Calls): the agent's Clause-ProgramCounter pairs on the stack, outermost first
    counter/2.                  % counter(Name/Arity, Flag)

bound(looks, 12).
bound(frames, 400).
bound(chain, 8).
bound(copies, 3).               % a fact is worth naming if it is stored this often
bound(facts, 20_000).           % the most facts of one predicate that are counted

%!  study_main_thread(:Report) is det.
%
%   Watch the main thread from another thread, and then call call(Report, File:Line, Text) with the findings. The place
%   is '':0 if it is not known.
study_main_thread(Report) :-
    bound(looks, Looks),
    forall(between(1, Looks, _), ( in_main(take_look), let_run(0.003) )),
    in_main(start_counting),
    let_run(0.03),
    in_main(report(Report)).

in_main(Goal) :-
    thread_self(Me),
    thread_signal(main, ( ignore(catch(Goal, _, true)), thread_send_message(Me, done) )),
    thread_get_message(done).

% Wait until the main thread has used Seconds of CPU time, which takes longer on a busy machine. A sleeping thread uses
% no CPU time at all, so the wait is bounded.
let_run(Seconds) :-
    thread_statistics(main, cputime, Start),
    Pause is Seconds / 2,
    ignore(( between(1, 10, _), sleep(Pause), thread_statistics(main, cputime, Now), Now - Start >= Seconds )).

take_look :-
    bound(frames, Most),
    get_prolog_backtrace(Most, Stack, [goal_term_depth(0)]),
    findall(Clause-Counter, ( member(Call, Stack), arg(2, Call, clause(Clause, Counter)), agent_clause(Clause) ), Inner),
    reverse(Inner, Calls),
    assertz(look(Calls)).

start_counting :-
    forall(( agent_predicate(Module:Head), \+ is_our_module(Module), \+ predicate_property(Module:Head, tabled) ),
           count_calls(Module:Head)).

count_calls(Module:Head) :-
    functor(Head, Name, Arity),
    format(atom(Flag), '$wumpus_calls_of ~q', [Module:Name/Arity]),
    assertz(counter(Name/Arity, Flag)),
    wrap_predicate(Module:Head, wumpus_overtime, Wrapped, ( system:flag(Flag, Calls, Calls + 1), Wrapped )).

report(Report) :-
    findall(Calls, look(Calls), Looks),
    shared_calls(Looks, Shared),
    (   last(Shared, Clause-Counter) -> goal_place(Clause, Counter, Place) ; Place = '':0 ),
    findall(Sentence, ( member(Part, [chain(Shared), called_most, stored_often]), once(call(Part, Sentence)) ), Sentences),
    atomic_list_concat(Sentences, ' ', Text),
    call(Report, Place, Text).

% Shared are the outer calls that all the looks have in common. If the looks are at different goals of one clause, that
% clause is looping over those goals, and the earliest goal ends the list.
shared_calls(Looks, [Clause-Earliest|Shared]) :-
    maplist(starts_with(Clause), Looks, Counters, Rests),
    sort(Counters, [Earliest|Others]),
    !,
    (   Others == [] -> shared_calls(Rests, Shared) ; Shared = [] ).
shared_calls(_, []).

starts_with(Clause, [Clause-Counter|Rest], Counter, Rest).

chain(Shared, Sentence) :-
    findall(Name/Arity, ( member(Clause-_, Shared), clause_property(Clause, predicate(_:Name/Arity)) ), All),
    list_to_set(All, Predicates),
    Predicates = [_, _|_],
    maplist(term_to_atom, Predicates, Names),
    bound(chain, Most),
    length(Last, Most),
    (   append([_|_], Last, Names) -> Shown = ['...'|Last] ; Shown = Names ),
    atomic_list_concat(Shown, ' > ', Chain),
    format(string(Sentence), 'It was inside ~w.', [Chain]).

called_most(Sentence) :-
    findall(Calls-Predicate, ( counter(Predicate, Flag), flag(Flag, Calls, Calls), Calls > 0 ), Counts),
    aggregate_all(sum(Calls), member(Calls-_, Counts), Total),
    Total >= 100,
    findall(Text,
            ( limit(3, order_by([desc(Calls)], member(Calls-Predicate, Counts))),
              Share is round(100 * Calls / Total), Share > 0,
              format(string(Text), '~q (~d%)', [Predicate, Share]) ),
            Texts),
    atomic_list_concat(Texts, ', ', List),
    format(string(Sentence), 'Called most at the end: ~w.', [List]).

stored_often(Sentence) :-
    aggregate_all(max(Copies, Fact), stored(Fact, Copies, _), max(Most, Worst)),
    bound(copies, Least),
    Most >= Least,
    (   stored(Worst, _, some) -> Bound = 'at least ' ; Bound = '' ),
    format(string(Sentence),
           'The fact ~W is stored ~w~d times, and a search tries each copy. Assert a fact only if it is new.',
           [Worst, [quoted(true), max_depth(8)], Bound, Most]).

% Counted is `all`, or `some` for a predicate that has too many facts to go through.
stored(Fact, Copies, Counted) :-
    agent_predicate(Module:Head),
    \+ is_our_module(Module),
    predicate_property(Module:Head, dynamic),
    bound(facts, Most),
    findall(Head, limit(Most, ( clause(Module:Head, true), ground(Head) )), Facts),
    (   length(Facts, Most) -> Counted = some ; Counted = all ),
    msort(Facts, Sorted),
    clumped(Sorted, Counts),
    member(Fact-Copies, Counts).
