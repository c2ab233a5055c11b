:- module(wumpus_snapshot_state,
          [ keep_state/0,
            keep_state_changed_by/1,    % :Goal
            keep_current_streams/0,
            restore_state/0
          ]).

/** <module> The snapshot's state outside predicates

The state is divided into parts, and each part is a list of Key-Value pairs, sorted by key. item/3 reads a part, and
put_back/3 and remove/2 change it. A part counts as restored only if it then reads as it did in the snapshot. So if
put_back/3 and remove/2 have no clause for a change, the next game needs a new process.

The snapshot's parts are kept in global variables, since a clause could not hold the agent's cyclic or attributed terms.
*/

:- set_module(base(system)).

% Loading a library changes the state, so these libraries must not be autoloaded while the state is being read.
:- use_module(library(apply), [exclude/3, include/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(ordsets), [ord_union/3]).

:- meta_predicate keep_state_changed_by(0).

% part(Part, Variable), in the order in which they are restored.
part(files,           '$wumpus_kept_files').
part(prolog_flags,    '$wumpus_kept_prolog_flags').
part(operators,       '$wumpus_kept_operators').
part(tables,          '$wumpus_kept_tables').
part(globals,         '$wumpus_kept_globals').
part(flags,           '$wumpus_kept_flags').
part(records,         '$wumpus_kept_records').
part(current_streams, '$wumpus_kept_current_streams').
part(streams,         '$wumpus_kept_streams').
part(process,         '$wumpus_kept_process').

item(files, File, Loads) :-
    source_file(File),
    '$source_file_property'(File, load_count, Loads).
item(prolog_flags, Name, Value) :-
    current_prolog_flag(Name, Value),
    Name \== last_call_optimisation.            % every game sets this flag as it begins
item(operators, Type-Name, Priority) :-
    current_op(Priority, Type, user:Name).
item(tables, Table, exists) :-
    '$tbl_variant_table'(Variants),
    trie_gen(Variants, _, Table).
item(globals, Key, Value) :-
    nb_current(Key, Value),
    \+ part(_, Key).
item(flags, Key, Value) :-
    current_flag(Key),
    get_flag(Key, Value),
    Value \== 0,
    numbervars(Key, 0, _).                      % only the name and arity of a compound key count
item(records, Reference, exists) :-
    recorded(_, _, Reference).
item(current_streams, input, Stream) :-
    current_input(Stream).
item(current_streams, output, Stream) :-
    current_output(Stream).
item(current_streams, alias(Alias), Stream) :-
    member(Alias, [user_input, user_output, user_error]),
    stream_property(Stream, alias(Alias)).
item(streams, Stream, Properties) :-
    stream_property(Stream, mode(Mode)),
    findall(Property, lasting_property(Mode, Stream, Property), Properties).
item(process, directory, Directory) :-
    working_directory(Directory, Directory).
item(process, thread(Thread), exists) :-
    thread_property(Thread, detached(false)).
item(process, queue(Queue), Size) :-
    message_queue_property(Queue, size(Size)).
item(process, mutex(Mutex), locked) :-
    mutex_property(Mutex, status(locked(_, _))),
    \+ ( atom(Mutex), sub_atom(Mutex, 0, _, _, '$') ).

lasting_property(read, Stream, characters(Count)) :-
    stream_property(Stream, position(Position)),
    \+ stream_property(Stream, file_no(0)),     % standard input shares its position with standard output
    stream_position_data(char_count, Position, Count).
lasting_property(_, Stream, alias(Alias)) :-
    stream_property(Stream, alias(Alias)),
    \+ memberchk(Alias, [user_input, user_output, user_error]).

% Give Key the Value that it had.
put_back(prolog_flags, Name, Value) :- set_prolog_flag(Name, Value).
put_back(operators, Type-Name, Priority) :- op(Priority, Type, user:Name).
put_back(globals, Key, Value) :- nb_setval(Key, Value).
put_back(flags, Key, Value) :- set_flag(Key, Value).
put_back(current_streams, input, Stream) :- set_input(Stream).
put_back(current_streams, output, Stream) :- set_output(Stream).
put_back(current_streams, alias(Alias), Stream) :- set_stream(Stream, alias(Alias)).
put_back(process, directory, Directory) :- working_directory(_, Directory).

% Remove a Key that is new. A single table cannot be removed, so tables that were filled during loading are lost too.
remove(operators, Type-Name) :- op(0, Type, user:Name).
remove(tables, _) :- abolish_all_tables.
remove(globals, Key) :- nb_delete(Key), renew_global(Key).
remove(flags, Key) :- set_flag(Key, 0).
remove(records, Reference) :- erase(Reference).
remove(streams, Stream) :- close(Stream, [force(true)]).

% A library such as clpfd creates its global variables on first use, through a hook that Prolog does not call again for
% a deleted variable. So the hook is called here, and the value is added to the snapshot. This fails for a hook of the
% agent's own, which might give a different value later.
renew_global(Key) :-
    (   user:exception(undefined_global_variable, Key, retry)
    ->  sub_atom(Key, 0, _, _, '$'),
        nb_getval(Key, Value),
        keep_items(globals, [], [Key-Value])
    ;   true
    ).

items(Part, Items) :-
    findall(Key-Value, item(Part, Key, Value), Unsorted),
    keysort(Unsorted, Items).

keep(Part, Items) :- part(Part, Variable), nb_setval(Variable, Items).

kept(Part, Items) :- part(Part, Variable), nb_current(Variable, Items).

%!  keep_state is det.
keep_state :-
    forall(part(Part, _), ( items(Part, Items), keep(Part, Items) )).

%!  keep_current_streams is det.
%
%   Call this after the harness has redirected the agent's output, so that restore_state/0 keeps the redirection.
keep_current_streams :-
    (   kept(current_streams, Kept)
    ->  items(current_streams, Now),
        include(is_input, Kept, Input),
        exclude(is_input, Now, Output),
        ord_union(Input, Output, Items),
        keep(current_streams, Items)
    ;   true
    ).

is_input(Key-_) :- memberchk(Key, [input, alias(user_input)]).

%!  keep_state_changed_by(:Goal) is semidet.
%
%   Call Goal, and add the changes that it makes to the snapshot.
keep_state_changed_by(Goal) :-
    findall(Part-Items, ( part(Part, _), items(Part, Items) ), Before),
    once(Goal),
    forall(member(Part-Items, Before), keep_changes(Part, Items)).

keep_changes(Part, Before) :-
    items(Part, After),
    differences(Before, After, Gone, Come),
    keep_items(Part, Gone, Come).

keep_items(Part, Gone, Come) :-
    kept(Part, Kept),
    exclude(has_key_in(Gone), Kept, Staying),
    append(Come, Staying, Unsorted),
    sort(1, @<, Unsorted, Items),
    keep(Part, Items).

has_key_in(Items, Key-_) :- memberchk(Key-_, Items).

%!  restore_state is semidet.
restore_state :-
    forall(part(Part, _), restore_part(Part)).

restore_part(Part) :-
    kept(Part, Kept),
    items(Part, Now),
    (   Now =@= Kept
    ->  true
    ;   differences(Kept, Now, Gone, Come),
        forall(( member(Key-_, Come), \+ has_key_in(Gone, Key-_) ), remove(Part, Key)),
        forall(member(Key-Value, Gone), put_back(Part, Key, Value)),
        items(Part, Restored),
        kept(Part, Wanted),
        Restored =@= Wanted
    ).

% Gone has the items that are only in the first list, and Come the items that are only in the second. A key whose value
% has changed is in both.
differences([], Come, [], Come) :- !.
differences(Gone, [], Gone, []) :- !.
differences([OldKey-Old|Olds], [NewKey-New|News], Gone, Come) :-
    compare(Order, OldKey, NewKey),
    (   Order == (<) -> Gone = [OldKey-Old|MoreGone], differences(Olds, [NewKey-New|News], MoreGone, Come)
    ;   Order == (>) -> Come = [NewKey-New|MoreCome], differences([OldKey-Old|Olds], News, Gone, MoreCome)
    ;   Old =@= New -> differences(Olds, News, Gone, Come)
    ;   Gone = [OldKey-Old|MoreGone], Come = [NewKey-New|MoreCome], differences(Olds, News, MoreGone, MoreCome)
    ).
