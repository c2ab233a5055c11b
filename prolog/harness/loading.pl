:- module(wumpus_loading,
          [ load_agent/4,               % +Path, +Companions, +Outline, -Module
            forbid/1,                   % +Files
            give_percepts/0,
            note_missing_entry/1,       % +Name/Arity
            load_problems/1             % -Problems
          ]).

/** <module> Loading an agent's file

consult/1 would print a syntax error, drop the clause and go on, and it misreads
names such as `a[1].pl`. So the file is loaded from a stream, and the messages are collected.
*/

:- set_module(base(system)).

:- use_module(library(occurs), [sub_term/2]).        % term expansion must not autoload
:- use_module(brackets).
:- use_module(faults).
:- use_module(introspection).
:- use_module(sources).

:- dynamic
    loading/0,
    problem/1.                  % problem([Severity, File, Line, Column, Message])

%!  load_agent(+Path, +Companions, +Outline, -Module) is det.
load_agent(Path, Companions, Outline, Module) :-
    offer_library,
    mark_known_predicates,
    note_main_file(Path),
    setup_call_cleanup(assertz(loading),
                       catch(( load_main_file(Path, Outline), ensure_loaded(user:Companions) ), Ball, note_escape(Ball)),
                       retractall(loading)),
    nodebug,
    forall(retract(halted_at(File:Line)),
           note(error, File:Line:0, "the file calls halt while it loads. Remove the directive that leads to it.")),
    (   source_file_property(Path, module(Module)) -> true ; Module = user ).

offer_library :-
    module_property(wumpus_rules, file(Rules)),
    file_directory_name(Rules, Library),
    file_directory_name(Library, Root),
    assertz(user:file_search_path(library, Root)),
    user:use_module(Rules).

% Projog looks an arithmetic function up when it is used, but SWI-Prolog does so when it compiles the clause. So the
% file's functions are declared before the file is loaded.
load_main_file(Path, Outline) :-
    forall(member([_, function, Function], Outline), declare_function(Function)),
    load_stream(Path, open_source(Path)).

load_stream(Name, Open) :-
    setup_call_cleanup(call(Open, Stream), load_files(user:Name, [stream(Stream)]), close(Stream)).

note_escape(_) :-
    halted_at(_),
    !.                          % load_agent/4 reports the halt
note_escape(error(Formal, _)) :-
    !,
    message_text(error(Formal, _), Text),
    note(error, '':0:0, Text).
note_escape(Ball) :-
    format(string(Text), 'a directive threw ~W.', [Ball, [quoted(true), max_depth(8)]]),
    note(error, '':0:0, Text).

declare_function(Function) :-
    user:use_module(library(arithmetic)),
    format(atom(Name), 'function ~w', [Function]),
    format(string(Directive), ':- arithmetic_function(~w).', [Function]),
    load_stream(Name, open_string(Directive)).

%!  forbid(+Files) is det.
%
%   Refuse to load these files of our library. The sandbox hides them, and this tells the student why.
forbid(Files) :-
    assertz((user:prolog_load_file(_:Spec, _) :- wumpus_loading:refuse(Spec, Files))).

:- public refuse/2.

refuse(Spec, Files) :-
    catch(absolute_file_name(Spec, Path, [extensions([pl, '']), solutions(all), file_errors(fail)]), _, fail),
    memberchk(Path, Files),
    !,
    format(string(Text), '~q is part of the bundled agents'' library, which this assignment does not allow.', [Spec]),
    (   loading
    ->  ( source_location(File, Line) -> true ; File = '', Line = 0 ),
        note(error, File:Line:0, Text)
    ;   throw(error(permission_error(load, source_sink, Spec), context(_, Text)))
    ).

:- multifile user:term_expansion/2, user:goal_expansion/2, user:message_hook/3.
:- dynamic user:term_expansion/2, user:goal_expansion/2.

% A worker has no terminal for the tracer. Neither a worker nor `wumpus debug` has a window for the graphical tracer.
user:goal_expansion(Goal, Instead) :-
    loading,
    callable(Goal),
    goal_functor(Goal, Name, Arity),
    memberchk(Name/Arity, [trace/0, spy/1, gtrace/0, guitracer/0]),
    loading_agents_term,
    (   current_prolog_flag(wumpus_debugging, true)
    ->  memberchk(Name-Instead, [gtrace-trace, guitracer-true])
    ;   source_location(File, Line),
        format(string(Text), '~q does nothing here. To trace your agent, use `wumpus debug`.', [Name/Arity]),
        note(warning, File:Line:0, Text),
        memberchk(Name-Instead, [gtrace-true, guitracer-true])
    ).

