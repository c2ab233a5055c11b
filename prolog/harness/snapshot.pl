:- module(wumpus_snapshot,
          [ take_snapshot/0,
            restore_snapshot/0
          ]).

/** <module> A snapshot of the process just after the agent was loaded, so that each game can start from that state

The snapshot has two parts: the predicates, and all other state. After a game, each part is read again, and whatever
differs from the snapshot is put back. If that cannot be done, restore_snapshot/0 fails, and the next game needs a new
process.
*/

:- set_module(base(system)).

:- use_module(introspection).
:- use_module(snapshot_predicates).
:- use_module(snapshot_state).
:- use_module(sources).

:- dynamic
    taken/0,
    adding_library/0,
    spoiled/0.                  % a library and a game have changed the same thing, or the library did not load

%!  take_snapshot is det.
take_snapshot :-
    keep_predicates,
    keep_state,
    assertz(taken).

%!  restore_snapshot is semidet.
%
%   Fails if something has changed that cannot be put back.
restore_snapshot :-
    taken,
    \+ spoiled,
    catch(( restore_state, restore_predicates ), error(_, _), fail),
    \+ may_change_hidden_state.

% These predicates change state that Prolog has no quick way to read. So an agent whose code mentions one of them is
% assumed to have called it.
may_change_hidden_state :-
    member(Word, [ setenv, unsetenv, setlocale, char_conversion, format_predicate, wrap_predicate, prolog_listen,
                   on_signal, alarm, set_module, add_import_module, delete_import_module,
                   engine_next, engine_post, trie_insert, trie_update, trie_delete, thread_send_message ]),
    mentions(Word),
    current_predicate(Module:Word/_),       % Word names Prolog's own predicate, and not one of the agent's.
    \+ agent_module(Module).

% Nearly every agent autoloads one of SWI-Prolog's libraries during a game, and a library cannot be unloaded. So this
% hook loads the library, and adds the changes that loading makes to the snapshot. The hook then fails, and Prolog goes
% on to import from the library as usual.
:- multifile user:prolog_load_file/2.

user:prolog_load_file(_:Spec, _) :-
    taken,
    \+ adding_library,
    thread_self(main),
    absolute_file_name(Spec, File, [file_type(prolog), access(read), file_errors(fail)]),
    is_prologs_own(File),
    \+ source_file(File),
    setup_call_cleanup(assertz(adding_library), add_library(File), retractall(adding_library)),
    fail.

add_library(File) :-
    assertz(spoiled, Mark),
    Load = load_files(wumpus_snapshot:File, [if(not_loaded), must_be_module(true), imports([]), silent(true)]),
    catch(keep_state_changed_by(keep_predicates_changed_by(Load)), error(_, _), fail),
    erase(Mark).
