:- module(wumpus_snapshot,
          [ take_snapshot/0,
            can_undo/0,
            undoably/1,                 % +Play
            restore_snapshot/0,
            keep_output/0
          ]).

/** <module> Starting each game from the state that the agent had when it was loaded

A game is played inside snapshot/1, which undoes its asserts and retracts however many facts the agent holds. All other
state is read again after the game, and what differs is put back. If that cannot be done, restore_snapshot/0 fails, and
the next game needs a new process.

What the harness must remember beyond a game is kept in global variables whose names start with `$wumpus`. This code runs
before every game, so it uses the primitives behind predicate_property/2, which are several times as quick.
*/

:- set_module(base(system)).

% Loading a library changes the state, so these libraries must not be autoloaded while the state is being read.
:- use_module(library(apply), [exclude/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(introspection).
:- use_module(sources).

:- dynamic
    taken/0,
    playing/0,                  % holds only inside snapshot/1
    adding_library/0,
    watched/1,                  % watched(Module): games may declare predicates in Module
    declared/2,                 % declared(Head, Module): a dynamic predicate of the snapshot
    first_clause/1.             % first_clause(Reference): of one of the agent's predicates

%!  take_snapshot is det.
take_snapshot :-
    forall(( agent_module(Module), \+ is_our_module(Module) ), assertz(watched(Module))),
    forall(( current_module(Module), undeclared(Module:Head) ), assertz(declared(Head, Module))),
    forall(( watched(Module), agent_predicate(Module:Head), nth_clause(Module:Head, 1, Clause) ), assertz(first_clause(Clause))),
    nb_setval('$wumpus_chores', []),
    forall(part(Part, Variable), ( items(Part, Items), nb_setval(Variable, Items) )),
    assertz(taken).

%!  can_undo is semidet.
%
%   Fails if the agent's code mentions a predicate that changes state which Prolog has no quick way to read, or that
%   starts a thread or an engine, which would not see the facts that are asserted inside snapshot/1.
can_undo :-
    \+ ( member(Word, [ setenv, unsetenv, setlocale, char_conversion, format_predicate, wrap_predicate, prolog_listen,
                        on_signal, alarm, set_module, add_import_module, delete_import_module, trie_insert, trie_update,
                        trie_delete, engine_create, engine_next, engine_post, thread_create, thread_send_message,
                        concurrent, concurrent_maplist, concurrent_forall, concurrent_and, first_solution, call_in_thread ]),
         mentions(Word),
         \+ ( agent_predicate(_:Head), functor(Head, Word, _) ) ).

%!  undoably(+Play) is semidet.
%
%   Call Play, which is a Python function, and undo its changes to dynamic predicates.
undoably(Play) :-
    snapshot(( assertz(playing), call(Play) )),
    do_chores.

%!  restore_snapshot is semidet.
restore_snapshot :-
    do_chores,
    catch(( restore_predicates, forall(part(Part, _), restore(Part)) ), error(_, _), fail),
    garbage_collect_clauses.    % Prolog waits too long to do so, and the erased clauses slow the games down

do_chores :-
    nb_getval('$wumpus_chores', Chores),
    nb_setval('$wumpus_chores', []),
    catch(forall(member(Chore, Chores), Chore), error(_, _), fail).

% Leave a goal to be called outside snapshot/1. If it fails then, the next game needs a new process.
after_game(Chore) :-
    nb_getval('$wumpus_chores', Earlier),
    append(Earlier, [Chore], Chores),
    nb_setval('$wumpus_chores', Chores).


                 /*******************************
                 *          PREDICATES          *
                 *******************************/

% snapshot/1 does not undo abolish/1, nor the declaration that the first assert of a predicate makes.
restore_predicates :-
    \+ ( first_clause(Clause), clause_property(Clause, erased) ),
    statistics(predicates, Count),
    (   flag('$wumpus_predicates', Count, Count)
    ->  true
    ;   set_flag('$wumpus_predicates', Count),
        forall(( current_module(Module), \+ watched(Module), once(undeclared(Module:_)) ), assertz(watched(Module)))
    ),
    forall(( watched(Module), undeclared(Module:Head) ), undefine(Module:Head)),
    forall(( watched(Module), declared(Head, Module), \+ '$get_predicate_attribute'(Module:Head, dynamic, 1) ),
           ( functor(Head, Name, Arity), dynamic(Module:Name/Arity) )).

undeclared(Module:Head) :-
    '$c_current_predicate'(_, Module:Head),
    '$get_predicate_attribute'(Module:Head, dynamic, 1),
    \+ declared(Head, Module),
    \+ '$get_predicate_attribute'(Module:Head, imported, _).

% This fails for a static predicate that was made dynamic, and for a library's name, which would no longer be autoloaded.
undefine(Module:Head) :-
    functor(Head, Name, Arity),
    \+ nth_clause(Module:Head, 1, _),
    \+ '$in_library'(Name, Arity, _),
    abolish(Module:Name/Arity).

:- multifile user:exception/3, user:prolog_load_file/2.

% Autoloading imports a name. The import may stay, unless another game could assert a predicate of that name.
user:exception(undefined_predicate, Missing, _) :-
    taken,
    thread_self(main),
    strip_module(user:Missing, Module, Indicator),
    watched(Module),
    after_game(free_name(Module, Indicator)),
    fail.

:- public free_name/2.

free_name(Module, Name/Arity) :-
    functor(Head, Name, Arity),
    (   '$get_predicate_attribute'(Module:Head, imported, _), may_define(Name/Arity) -> abolish(Module:Name/Arity) ; true ).

% Nearly every agent autoloads one of SWI-Prolog's libraries during a game, and a library cannot be unloaded. So this
% hook loads the library, and adds the changes that loading makes to the snapshot. The hook then fails, and Prolog goes
% on to import from the library as usual. After any other file has been loaded, the snapshot cannot be restored.
user:prolog_load_file(_:Spec, Options) :-
    taken,
    \+ adding_library,
    thread_self(main),
    absolute_file_name(Spec, File, [file_type(prolog), access(read), file_errors(fail)]),
    \+ ( source_file(File), ( is_prologs_own(File) ; memberchk(if(When), Options), When \== true ) ),
    \+ ( is_prologs_own(File),
         setup_call_cleanup(assertz(adding_library), catch(add_library(File), error(_, _), fail), retractall(adding_library)) ),
    after_game(fail),
    fail.

add_library(File) :-
    findall(Part-Items, ( part(Part, _), items(Part, Items) ), Before),
    findall(Module:Head, ( current_module(Module), undeclared(Module:Head) ), Agents),
    transaction(( load_files(wumpus_snapshot:File, [if(not_loaded), must_be_module(true), imports([]), silent(true)]),
                  forall(( current_module(Module), undeclared(Module:Head), \+ memberchk(Module:Head, Agents) ),
                         assertz(declared(Head, Module))),
                  transaction_updates(Updates),
                  findall(Redo, ( member(Update, Updates), redo(Update, Redo) ), Redos) )),
    (   playing -> after_game(forall(member(Redo, Redos), Redo)) ; true ),
    forall(member(Part-Items, Before), keep_changes(Part, Items)).

% snapshot/1 leaves the library's static clauses alone, but undoes its dynamic ones. Redo makes that change again.
redo(Update, call(Assert, (Owner:Head :- Module:Body))) :-
    memberchk(Update-Assert, [asserta(Clause)-asserta, assertz(Clause)-assertz, asserted(Clause)-assertz]),
    clause_property(Clause, predicate(Owner:_)),
    clause_property(Clause, module(Module)),
    clause(Owner:Head, Body, Clause).
redo(erased(Clause), ignore(catch(erase(Clause), error(_, _), true))).


                 /*******************************
                 *         OTHER STATE          *
                 *******************************/

% The state is divided into parts, and each part is a list of Key-Value pairs. item/3 reads a part, and put_back/3 and
% remove/2 change it. A part counts as restored only if it then reads as it did in the snapshot.

part(prolog_flags, '$wumpus_kept_prolog_flags').
part(operators,    '$wumpus_kept_operators').
part(stores,       '$wumpus_kept_stores').
part(process,      '$wumpus_kept_process').

item(prolog_flags, Name, Value) :-
    current_prolog_flag(Name, Value),
    Name \== last_call_optimisation.            % every game sets this flag as it begins
item(operators, Type-Name, Priority) :-
    current_op(Priority, Type, user:Name).
item(stores, table(Table), exists) :-
    '$tbl_variant_table'(Variants),
    trie_gen(Variants, _, Table).
item(stores, global(Key), Value) :-
    nb_current(Key, Value),
    \+ is_harness_key(Key).
item(stores, flag(Key), Value) :-
    current_flag(Key),
    get_flag(Key, Value),
    Value \== 0,
    \+ is_harness_key(Key),
    numbervars(Key, 0, _).                      % only the name and arity of a compound key count
item(stores, record(Reference), exists) :-
    recorded(_, _, Reference).
item(process, input, Stream) :-
    current_input(Stream).
item(process, output(current), Stream) :-
    current_output(Stream).
item(process, Key, Stream) :-
    member(Key-Alias, [keyboard-user_input, output(user_output)-user_output, output(user_error)-user_error]),
    stream_property(Stream, alias(Alias)).
item(process, stream(Stream), Read) :-
    stream_property(Stream, mode(Mode)),
    (   Mode == read, \+ stream_property(Stream, file_no(0))    % standard input shares its position with standard output
    ->  character_count(Stream, Read)
    ;   Read = 0
    ).
item(process, directory, Directory) :-
    working_directory(Directory, Directory).
item(process, thread(Thread), exists) :-
    thread_property(Thread, detached(false)).
item(process, queue(Queue), Size) :-
    message_queue_property(Queue, size(Size)).
item(process, mutex(Mutex), locked) :-
    mutex_property(Mutex, status(locked(_, _))),
    \+ ( atom(Mutex), sub_atom(Mutex, 0, _, _, '$') ).

is_harness_key(Key) :- atom(Key), sub_atom(Key, 0, _, _, '$wumpus').

% Give Key the Value that it had.
put_back(prolog_flags, Name, Value) :- set_prolog_flag(Name, Value).
put_back(operators, Type-Name, Priority) :- op(Priority, Type, user:Name).
put_back(stores, global(Key), Value) :- nb_setval(Key, Value).
put_back(stores, flag(Key), Value) :- set_flag(Key, Value).
put_back(process, input, Stream) :- set_input(Stream).
put_back(process, keyboard, Stream) :- set_stream(Stream, alias(user_input)).
put_back(process, output(Name), Stream) :- ( Name == current -> set_output(Stream) ; set_stream(Stream, alias(Name)) ).
put_back(process, directory, Directory) :- working_directory(_, Directory).

% Remove a Key that is new. A single table cannot be removed, so tables that were filled during loading are lost too.
remove(stores, table(_)) :- abolish_all_tables.
remove(stores, global(Key)) :- nb_delete(Key), renew_global(Key).
remove(stores, flag(Key)) :- set_flag(Key, 0).
remove(stores, record(Reference)) :- erase(Reference).
remove(process, stream(Stream)) :- close(Stream, [force(true)]).
remove(operators, Type-Name) :- op(0, Type, user:Name).

% A library such as clpfd creates its global variables on first use, through a hook that Prolog does not call again for
% a deleted variable. So the hook is called here, and the value is added to the snapshot. This fails for a hook of the
% agent's own, which might give a different value later.
renew_global(Key) :-
    (   user:exception(undefined_global_variable, Key, retry)
    ->  sub_atom(Key, 0, _, _, '$'),
        nb_getval(Key, Value),
        keep_items(stores, [], [global(Key)-Value])
    ;   true
    ).

items(Part, Items) :- findall(Key-Value, item(Part, Key, Value), Items).

kept(Part, Items) :- part(Part, Variable), nb_getval(Variable, Items).

restore(Part) :-
    kept(Part, Kept),
    items(Part, Now),
    (   Now =@= Kept
    ->  true
    ;   differences(Kept, Now, Gone, Come),
        forall(( member(Key-_, Come), \+ has_key_in(Gone, Key-_) ), remove(Part, Key)),
        forall(member(Key-Value, Gone), put_back(Part, Key, Value)),
        items(Part, Restored),
        kept(Part, Wanted),
        differences(Wanted, Restored, [], []),
        part(Part, Variable),
        nb_setval(Variable, Restored)           % the order of the items may have changed
    ).

%!  keep_output is det.
%
%   Call this after the harness has redirected the agent's output, so that restore_snapshot/0 keeps the redirection.
keep_output :-
    (   taken -> findall(output(Name)-Stream, item(process, output(Name), Stream), Now), keep_items(process, Now, Now) ; true ).

keep_changes(Part, Before) :-
    items(Part, After),
    differences(Before, After, Gone, Come),
    keep_items(Part, Gone, Come).

keep_items(Part, Gone, Come) :-
    kept(Part, Kept),
    exclude(has_key_in(Gone), Kept, Staying),
    append(Come, Staying, Unsorted),
    sort(1, @<, Unsorted, Items),
    part(Part, Variable),
    nb_setval(Variable, Items).

has_key_in(Items, Key-_) :- memberchk(Key-_, Items).

% Gone has the items that are only in Old, and Come the items that are only in New. A key whose value has changed is in both.
differences(Old, New, Gone, Come) :-
    keysort(Old, Olds),
    keysort(New, News),
    only_in(Olds, News, Gone),
    only_in(News, Olds, Come).

only_in([], _, []).
only_in([Key-Value|Items], Others, Only) :-
    (   Others = [Earlier-_|Later], Earlier @< Key -> only_in([Key-Value|Items], Later, Only)
    ;   Others = [Same-Other|_], Same == Key, Other =@= Value -> only_in(Items, Others, Only)
    ;   Only = [Key-Value|More], only_in(Items, Others, More)
    ).