% An agent is not run as a script. Its main goal would replace the toplevel of `wumpus debug`.
user:goal_expansion(initialization(_, When), true) :-
    When == main,
    loading_agents_term.

% The agent may not turn autoloading off, because the harness runs in the same Prolog and needs it.
user:goal_expansion(set_prolog_flag(Flag, _), true) :-
    Flag == autoload,
    loading_agents_term.

% A byte that is not UTF-8 was read as U+FFFD.
user:term_expansion(Term, _) :-
    loading_agents_term,
    once(( sub_term(Part, Term), is_garbled(Part) )),
    source_location(File, Line),
    note(warning, File:Line:0,
         "this clause has a letter that is not UTF-8, and all such letters read alike. Save the file as UTF-8."),
    fail.

% Projog writes a directive as `?- Goal`, which SWI-Prolog runs, but does not expand.
user:term_expansion((?- Goal), (:- Goal)) :-
    loading,
    (   subsumes_term(arithmetic_function(_), Goal) -> user:use_module(library(arithmetic)) ; true ).

user:message_hook(Message, Kind, _) :-
    loading,
    memberchk(Kind, [error, warning]),
    note_message(Message).

loading_agents_term :-
    loading,
    prolog_load_context(module, Module),
    agent_module(Module).

is_garbled(Term) :-
    (   compound(Term) -> compound_name_arity(Term, Text, _) ; Text = Term ),
    ( atom(Text) ; string(Text) ),
    sub_atom(Text, _, _, _, '\uFFFD').

note_message(_) :-
    halted_at(_),
    !.                          % load_agent/4 reports the halt
note_message(error(syntax_error(What), Where)) :-
    syntax_error_place(Where, Place),
    !,
    message_text(error(syntax_error(What), _), Plain),
    syntax_error_text(Plain, Place, Text),
    note(error, Place, Text).
note_message(error(syntax_error(end_of_file_in_block_comment), _)) :-
    !,
    (   prolog_load_context(file, File) -> true ; File = '' ),
    note(error, File:0:0, "Syntax error: a comment starts with /* and never ends with */.").
note_message(io_warning(_, _)) :-
    !.                          % a letter that is not UTF-8, which is usually in a comment
note_message(ignored_weak_import(_, Owner:Name/_)) :-
    memberchk(Owner, [wumpus_explorer, wumpus_noticed]),
    memberchk(Name, [visited, breeze, stench, adjacent]),
    current_module(wumpus_explorer),
    !.                          % a file of rules may have its own adjacent/2, and give_percepts/0 sees to the others
