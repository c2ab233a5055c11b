:- module(wumpus_showing,
          [ forget_shown_facts/0,
            fact_changes/2,             % +Most, -Changes
            memory/1                    % -Facts
          ]).

/** <module> The agent's facts as text, to be shown to people
*/

:- set_module(base(system)).

:- use_module(facts).
:- use_module(introspection).

:- dynamic
    shown/3,                    % shown(Key, Generation, Extent): the state of a predicate when it was last shown
    shown_facts/2.              % shown_facts(Key, Facts): the predicate's facts at that time, in one or more lists

%!  forget_shown_facts is det.
forget_shown_facts :-
    retractall(shown(_, _, _)),
    retractall(shown_facts(_, _)).

%!  fact_changes(+Most, -Changes) is semidet.
%
%   Changes is [Added, Removed]: the facts that were added and removed since the last call, as lists of text. Fails if a
%   predicate has more than Most facts.
fact_changes(Most, [Added, Removed]) :-
    dynamic_predicates(Predicates),
    maplist(changes(Most), Predicates, Plus, Minus),
    texts(Plus, Added),
    texts(Minus, Removed).

changes(Most, Predicate, Added, Removed) :-
    predicate_property(Predicate, last_modified_generation(Generation)),
    variant_sha1(Predicate, Key),       % an atom, so that a look-up does not pass the lists of other predicates
    (   shown(Key, Generation, _)
    ->  Added = [], Removed = []
    ;   extent(Predicate, Extent),
        \+ ( Extent = extent(Count, _, _), Count > Most ),
        (   retract(shown(Key, _, Before)),
            only_grew(Predicate, Before, Extent, Added)
        ->  Removed = [],
            assertz(shown_facts(Key, Added))
        ;   compare_all(Most, Predicate, Key, Added, Removed)
        ),
        assertz(shown(Key, Generation, Extent))
    ).

% The extent of a predicate is the number of its clauses, and the references of its first and last clause.
extent(Predicate, extent(Count, First, Last)) :-
    predicate_property(Predicate, number_of_clauses(Count)),
    nth_clause(Predicate, 1, First),
    nth_clause(Predicate, Count, Last),
    !.
extent(_, none).

% Clauses are added only at the two ends of a predicate. So if the old first and last clause are as far apart as they
% were, no clause has been removed, and the old clauses need not be read. nth_clause/3 walks from the start each time,
% so this method pays only if there are few new clauses.
only_grew(Predicate, extent(OldCount, First, Last), extent(Count, _, _), Added) :-
    Count - OldCount =< 100,
    nth_clause(_, From, First),
    nth_clause(_, To, Last),
    To - From + 1 =:= OldCount,
    Before is From - 1,
    After is To + 1,
    findall(Fact, ( ( between(1, Before, N) ; between(After, Count, N) ), nth_fact(Predicate, N, Fact) ), Facts),
    msort(Facts, Added).

nth_fact(Module:Head, N, Fact) :-
    nth_clause(Module:Head, N, Clause),
    clause(Module:Head, Body, Clause),
    (   Body == true -> Fact = Head ; Fact = (Head :- Body) ),
    name_variables(Fact).

compare_all(Most, Predicate, Key, Added, Removed) :-
    plain_facts(Predicate, Now),
    length(Now, Count),
    Count =< Most,
    findall(Fact, ( retract(shown_facts(Key, Facts)), member(Fact, Facts) ), Unsorted),
    msort(Unsorted, Before),
    assertz(shown_facts(Key, Now)),
    differences(Now, Before, Added, Removed).

plain_facts(Predicate, Sorted) :-
    findall(Fact, ( stored(Predicate, Module:Fact), Module:Fact \= wumpus_explorer:(_ :- _), name_variables(Fact) ), Facts),
    msort(Facts, Sorted).

name_variables(Fact) :-
    numbervars(Fact, 0, _, [singletons(true), attvar(bind)]).

% Like ord_subtract/3 both ways, but a fact that is stored twice counts twice.
differences([], Before, [], Before) :- !.
differences(Now, [], Now, []) :- !.
differences([New|Now], [Old|Before], Added, Removed) :-
    compare(Order, New, Old),
    (   Order == (=) -> differences(Now, Before, Added, Removed)
    ;   Order == (<) -> Added = [New|More], differences(Now, [Old|Before], More, Removed)
    ;   Removed = [Old|More], differences([New|Now], Before, Added, More)
    ).

texts(Lists, Texts) :-
    append(Lists, Facts),
    maplist(fact_text, Facts, Texts).

fact_text(Fact, Text) :-
    format(string(Text), '~W', [Fact, [quoted(true), numbervars(true), spacing(next_argument), max_depth(40)]]).

%!  memory(-Facts) is det.
%
%   Facts has a pair [Name, Text] for everything that the agent remembers: its dynamic facts, global variables, flags,
%   records and tables.
memory(Pairs) :-
    dynamic_predicates(Predicates),
    maplist(plain_facts, Predicates, Lists),
    findall(Store, other_store(Store), Stores),
    findall(table(Name/Arity), ( agent_module(M), current_table(M:Goal, _), functor(Goal, Name, Arity) ), Tabled),
    sort(Tabled, Tables),
    append([Stores, Tables|Lists], Facts),
    maplist(named_text, Facts, Pairs).

named_text(Fact, [Name, Text]) :-
    functor(Fact, Name, _),
    fact_text(Fact, Text).