note_message(discontiguous(Resumed, Between)) :-
    strip_module(Resumed, _, Name/Arity),
    strip_module(user:Between, Module, Name/Other),
    !,
    predicate_place(Module:Name/Other, File:Line),
    format(string(Text), 'this clause is for ~q, but the clauses around it are for ~q. \c
                          Does it have the wrong number of arguments?', [Name/Other, Name/Arity]),
    note(warning, File:Line:0, Text).
note_message(Message) :-
    message_text(Message, Text),
    (   source_location(File, Line) -> true ; File = '', Line = 0 ),
    note(warning, File:Line:0, Text).

syntax_error_place(file(File, Line, Column0, _), File:Line:Column) :-
    Column is max(1, Column0 + 1).
syntax_error_place(stream(Stream, Line, Column, Offset), Place) :-
    stream_property(Stream, file_name(File)),
    syntax_error_place(file(File, Line, Column, Offset), Place).

%!  give_percepts is det.
%
%   A declaration such as `:- dynamic breeze/1.` makes an empty predicate, which would hide the percepts from a file of
%   rules. So it gives way to the library's. The file's own clauses cannot give way, and are an error, except for rules
%   with two arguments, which may translate the library's facts.
give_percepts :-
    forall(( member(Name, [visited, breeze, stench]), member(Arity, [1, 2]), functor(Head, Name, Arity),
             agent_predicate(Module:Head), \+ is_our_module(Module) ),
           give_percept(Module:Head)).

give_percept(Module:Head) :-
    functor(Head, Name, Arity),
    (   clause(Module:Head, Body, Clause), ( Arity == 1 ; Body == true )
    ->  ( clause_place(Clause, File:Line) -> true ; File:Line = '':0 ),
        format(string(Text), 'this clause for ~q hides what the agent notices, which library(wumpus/explorer) \c
                              supplies. Remove the clause, or give your predicate another name.', [Name/Arity]),
        note(error, File:Line:0, Text)
    ;   clause(Module:Head, _)
    ->  true
    ;   '$set_predicate_attribute'(Module:Head, dynamic, false),
        abolish(Module:Name/Arity),
        predicate_property(wumpus_explorer:Head, implementation_module(Owner)),
        Module:import(Owner:Name/Arity)
    ).

%!  note_missing_entry(+Indicator) is det.
note_missing_entry(Wanted) :-
    (   similar_predicate(Wanted, Module:Similar)
    ->  predicate_place(Module:Similar, File:Line),
        (   Similar == Wanted
        ->  format(string(Hint), ' The module ~q has it, but does not export it.', [Module])
        ;   format(string(Hint), ' The file defines ~q; did you mean ~q?', [Similar, Wanted])
        )
    ;   File:Line = '':0,
        what_is_needed(Wanted, Hint)
    ),
    format(string(Text), '~q is not defined.~w', [Wanted, Hint]),
    note(missing, File:Line:0, Text).

what_is_needed(Wanted, ' An agent for Holder''s simulator needs init_agent/0 and run_agent(+Percepts, -Action).') :-
    memberchk(Wanted, [init_agent/0, run_agent/2]),
    !.
what_is_needed(safe/1, ' A file that loads library(wumpus/explorer) needs a rule for safe(Square) or safe(X, Y).') :- !.
what_is_needed(_, ' To play a file of rules, start it with :- use_module(library(wumpus/explorer)). \c
                    Any other agent needs reset_agent_state/0 and process(+Percepts, -Action).') :-
    current_predicate(user:safe/_),
    \+ current_predicate(user:process/_),
    !.
what_is_needed(_, ' An agent needs reset_agent_state/0 and process(+Percepts, -Action).').

note(Severity, File:Line:Column, Text) :-
    assertz(problem([Severity, File, Line, Column, Text])).

%!  load_problems(-Problems) is det.
load_problems(Problems) :-
    findall(Problem, retract(problem(Problem)), Problems).


                 /*******************************
                 *        SYNTAX ERRORS         *
                 *******************************/

%!  syntax_error_text(+Message, +Place, -Text) is det.
%
%   The ^ is where Prolog's reader gave up, which may be just before the mistake or after it.
syntax_error_text(Message, File:Line:Column, Text) :-
    (   source_line(File, Line, Written)
    ->  once(( hint(Written, Hint) ; library_hint(File:Line, Written, Hint) ; Hint = "" )),
        excerpt(Written, Column, Shown, Indent),
        format(string(Text), '~w~w~n    ~w~n    ~*c^', [Message, Hint, Shown, Indent, 0'\s])
    ;   Text = Message
    ).

source_line(File, Line, Written) :-
    catch(source_text(File, Text), error(_, _), fail),
    split_string(Text, "\n", "\r", Lines),
    nth1(Line, Lines, Written),
    Written \== "".

hint(Written, Hint) :-
    split_string(Written, "%", "", [Code|_]),
    hint_on(Part, Hint),
    sub_string(Code, _, _, _, Part).

hint_on("\uFFFD", ". This line has a letter that is not UTF-8: save the file as UTF-8.").
hint_on("<=", ". Prolog writes `=<`, not `<=`.").
hint_on("!=", ". Prolog writes `\\=`, or `=\\=` for numbers, not `!=`.").

% The line has an operator that a library exports, and with that library's operators it can be read.
library_hint(File:Line, Written, Hint) :-
    library_exports(Library, Exports),
    once(( member(op(_, _, Name), Exports), atom(Name), \+ current_op(_, _, user:Name), sub_string(Written, _, _, _, Name) )),
    in_temporary_module(Module, true, wumpus_loading:reads_with(Exports, Module, File:Line)),
    format(string(Hint), '. This line needs the operators of a library: add `:- use_module(library(~q)).` above it.', [Library]).

:- public reads_with/3.

reads_with(Exports, Module, File:Line) :-
    forall(member(op(Priority, Type, Name), Exports), catch(op(Priority, Type, Module:Name), error(_, _), true)),
    setup_call_cleanup(open_source(File, In), reads_past(In, Module, Line), close(In)).

reads_past(In, Module, Line) :-
    catch(read_term(In, Term, [module(Module)]), error(syntax_error(_), _), IsWrong = true),
    line_count(In, Reached),
    (   Reached < Line, Term \== end_of_file -> reads_past(In, Module, Line) ; IsWrong \== true ).

% Shown is the part of a line around Column, and Indent characters of it come before that column.
excerpt(Written, Column, Shown, Indent) :-
    split_string(Written, "\t", "", Parts),         % Inside a clause, the reader counts a tab as one column.
    atomic_list_concat(Parts, ' ', Line),
    string_length(Line, Length),
    Start is max(0, min(Column, Length) - 60),
    Count is min(90, Length - Start),
    sub_string(Line, Start, Count, _, Shown),
    Indent is min(Column - 1, Length) - Start.
